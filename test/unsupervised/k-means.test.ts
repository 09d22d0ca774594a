import fc from "fast-check";
import { expect, test } from "vitest";
import { table } from "../../src/table/index.ts";
import { elbow, kMeans } from "../../src/unsupervised/index.ts";
import { dataOf, expectClose, reference, wine } from "./support.ts";

test.each(reference.means)("kmeans of $table from given centres", async (expected) => {
  const result = await kMeans(dataOf(expected.table), { centers: expected.start });
  expect(result).toMatchObject({ clusters: expected.clusters, sizes: expected.sizes, iterations: expected.iterations });
  expectClose(result.centers, expected.centers);
  expectClose(result.sumOfSquares.byCluster, expected.within);
  expectClose(result.sumOfSquares.total, expected.total);
  expectClose(result.silhouette().mean, expected.silhouette);
});

test("restarts find R's best partition, and elbow and silhouette find the three cultivars", async () => {
  const result = await elbow(wine, { scale: true, restarts: 30, threads: 1 });
  expectClose([result.candidates[0].within, result.candidates[2].within], [reference.best[0], reference.best[2]]);
  expect(result).toMatchObject({ elbow: 3, bestSilhouette: 3 });
});

test("every row ends nearest to its own centre, with ties, repeats and far-off groups", async () => {
  const coordinate = fc.oneof(fc.integer({ min: 0, max: 4 }), fc.integer({ min: 1e9, max: 1e9 + 4 }));
  const rows = fc.array(fc.record({ a: coordinate, b: coordinate, c: coordinate }), {
    minLength: 2,
    maxLength: 200,
    size: "max",
  });
  const check = async (data, wanted, seed) => {
    const k = Math.min(wanted, new Set(data.map((row) => JSON.stringify(row))).size);
    const result = await kMeans(data, { k, seed, restarts: 1, columns: ["a", "b", "c"], threads: 1 });
    expect(result.converged).toBe(true);
    expect(Math.min(...result.sizes)).toBeGreaterThan(0);
    for (const [row, { a, b, c }] of data.entries()) {
      const distances = result.centers.map(([x, y, z]) => Math.hypot(a - x, b - y, c - z));
      expect(distances[result.clusters[row]] - Math.min(...distances)).toBeLessThan(1e-5);
    }
  };
  await fc.assert(fc.asyncProperty(rows, fc.integer({ min: 1, max: 20 }), fc.nat(1000), check), {
    seed: 1,
    numRuns: 60,
  });
});

test("a centre that attracts no row takes the farthest one", async () => {
  const { clusters } = await kMeans(table({ a: [0, 1, 2, 10] }), { centers: [[1], [100]] });
  expect(clusters).toEqual([0, 0, 0, 1]);
});

test("incomplete rows have no cluster, in the data or in new rows", async () => {
  const result = await kMeans(table({ a: [0, 1, null, 10, 12] }), { k: 2, threads: 1 });
  expect(result.clusters).toEqual([0, 0, null, 1, 1]);
  expect(result.predict([{ a: 9 }, { a: null }, { a: -3 }])).toEqual([1, null, 0]);
  expect(result.silhouette({ sampleSize: 3 }).widths.filter((width) => width !== null).length).toBe(3);
  expect(String(result)).toMatchInlineSnapshot(`
    "k-means: 2 clusters; 97.8% of the sum of squares lies between them

    cluster  rows  within    a
    0           2     0.5  0.5
    1           2       2   11

    Note: Left out 1 row with a missing value."
  `);
});

test("threads do not change the result", async () => {
  const data = table({
    a: Array.from({ length: 20_001 }, (_, row) => Math.sin(row)),
    b: Array.from({ length: 20_001 }, (_, row) => Math.sin(row * row)),
  });
  const [alone, together] = [await kMeans(data, { k: 7, threads: 1 }), await kMeans(data, { k: 7, threads: 2 })];
  expect([together.centers, together.sumOfSquares]).toEqual([alone.centers, alone.sumOfSquares]);
});

test("stopping early is noted", async () => {
  const { converged, notes } = await kMeans(wine, { centers: reference.means[0].start, maxIterations: 2 });
  expect(converged).toBe(false);
  expect(notes.at(-1)).toMatch(/Raise maxIterations/);
});

test.each([
  [{}, "bad-option"],
  [{ k: 3 }, "too-little-data"],
  [{ k: 2, centers: [[1]] }, "bad-option"],
  [{ centers: [[1, 2]] }, "bad-option"],
  [{ k: 2, signal: AbortSignal.abort() }, "cancelled"],
])("refuses %j", async (options, code) => {
  await expect(kMeans(table({ a: [1, 2, 2, 1] }), options)).rejects.toMatchObject({ code });
});
