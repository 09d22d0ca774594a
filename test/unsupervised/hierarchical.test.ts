import { expect, test } from "vitest";
import { table } from "../../src/table/index.ts";
import { hierarchical } from "../../src/unsupervised/index.ts";
import { dataOf, expectClose, reference } from "./support.ts";

test.each(reference.trees)("hclust of $table by $linkage linkage", async (expected) => {
  const tree = await hierarchical(dataOf(expected.table), {
    linkage: expected.linkage,
    scale: expected.table === "wine",
  });
  expectClose(
    tree.merges.map(({ height }) => height),
    expected.heights,
  );
  expect(tree.cut({ height: expected.height })).toEqual(expected.atHeight);
  // Single linkage may take merges of one height in another order than R.
  if (expected.table === "tied" && expected.linkage === "single") return;
  const asInR = (node) => (node < tree.rows.length ? -node - 1 : node - tree.rows.length + 1);
  expect(tree.merges.map(({ left, right }) => [asInR(left), asInR(right)])).toEqual(expected.merge);
  expect(tree.dendrogram().rows).toEqual(expected.order);
  expect(tree.cut({ k: 4 })).toEqual(expected.four);
  expectClose(tree.silhouette({ k: 4 }).mean, expected.silhouette);
});

test("the dendrogram places merges midway and passes over incomplete rows", async () => {
  const tree = await hierarchical(table({ a: [0, null, 1, 5] }));
  expect(tree.dendrogram()).toEqual({
    rows: [3, 0, 2],
    links: [
      { height: 1, left: { position: 1, height: 0 }, right: { position: 2, height: 0 } },
      { height: 5, left: { position: 0, height: 0 }, right: { position: 1.5, height: 1 } },
    ],
  });
  expect(tree.cut({ height: 1 })).toEqual([0, null, 0, 1]);
  expect(String(tree)).toMatchInlineSnapshot(`
    "Hierarchical clustering of 3 rows by complete linkage

    clusters  below height  split
           2             5  1 + 2
           3             1  1 + 1

    Note: Left out 1 row with a missing value."
  `);
  for (const where of [{}, { k: 4 }, { k: 1, height: 1 }]) expect(() => tree.cut(where)).toThrow(/"k"/);
});

test.each(["single", "complete", "average", "ward"])(
  "%s linkage copes with a deep tree and with repeats",
  async (linkage) => {
    const tree = await hierarchical(
      table({ a: Array.from({ length: 1500 }, (_, row) => (row < 500 ? 0.1 : row ** 2)) }),
      { linkage },
    );
    expect(tree.merges.at(-1).size).toBe(1500);
    expect(new Set(tree.dendrogram().rows).size).toBe(1500);
    expect(new Set(tree.cut({ height: 0 })).size).toBe(1001);
  },
);

test("too many rows are refused before any distance is taken", async () => {
  const data = table({ a: Float64Array.from({ length: 20_001 }, (_, row) => row / 2) });
  await expect(hierarchical(data)).rejects.toMatchObject({ code: "limit-exceeded" });
});
