import fc from "fast-check";
import { expect, test } from "vitest";
import { random } from "../../src/math/index.ts";
import { table } from "../../src/table/index.ts";
import { kMeans, principalComponents } from "../../src/unsupervised/index.ts";
import { expectClose } from "./support.ts";

function normalColumns(rows, width, seed) {
  const stream = random(seed);
  return Array.from({ length: width }, () => Array.from(stream.normal(rows)));
}

const tableOf = (columns) => table(Object.fromEntries(columns.map((values, index) => [`x${index}`, values])));
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Measures every distance in every iteration. Gives up on an empty cluster. */
function plainLloyd(points, start) {
  let [centers, clusters] = [start, []];
  for (let iterations = 1; ; iterations++) {
    const next = points.map((point) => {
      const squares = centers.map((center) => center.reduce((total, x, axis) => total + (x - point[axis]) ** 2, 0));
      return squares.indexOf(Math.min(...squares));
    });
    if (new Set(next).size < start.length) return undefined;
    if (next.every((cluster, row) => cluster === clusters[row])) return { clusters, iterations };
    clusters = next;
    centers = centers.map((center, cluster) => {
      const members = points.filter((_, row) => next[row] === cluster);
      return center.map((_, axis) => sum(members.map((point) => point[axis])) / members.length);
    });
  }
}

test("bounds change no step of Lloyd's iteration, also where centres share them", async () => {
  const check = async (width, k, seed) => {
    const columns = normalColumns(700, width, seed);
    const points = columns[0].map((_, row) => columns.map((values) => values[row]));
    const expected = plainLloyd(points, points.slice(0, k));
    fc.pre(expected !== undefined);
    const result = await kMeans(tableOf(columns), { centers: points.slice(0, k) });
    expect(result).toMatchObject(expected);
    expect(result.predict(tableOf(columns))).toEqual(result.clusters);
  };
  const counts = fc.constantFrom(1, 2, 13, 30, 64, 131, 260);
  await fc.assert(fc.asyncProperty(fc.constantFrom(1, 3, 6, 9, 23, 55), counts, fc.nat(1000), check), {
    seed: 1,
    numRuns: 40,
  });
});

test("components summed over ranges of rows are uncorrelated and the same on any number of threads", async () => {
  const columns = normalColumns(50_001, 9, 1);
  columns[3][20_000] = null;
  const data = tableOf(columns);
  const [alone, together] = [
    await principalComponents(data, { threads: 1 }),
    await principalComponents(data, { threads: 2 }),
  ];
  const scoresOf = (scores) => scores.toObjects().filter(({ PC1 }) => PC1 !== null);
  const scores = scoresOf(together.scores);
  expect(together.components).toEqual(alone.components);
  expect(JSON.stringify(scores) === JSON.stringify(scoresOf(alone.transform(data)))).toBe(true);
  const covariance = (first, second) => sum(scores.map((row) => row[first] * row[second])) / 49_999;
  expectClose([covariance("PC1", "PC1"), covariance("PC1", "PC9")], [alone.components[0].standardDeviation ** 2, 0]);
});

test("k-means from given centres is the same on any number of threads, over several rounds of points", async () => {
  const data = tableOf(normalColumns(140_001, 2, 2));
  const centers = data
    .take([...Array(12).keys()])
    .toObjects()
    .map(Object.values);
  const alone = await kMeans(data, { centers, threads: 1, maxIterations: 1000 });
  const together = await kMeans(data, { centers, threads: 2, maxIterations: 1000 });
  expect([together.centers, together.sumOfSquares]).toEqual([alone.centers, alone.sumOfSquares]);
  expect(together.predict(data).join() === together.clusters.join()).toBe(true);
});

test("with bounds for each centre, tied rows and far-off starts end as they are predicted", async () => {
  const check = async (seed, offset) => {
    const columns = normalColumns(300, 32, seed).map((values, axis) =>
      values.map((x) => (axis < 4 ? Math.round(x) : 0)),
    );
    const data = tableOf(columns);
    const centers = Array.from({ length: 24 }, (_, row) => columns.map((values) => values[row] + (row % 2) * offset));
    const result = await kMeans(data, { centers, columns: data.names });
    expect(result.converged).toBe(true);
    expect(result.predict(data)).toEqual(result.clusters);
  };
  await fc.assert(fc.asyncProperty(fc.nat(1000), fc.constantFrom(0, 1e12, 1e200), check), { seed: 1, numRuns: 20 });
});
