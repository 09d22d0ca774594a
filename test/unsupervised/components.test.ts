import { expect, test } from "vitest";
import { table } from "../../src/table/index.ts";
import { principalComponents } from "../../src/unsupervised/index.ts";
import { dataOf, expectClose, reference, wine } from "./support.ts";

test.each(reference.components)("prcomp of $table with scale $scale", async (expected) => {
  const { components, scores } = await principalComponents(dataOf(expected.table), { scale: expected.scale });
  // The least component of the collinear table is 1e-10 of the first, which leaves R itself about six digits.
  const tolerance = expected.table === "collinear" ? 1e-6 : 1e-9;
  expectClose(
    components.map(({ standardDeviation }, index) => standardDeviation / expected.deviations[index]),
    expected.deviations.map(() => 1),
    tolerance,
  );
  expectClose(
    components.map(({ varianceExplained }) => varianceExplained),
    expected.shares,
  );
  for (const [index, { name, loadings }] of components.entries()) {
    const sign = Math.sign(
      loadings.reduce((sum, loading, column) => sum + loading * expected.loadings[index][column], 0),
    );
    expectClose(
      loadings.map((loading) => sign * loading),
      expected.loadings[index],
      tolerance,
    );
    expectClose(sign * scores.column(name).at(-1), expected.lastScores[index], tolerance);
  }
});

test("new rows get the scores of the same training rows, and an incomplete one none", async () => {
  const { scores, transform } = await principalComponents(wine, { scale: true, count: 2 });
  const [first, second] = wine.toObjects();
  const [known, unknown] = transform([first, { ...second, ash: null }]).toObjects();
  expectClose(Object.values(known), Object.values(scores.toObjects()[0]), 1e-14);
  expect(unknown).toEqual({ PC1: null, PC2: null });
});

test("a duplicated column adds no component", async () => {
  const { components } = await principalComponents(table({ a: [1, 2, 4, 8], b: [2, 4, 8, 16], c: [1, 0, 1, 1] }));
  expect(components.length).toBe(2);
  expect(components[1].cumulative).toBeCloseTo(1, 12);
});

test("the summary says what was left out", async () => {
  const data = table({
    id: [1, 2, 3, 4, 5],
    a: [1, 2, 4, 8, null],
    b: [3, 1, 4, 1, 5],
    kind: ["x", "y", "x", "y", "x"],
  });
  expect(String(await principalComponents(data))).toMatchInlineSnapshot(`
    "2 principal components of 2 columns

                           PC1     PC2
    Standard deviation   3.148   1.387
    Share of variance   0.8375  0.1625
    Cumulative share    0.8375  1.0000

    Loadings
           PC1     PC2
    a   0.9793  0.2024
    b  -0.2024  0.9793

    Note: Left out "kind", as not numeric.
    Note: Left out "id", as empty, constant or an identifier.
    Note: Left out 1 row with a missing value."
  `);
});

test.each([
  [{ a: ["x", "y"] }, {}, "too-little-data"],
  [{ a: [1, 1] }, { columns: ["a"] }, "too-little-data"],
  [{ a: [1, Infinity, 2] }, {}, "bad-data"],
  [{ a: [1e200, -1e200, 2] }, {}, "bad-data"],
  [{ a: ["x", "y"] }, { columns: ["a"] }, "bad-data"],
  [{ a: [1, 2] }, { columns: ["b"] }, "unknown-column"],
  [{ a: [1, 2] }, { rank: 1 }, "bad-option"],
])("refuses %j with %j", async (columns, options, code) => {
  await expect(principalComponents(table(columns), options)).rejects.toMatchObject({ code });
});
