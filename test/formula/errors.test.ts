import { expect, test } from "vitest";
import { checkFormula, designOf, formulaColumns, formulaText } from "../../src/formula/index.ts";
import { designNames, failure, prepared } from "../pipeline/support.ts";

const cars = { mpg: [18, 15, 30, 24], horsepower: [130, 165, 0, 95], origin: ["us", "us", "jp", "eu"] };

test("errors show the place and say what to do", () => {
  const formulas = [
    ...["mpg", "~ horsepower", "mpg ~", "mpg ~ horsepowr", "mpg ~ . - orign", "mpg ~ horse power", "mpg ~ (horsepower"],
    ...["mpg ~ `horsepower", "mpg ~ horsepower$x", "mpg ~ lg(horsepower)", "mpg ~ eval(horsepower)", 'mpg ~ "origin"'],
    ...["mpg ~ 2 * horsepower", "mpg ~ horsepower > 100", "mpg ~ horsepower^0.5", "mpg ~ I(1 < horsepower < 5)"],
    ...["mpg ~ log(origin)", "mpg ~ log(horsepower)", "mpg ~ log(.)", "mpg ~ log(poly(horsepower, 2))"],
    ...["mpg ~ poly(horsepower, 4)", "mpg ~ poly(horsepower, degre = 2)", "mpg ~ poly(horsepower, 2, TRUE)"],
    ...["mpg ~ ns(horsepower, knots = 200)", "mpg ~ origin:offset(horsepower)", 'mpg ~ relevel(origin, "jpn")'],
    ...[
      "mpg ~ mpg",
      "log(mpg) ~ origin:I(mpg * 2)",
      "mpg ~ offset(mpg)",
      "mpg + horsepower ~ origin",
      "log(horsepower) ~ mpg",
    ],
    `mpg ~ ${"horsepower + ".repeat(20)}weight${" + origin".repeat(20)}`,
  ];
  expect(formulas.map((formula) => failure(() => prepared(formula, cars))).join("\n\n")).toMatchSnapshot();
});

test.each([
  undefined,
  null,
  3,
  ["y"],
  {},
  { response: 1 },
  { response: "y", predictors: "x" },
  { response: "y", x: [] },
])("%j is no formula", (input) =>
  expect(failure(() => checkFormula(input))).toMatch(/^bad-(formula|option): .*formula/),
);

test("parts become text, whatever their names", () => {
  const names = ["unit price", "a`b\\", ".", "TRUE", "2x", "__proto__", "constructor", "größe", "log(x)"];
  const data = Object.fromEntries([...names, "y"].map((name) => [name, [1, 2, 4]]));
  expect(designNames({ response: "y", predictors: names }, data)).toEqual(names);
  expect(designNames({ response: "y" }, data)).toEqual(names);
  expect(formulaText({ response: "unit price", predictors: [] })).toBe("`unit price` ~ 1");
});

test("a column that is spelled like a call stays apart from it", () => {
  expect(designNames("y ~ . + log(x)", { y: [1, 2, 3], x: [1, 2, 4], "log(x)": [5, 3, 1] })).toEqual([
    "x",
    "`log(x)`",
    "log(x)",
  ]);
});

test("formulaColumns lists what each side names", () => {
  const columns = { response: ["y"], predictors: ["x"], removed: ["id", "a", "b"], hasDot: true };
  expect(formulaColumns("log(y) ~ . + poly(x, 2, raw = T) - id - x - (a + b)")).toEqual(columns);
  for (const formula of ["y ~ .^2 - x", "y ~ . - x + .", "y ~ . - log(x)"])
    expect(formulaColumns(formula).removed).toEqual([]);
});

const wide = (count) =>
  Object.fromEntries(Array.from({ length: count + 1 }, (_, index) => [index ? `x${index}` : "y", [1, 2, 4]]));
const sum = (count) => Array.from({ length: count }, (_, index) => `x${index + 1}`).join(" + ");

test.each([
  ["length", `y ~ x1${" + x1".repeat(200_000)}`],
  ["brackets", `y ~ ${"(".repeat(100_000)}x1`],
  ["signs", `y ~ I(${"-".repeat(100_000)}x1)`],
  ["powers", `y ~ I(x1${"^2".repeat(100_000)})`],
  ["interactions", "y ~ .^9"],
  ["products", `y ~ ${sum(30).replaceAll("+", "*")}`],
  ["repeated work", `y ~ .${" + .^3 - .^3".repeat(5000)}`],
  ["degree", "y ~ poly(x1, 1e9, raw = TRUE)"],
  ["polynomial columns", `y ~ polym(${sum(30).replaceAll(" +", ",")}, degree = 9, raw = TRUE)`],
  ["spline columns", "y ~ ns(x1, 1e6)"],
])("there is a limit on %s", (_, formula) =>
  expect(failure(() => prepared(formula, wide(30)))).toMatch(/^limit-exceeded/),
);

test("a design too wide is refused, though trees may have its features", () => {
  const codes = Array.from({ length: 200 }, (_, row) => `level ${row}`);
  const { layout } = prepared("y ~ a * b", { y: codes.map((_, row) => row), a: codes, b: codes }).pipeline;
  expect(failure(() => designOf(layout))).toMatch(/^limit-exceeded: At "a:b"/);
});

test("long formulas within the limits need no recursion", () => {
  const data = wide(10_000);
  expect(designNames(`y ~ ${sum(10_000)}`, data)).toEqual(designNames("y ~ .", data));
  expect([...prepared(`y ~ I(${sum(10_000)})`, data).training.frame.values[0]]).toEqual([10_000, 20_000, 40_000]);
  expect(designNames("y ~ (x1 + x2)^1000000000", data)).toEqual(["x1", "x2", "x1:x2"]);
});
