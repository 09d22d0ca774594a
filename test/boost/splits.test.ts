import fc from "fast-check";
import { expect, test } from "vitest";
import { boost, random, table } from "../../src/index.ts";
import { formulaFor, jobs, mean, outputsOf, simulate } from "./support.ts";

const stump = { trees: 1, leaves: 2, learningRate: 1, minLeaf: 1, l2: 0 };
const range = (count) => Array.from({ length: count }, (_value, at) => at);

function squaredError(rows, predicted) {
  return rows.reduce((sum, { y, w }, at) => sum + w * (y - predicted[at]) ** 2, 0);
}

/** The least error of any threshold with missing values on either side, by trying them all. */
function bestStumpError(rows, minLeaf) {
  const meanOf = (side) => mean(side.map(({ y, w }) => y * w)) / mean(side.map(({ w }) => w));
  const errorOf = (side) => squaredError(side, new Array(side.length).fill(meanOf(side)));
  let least = errorOf(rows);
  for (const name of ["a", "b"]) {
    for (const { [name]: threshold } of rows) {
      for (const isMissingFirst of [true, false]) {
        const isFirst = (row) => (row[name] === null ? isMissingFirst : threshold !== null && row[name] <= threshold);
        const sides = [rows.filter(isFirst), rows.filter((row) => !isFirst(row))];
        if (sides.every((side) => side.length >= minLeaf))
          least = Math.min(least, errorOf(sides[0]) + errorOf(sides[1]));
      }
    }
  }
  return least;
}

test("a stump is the best of all thresholds, also with very uneven weights", async () => {
  const cell = fc.option(fc.integer({ min: 0, max: 30 }), { freq: 6 });
  const w = fc.constantFrom(0.05, 1, 1, 20);
  const row = fc.record({ a: cell, b: cell, y: fc.integer({ min: -50, max: 50 }), w }, { noNullPrototype: true });
  const rows = fc.array(row, { minLength: 8, maxLength: 60, size: "max" });
  const property = fc.asyncProperty(rows, fc.integer({ min: 1, max: 6 }), async (data, minLeaf) => {
    fc.pre(data.some(({ a }) => a !== null) && data.some(({ b }) => b !== null));
    const model = await boost("y ~ a + b", { ...stump, minLeaf, weights: "w" }).fit(data);
    const best = bestStumpError(data, minLeaf);
    expect(Math.abs(squaredError(data, model.predict(data)) - best)).toBeLessThan(1e-5 * (1 + best));
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test("a threshold lies midway between the values on its two sides", async () => {
  const model = await boost("y ~ x", stump).fit(table({ x: [1, 2, 10, 11], y: [0, 0, 1, 1] }));
  expect(model.predict(table({ x: [5.9, 6.1] }))).toEqual([0, 1]);
});

test("being missing can be the whole signal", async () => {
  const model = await boost("y ~ x", stump).fit(table({ x: [1, 2, null, null], y: [0, 0, 1, 1] }));
  expect(model.predict(table({ x: [-1e300, 1e300, null] }))).toEqual([0, 0, 1]);
});

test("without gaps in training, a missing value or an unseen level takes the larger side", async () => {
  const data = table({ x: [1, 2, 3, 4], g: ["p", "q", "q", "r"], y: [0, 4, 4, 4] });
  const model = (formula) => boost(formula, stump).fit(data);
  const predicted = [
    ...(await model("y ~ x")).predict([{ x: null }]),
    ...(await model("y ~ g")).predict([{ g: null }, { g: "new" }]),
  ];
  expect(predicted.map(Math.round)).toEqual([4, 4, 4]);
});

test.each([60, 255, 256, 3000])("one split parts %i levels by their parity", async (levels) => {
  const codes = range(4 * levels).map((at) => at % levels);
  const y = codes.map((code) => code % 2);
  const data = table({ g: codes.map((code) => `level ${code}`), x: codes.map((_code, at) => at % 7), y });
  const predicted = (await boost("y ~ g + x", stump).fit(data)).predict(data);
  expect(
    squaredError(
      y.map((value) => ({ y: value, w: 1 })),
      predicted,
    ),
  ).toBeLessThan(1e-6);
});

test("a noise category with many levels does not crowd out a real predictor", async () => {
  const stream = random(1);
  const x = stream.normal(2000);
  const g = x.map(() => `level ${stream.below(400)}`);
  const data = table({ x, g, y: x.map((value) => 0.4 * value + stream.normal()) });
  const { gains } = await boost("y ~ x + g", { trees: 20, leaves: 4 }).fit(data);
  expect(gains[0].feature).toBe("x");
  expect(gains[0].share).toBeGreaterThan(0.9);
});

test.each([1, 7, 8, 9, 32, 33, 70])("the last of %i columns is found", async (width) => {
  const stream = random(width);
  const columns = range(width).map((column) => [`x${column}`, range(100).map(() => stream.below(20))]);
  const y = columns[width - 1][1].map((value) => +(value > 11));
  const data = table({ ...Object.fromEntries(columns), y });
  const predicted = (await boost("y ~ .", stump).fit(data)).predict(data);
  for (const [at, value] of y.entries()) expect(predicted[at]).toBeCloseTo(value, 6);
});

test("a value too rare for the sample of a large table still gets a bin", async () => {
  const x = new Float64Array(400_000);
  const rare = [11, 77_777, 222_222];
  for (const [at, row] of rare.entries()) x[row] = at + 1;
  const model = await boost("y ~ x", { ...stump, leaves: 4 }).fit(table({ x, y: x }));
  for (const [at, value] of model.predict(table({ x: [0, 1, 2, 3] })).entries()) expect(value).toBeCloseTo(at, 5);
});

test("bins hold equal shares of the rows", async () => {
  const x = range(1000).map((at) => Math.exp(at / 100));
  const predicted = (await boost("y ~ x", { ...stump, leaves: 50, bins: 4 }).fit(table({ x, y: x }))).predict(
    table({ x }),
  );
  expect([...new Set(predicted)].map((value) => predicted.indexOf(value))).toEqual([0, 250, 500, 750]);
});

test.each(jobs.slice(0, -1))("monotone constraints hold for $response with $options", async ({ response, options }) => {
  const data = simulate(600);
  const monotone = { a: "increasing", b: "increasing", c: "decreasing" };
  const model = await boost(formulaFor(response), { ...options, trees: 30, minLeaf: 5, monotone }).fit(data);
  const curve = (row, name) =>
    outputsOf(
      model,
      range(40).map((at) => ({ ...row, [name]: at / 39 })),
    ).filter((_value, at) => response !== "two" || at % 2);
  for (const row of data.toObjects().slice(0, 25)) {
    const [rising, falling] = [curve(row, "a"), curve(row, "c")];
    expect(rising).toEqual(rising.toSorted((first, second) => first - second));
    expect(falling).toEqual(falling.toSorted((first, second) => second - first));
  }
  expect(model.gains.find(({ feature }) => feature === "b").share).toBeGreaterThan(0);
});
