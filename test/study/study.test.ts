import { expect, test } from "vitest";
import { random, study } from "../../src/index.ts";

function rowsOf(count, make) {
  const stream = random(7);
  return Array.from({ length: count }, (_row, index) => {
    const x = stream.normal();
    return { x, y: 2 * x + stream.normal(), ...make?.({ x, index, stream }) };
  });
}

const quick = { models: ["tree"] };
const kinds = ({ cautions }) => cautions.map(({ kind }) => kind);

test("finds the model that made the data, with no caution", async () => {
  const result = await study(rowsOf(400), "y", { models: ["linear", "tree"] });
  expect(result.comparison.ranking.map(({ name }) => name)).toEqual(["linear", "tree", "baseline"]);
  expect(result.evaluation).toMatchObject({ isTrainingError: false, rowCount: 80 });
  // The noise has a standard deviation of 1.
  expect(result.evaluation.intervals.rmse.lower).toBeLessThan(1);
  expect(result.evaluation.intervals.rmse.upper).toBeGreaterThan(1);
  expect(kinds(result)).toEqual([]);
});

test("lets nothing about the test rows reach the ranking or the model", async () => {
  const rows = rowsOf(200);
  const options = { models: ["linear", "tree", "knn"] };
  const first = await study(rows, "y", options);
  const held = new Set(first.test.column("x"));
  const second = await study(
    rows.map((row) => (held.has(row.x) ? { x: row.x + 50, y: -row.y } : row)),
    "y",
    options,
  );
  expect(String(second.comparison)).toBe(String(first.comparison));
  expect(second.model.predict(rows)).toEqual(first.model.predict(rows));
  expect(second.evaluation.metrics.rmse).toBeGreaterThan(first.evaluation.metrics.rmse);
});

test("keeps groups whole, and out of the predictors", async () => {
  const { train, test, model } = await study(
    rowsOf(200, ({ index }) => ({ site: `site ${index % 20}` })),
    "y",
    { ...quick, group: "site" },
  );
  expect(test.column("site").filter((site) => train.column("site").includes(site))).toEqual([]);
  expect(model.inputs.map(({ name }) => name)).toEqual(["x"]);
});

test("tests on the latest rows", async () => {
  const { train, test } = await study(
    rowsOf(200, ({ index }) => ({ day: (index * 37) % 200 })),
    "y",
    { ...quick, time: "day" },
  );
  expect(Math.min(...test.column("day"))).toBeGreaterThan(Math.max(...train.column("day")));
});

test("imputes for a family that needs it, so that every row is scored", async () => {
  const rows = rowsOf(200, ({ index, stream }) => ({ z: index % 4 === 0 ? null : stream.normal() }));
  const { comparison, evaluation } = await study(rows, "y", { models: ["linear"] });
  expect([comparison.rowCount, evaluation.rowCount]).toEqual([160, 40]);
});

test("takes two distinct numbers as classes, in proportion on both sides, and says when they are unbalanced", async () => {
  const result = await study(
    rowsOf(300, ({ index }) => ({ y: Number(index % 10 === 0) })),
    "y",
    quick,
  );
  expect(result.model).toMatchObject({ task: "classification", positive: 1 });
  expect(result.test.column("y").filter(Boolean)).toHaveLength(6);
  expect(kinds(result)).toEqual(["unbalanced", "weak"]);
});

test.each([
  ["a number", (row) => ({ leak: Math.exp(row.y) })],
  ["a category", (row) => ({ y: row.y > 0 ? "yes" : "no", leak: row.y > 0 ? "billed" : "open" })],
  ["being missing", (row) => ({ y: row.y > 0 ? "yes" : "no", leak: row.y > 0 ? null : row.x ** 2 })],
])("points out a predictor that gives the response away as %s", async (_how, change) => {
  const { cautions } = await study(
    rowsOf(200).map((row) => ({ ...row, ...change(row) })),
    "y",
    quick,
  );
  expect(cautions).toEqual([{ kind: "leak", message: expect.stringContaining('"leak"') }]);
});

