import fc from "fast-check";
import { expect, test } from "vitest";
import { knn, random, table } from "../../src/index.ts";

const kinds = {
  smooth: (stream) => stream.normal(),
  lattice: (stream) => Math.floor(4 * stream.uniform()) / 10,
  heavy: (stream) => 1 / stream.uniform() ** 2,
  letters: (stream) => `l${Math.floor(3 * stream.uniform())}`,
  codes: (stream) => `c${Math.floor(70 * stream.uniform())}`,
};

function spreadOf(values) {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  return Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (values.length - 1));
}

/** The definition: the weighted mean over all rows no farther than the k-th. */
function predictByDefinition(training, queries, names, { k, standardize }) {
  const units = names.map((name) => {
    const values = training.map((row) => row[name]);
    if (typeof values[0] === "string") return undefined;
    return new Set(values).size === 1 ? Number.POSITIVE_INFINITY : standardize ? spreadOf(values) : 1;
  });
  const part = (a, b, unit) => (unit === undefined ? 2 * Number(a !== b) : ((a - b) / unit) ** 2);
  return queries.map((query) => {
    const distances = Float64Array.from(training, (row) =>
      names.reduce((sum, name, j) => sum + part(row[name], query[name], units[j]), 0),
    );
    const bound = distances.toSorted()[Math.min(k, training.length) - 1] * (1 + 1e-9);
    const near = training.filter((_row, i) => distances[i] <= bound);
    return near.reduce((sum, { y, w }) => sum + w * y, 0) / near.reduce((sum, { w }) => sum + w, 0);
  });
}

async function expectDefinition(seed, columns, rowCount, options) {
  const stream = random(seed);
  const names = columns.map((_kind, j) => `x${j}`);
  const draw = () => ({
    y: stream.normal(),
    w: 0.5 + stream.uniform(),
    ...Object.fromEntries(columns.map((kind, j) => [names[j], kinds[kind](stream)])),
  });
  const training = Array.from({ length: rowCount }, draw);
  const queries = [...Array.from({ length: 20 }, draw), ...training.slice(0, 5)];
  const model = await knn(`y ~ ${names.join(" + ")}`, { ...options, weights: "w" }).fit(table(training));
  const expected = predictByDefinition(training, queries, names, options);
  // The first few queries look at every row, the next go to the scan, and a large batch to the tree.
  const alone = model.predict(queries.slice(0, 4));
  const scanned = model.predict(queries);
  const searched = model.predict(Array.from({ length: 20 }, () => queries).flat());
  for (const predicted of [alone, scanned, searched]) {
    expect(Math.max(...predicted.map((value, i) => Math.abs(value - expected[i % queries.length])))).toBeLessThan(
      1e-12,
    );
    expect(predicted.slice(0, 4)).toEqual(alone.slice());
  }
}

test("every way of searching finds the rows that the definition does", async () => {
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 1e6 }),
    fc.array(fc.constantFrom(...Object.keys(kinds)), { minLength: 1, maxLength: 7 }),
    fc.integer({ min: 10, max: 500 }),
    fc.record({ k: fc.constantFrom(1, 2, 5, 20, 150), standardize: fc.boolean() }),
    expectDefinition,
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([15, 41, 200])("and so in %d dimensions", (dimensions) =>
  expectDefinition(dimensions, new Array(dimensions).fill("smooth"), 300, { k: 3, standardize: true }),
);
