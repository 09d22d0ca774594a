import { parseHTML } from "linkedom";
import { describe, expect, test } from "vitest";
import { random, readTable, study, table } from "../../src/index.ts";
import { findingsOf } from "../../src/report/findings.ts";
import { report } from "../../src/report/index.ts";
import { percent } from "../../src/report/words.ts";
import { CLASSES, hostileCsv, PREDICTORS, RESPONSE } from "../support/hostile.ts";

const pageOf = (...given) => parseHTML(report(...given)).document;
const textsOf = (page, selector) =>
  [...page.querySelectorAll(selector)].map((part) => part.textContent.replace(/\s+/g, " ").trim());
const answerOf = (result) => textsOf(pageOf(result), ".answer dd");
const run = (data, formula, ...models) => study(data, formula, { models, threads: 1 });

function noise(rowCount, columnCount) {
  const stream = random(3);
  const column = () => Array.from({ length: rowCount }, () => stream.normal());
  return Object.fromEntries(Array.from({ length: columnCount }, (_, position) => [`x${position}`, column()]));
}

const cars = await readTable("data/auto.csv");
const penguins = await readTable("data/penguins.csv");

describe("the answer", () => {
  test("gives a regression's average error in the response's own units, beside guessing", async () => {
    const result = await run(cars, "log(mpg) ~ weight + year + acceleration", "linear");
    const actual = result.test.column("mpg");
    const errors = result.model.predict(result.test).map((value, row) => Math.abs(value - actual[row]));
    const average = errors.reduce((sum, error) => sum + error) / errors.length;
    const [what, well, sure, doubts] = answerOf(result);
    expect(what).toContain("To predict mpg, the model leans most on weight, then on year.");
    expect(what).toContain("It predicts more when weight is lower and when year is higher.");
    expect(well).toContain(
      `On 78 rows that it had never seen, it was off by ${Number(average.toPrecision(3))} on average.`,
    );
    expect(well).toMatch(/Always guessing the average would have been off by [67]\./);
    const [, lower, upper] = sure.match(/off by ([\d.]+) to ([\d.]+)/).map(Number);
    expect(lower < average && average < upper).toBe(true);
    expect(doubts).toContain("nothing suspicious");
  });

  test("names the class that guessing would give", async () => {
    // 152 of the 344 penguins are Adelie, and the test takes each class in proportion.
    const [, well] = answerOf(await run(penguins, "species", "lda", "tree"));
    expect(well).toMatch(
      /^The best of 2 models was .+ Always guessing Adelie would have been right 4[345]% of the time\.$/,
    );
  });

  test("says which way the columns push the positive class", async () => {
    // Males have the deeper bills, and Gentoos the shallowest for their sex.
    const [what] = answerOf(await run(penguins, "sex ~ bill_dep + species", "logistic"));
    expect(what).toContain("It finds male more likely when bill_dep is higher and when species is Gentoo.");
  });

  test("credits a model that ranks a rare class well, though it is no more often right than guessing", async () => {
    const { x0, x1 } = noise(2000, 2);
    const result = await run(
      table({ x0, fails: x0.map((value, row) => value + 2 * x1[row] > 3.5) }),
      "fails",
      "logistic",
    );
    const [what, well] = answerOf(result);
    expect(what).toContain("leans most on x0");
    expect(well).toContain(`the higher chance of being so ${percent(result.evaluation.metrics.auc)} of the time`);
  });

  test("claims no predictor in noise", async () => {
    const [what, , , doubts] = answerOf(await run(table(noise(120, 6)), "x0", "linear", "knn"));
    expect(what).toBe("These rows show no clear sign that the other columns help to predict x0.");
    expect(doubts).not.toContain("nothing suspicious");
  });

  test("trusts a clear test where the folds could not tell", async () => {
    const result = await run(cars, "mpg ~ weight", "linear");
    const [what, , , doubts] = answerOf({ ...result, cautions: [{ kind: "weak", message: "No model is clear." }] });
    expect(what).toContain("the model leans most on weight");
    expect(doubts).toContain("No model is clear.");
  });

  test("warns of a leak", async () => {
    const leaky = cars.derive({ litres: (car) => 235 / car.mpg });
    expect(answerOf(await run(leaky, "mpg ~ weight + litres", "tree"))[3]).toContain(
      '"litres" alone all but determines',
    );
  });

  test("never rounds nearly all to all", () => {
    expect([0, 0.0004, 0.5, 0.846, 0.984, 0.9996, 1].map(percent).join(" ")).toBe("0% 0.04% 50% 85% 98.4% 99.96% 100%");
  });
});