test("counts the test rows that repeat a training row", async () => {
  const rows = rowsOf(100);
  const { train, test, cautions } = await study([...rows, ...rows], "y", quick);
  const repeated = test.column("x").filter((x) => train.column("x").includes(x)).length;
  expect(cautions).toContainEqual({
    kind: "duplicates",
    message: expect.stringContaining(`${repeated} of the 40 test rows`),
  });
});

test("refuses when no candidate can be fitted", async () => {
  await expect(
    study(
      rowsOf(50, ({ x }) => ({ y: x > 0 ? "up" : "down" })),
      "y",
      { models: ["linear"] },
    ),
  ).rejects.toThrow(/linear/);
});

test("ranks by the error of the probabilities when one class dominates, unless told otherwise", async () => {
  // The chance stays below one half, so no model is right more often than guessing.
  const rows = rowsOf(2000, ({ x, stream }) => ({ y: stream.uniform() < (x > 1 ? 0.3 : 0.02) }));
  const result = await study(rows, "y", { models: ["boost"] });
  expect([result.comparison.metric, result.model.family]).toEqual(["brier", "boost"]);
  expect(result.evaluation.metrics.auc).toBeGreaterThan(0.7);
  expect(kinds(result)).toEqual(["unbalanced"]);
  expect((await study(rows, "y", { ...quick, metric: "accuracy" })).comparison.metric).toBe("accuracy");
});

test("points out a response that is the sum of its predictors", async () => {
  const rows = rowsOf(200).map(({ x, y }) => ({ net: x, tax: y - 2 * x, total: y - x }));
  const { cautions } = await study(rows, "total", { models: ["linear"] });
  expect(cautions).toEqual([{ kind: "leak", message: expect.stringContaining("together") }]);
});

test("asks for the time only when a date matters and the split ignores it", async () => {
  const dated = rowsOf(300, ({ index }) => ({ day: new Date(Date.UTC(2020, 0, index)) }));
  const drifting = dated.map((row, index) => ({ ...row, y: row.y + index / 30 }));
  expect((await study(drifting, "y", quick)).cautions).toEqual([
    { kind: "time", message: expect.stringContaining('"day"') },
  ]);
  expect(kinds(await study(drifting, "y", { ...quick, time: "day" }))).not.toContain("time");
  expect(kinds(await study(dated, "y", quick))).toEqual([]);
});

test("does not take equal rows of different groups for copies", async () => {
  const rows = rowsOf(200, ({ index }) => ({
    x: index % 10,
    y: (index % 10) + (index % 3),
    chick: Math.floor(index / 10),
  }));
  expect(kinds(await study(rows, "y", { ...quick, group: "chick" }))).not.toContain("duplicates");
});

test.each([
  ["no predictor", "y", { time: "x" }, undefined, /no column to predict "y" from. Left out "x"/],
  ["a class for each row", "y", {}, ({ index }) => ({ y: `car ${index}` }), /"y" has 50 classes in 50 rows/],
  ["an offset", "y ~ x + offset(log(years))", {}, ({ index }) => ({ years: index + 1 }), /family poisson/],
])("says why it cannot rank models with %s", async (_cause, formula, options, change, message) => {
  await expect(study(rowsOf(50, change), formula, options)).rejects.toThrow(message);
});

test("names the usual families that it passed over, and shows the winner's own notes", async () => {
  const wide = rowsOf(40, ({ stream }) => Object.fromEntries(stream.normal(40).map((value, at) => [`z${at}`, value])));
  expect((await study(wide, "y")).notes).toContainEqual(expect.stringMatching(/^Did not try linear, knn /));
  const separated = rowsOf(100, ({ x }) => ({ y: x > 0 ? "up" : "down" }));
  expect(String(await study(separated, "y", { models: ["logistic"] }))).toMatch(/Note: .*separat/i);
});
