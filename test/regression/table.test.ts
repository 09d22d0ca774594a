import { expect, test } from "vitest";
import { linear, logistic, readTable, regressionTable } from "../../src/index.ts";

const cars = await readTable("data/auto.csv");
const models = await Promise.all([linear("mpg ~ weight").fit(cars), linear("mpg ~ weight + year").fit(cars)]);

test("text", () => {
  expect(`\n${regressionTable(models)}`).toMatchInlineSnapshot(`
    "
    ----------------------------------------------
                               (1)           (2)
                              mpg           mpg
    ----------------------------------------------
    weight                -0.0076***    -0.0066***
                         (0.00026)     (0.00021)
    year                                  0.757***
                                         (0.049)
    (Intercept)            46.217***    -14.347***
                           (0.799)       (4.007)
    ----------------------------------------------
    Observations              392           392
    R-squared               0.693         0.808
    Adjusted R-squared      0.692         0.807
    Log-likelihood      -1129.969     -1037.556
    AIC                  2265.939      2083.113
    ----------------------------------------------
    Standard errors in brackets. * p < 0.1; ** p < 0.05; *** p < 0.01"
  `);
});

test("Markdown, HTML and LaTeX hold the same cells", () => {
  expect(regressionTable(models, { format: "markdown" })).toContain("| year |  | 0.757\\*\\*\\* |\n|  |  | (0.049) |");
  expect(regressionTable(models, { format: "html" })).toContain(
    '<th scope="row">year</th><td></td><td>0.757<sup>***</sup></td>',
  );
  expect(regressionTable(models, { format: "latex", digits: 1, stars: [0.05] })).toContain(
    "(Intercept) & 46.2$^{*}$ & $-$14.3$^{*}$ \\\\",
  );
});

test("users' text stays text", async () => {
  const level = "<b>|$_\\x&\n%";
  const model = await logistic("y ~ g").fit({ g: ["0", "0", "0", level, level, level], y: [0, 1, 0, 1, 1, 0] });
  const named = Object.fromEntries([["__proto__", model]]);
  expect(regressionTable(named)).toContain("__proto__");
  expect(regressionTable(named, { format: "html" })).not.toContain("<b>");
  expect(regressionTable(named, { format: "markdown" })).toContain("\\<b\\>\\|\\$\\_\\\\x\\&");
  expect(regressionTable(named, { format: "latex" })).toContain(
    "\\textless{}b\\textgreater{}\\textbar{}\\$\\_\\textbackslash{}x\\&",
  );
});

test("only fitted regressions are accepted", () => {
  expect(() => regressionTable([])).toThrow(/at least one/);
  expect(() => regressionTable([linear("y ~ x")])).toThrow(/fitted model/);
  expect(() => regressionTable(models, { format: "tex" })).toThrow(/must be one of/);
});