describe("the page", () => {
  test.each([
    ["a tuned regression", () => run(cars, "mpg ~ . - name", "tree"), 8],
    ["two classes", () => run(penguins, "sex", "logistic"), 8],
    ["three classes", () => run(penguins, "species", "knn"), 7],
  ])("of %s has every section and its pictures, and refers to nothing outside", async (_, make, leastPictures) => {
    const result = await make();
    const page = pageOf(result);
    expect(textsOf(page, "h2")).toEqual([
      "The answer",
      "The data",
      "The comparison",
      "Tuning",
      "Test results",
      "What the model relies on",
      "Reproduce it",
    ]);
    expect(page.querySelectorAll("figure > svg").length).toBeGreaterThanOrEqual(leastPictures);
    expect(page.querySelectorAll("script, link, [src], [href]")).toHaveLength(0);
    expect(page.body.textContent).not.toMatch(/NaN|undefined|\[object|picture is left out/);
    expect(report(result)).toBe(report(result));
  });

  test.each(["tree", "logistic"])("of a %s keeps hostile names and labels as text", async (model) => {
    const result = await run(await readTable(new Blob([hostileCsv()])), { response: RESPONSE }, model);
    const page = pageOf(result, { origin: { source: "<b>.csv" }, notes: ["<b>note</b>"] });
    expect(page.querySelectorAll("script, img, b, [onerror]")).toHaveLength(0);
    expect(textsOf(page, "h1")).toEqual([`Predicting ${RESPONSE}`]);
    for (const text of [...PREDICTORS, CLASSES[0], "<b>note</b>", "<b>.csv"])
      expect(page.body.textContent).toContain(text);
    expect(textsOf(page, "svg text")).toContain("__proto__");
  });

  test("is made from the fewest rows that a study takes", async () => {
    const rows = Array.from({ length: 10 }, (_, x) => ({ x, y: x < 5 ? "low" : "high" }));
    const result = await study(rows, "y", { threads: 1, testShare: 0.1 });
    expect(answerOf(result)[3]).toContain("The test has only 1 row");
  });

  test("refuses what is not a study, and unknown options", async () => {
    expect(() => report(undefined)).toThrow("report needs the result of `await study(");
    const result = await run(cars, "mpg ~ weight", "linear");
    expect(() => report(result, { titel: "x" })).toThrow('Did you mean "title"?');
    expect(() => report(result, { origin: "cars.csv" })).toThrow("{ source, read, options }");
  });
});

describe("explanations", () => {
  test("find the few columns that matter among hundreds, while ranking no more than forty", async () => {
    const columns = noise(400, 500);
    columns.y = columns.x0.map((_, row) => 4 * columns.x499[row] + 3 * columns.x7[row] + 2 * columns.x250[row]);
    const { leaders, importance } = findingsOf(await run(table(columns), "y", "lasso"));
    expect(leaders).toEqual(["x499", "x7", "x250"]);
    expect(importance.columns.length).toBeLessThanOrEqual(40);
  });

  test("sample a large test", async () => {
    const columns = noise(20_000, 3);
    columns.y = columns.x1.map((value, row) => value + columns.x2[row] / 2);
    const { leaders, importance } = findingsOf(await run(table(columns), "y ~ x0 + x1", "linear"));
    expect([leaders, importance.rowCount]).toEqual([["x1"], 1000]);
  });
});
