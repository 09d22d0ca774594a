import { expect, test } from "vitest";
import { knn, readTable, table } from "../../src/index.ts";
import cases from "../fixtures/knn/neighbours.json" with { type: "json" };

test.each(cases)("equals scikit-learn on $file with k = $options.k", async ({ file, formula, options, expected }) => {
  const rows = (await readTable(`data/${file}`)).toObjects();
  const model = await knn(formula, options).fit(rows.filter((_row, index) => index % 5 !== 0));
  const heldOut = rows.filter((_row, index) => index % 5 === 0);
  const found =
    model.task === "regression" ? model.predict(heldOut) : model.probabilities(heldOut).flatMap(Object.values);
  expect([...found]).toEqual(expected.flat().map((value) => expect.closeTo(value, 10)));
});

const atZero = async (x, y, k) => {
  const model = await knn("y ~ x", { k }).fit(table({ x, y }));
  return { label: model.predict([{ x: 0 }])[0], shares: model.probabilities([{ x: 0 }])[0] };
};

test("all rows tied at the k-th distance vote, in any row order", async () => {
  expect((await atZero([-1, 1], ["a", "b"], 1)).shares).toEqual({ a: 0.5, b: 0.5 });
  expect((await atZero([1, -1], ["b", "a"], 1)).shares).toEqual({ a: 0.5, b: 0.5 });
  expect((await atZero([0.1, 7.3, -0.1], ["b", "b", "a"], 1)).shares).toEqual({ a: 0.5, b: 0.5 });
});

test("an even vote goes to the nearer class", async () => {
  expect(await atZero([1, 5], ["b", "a"], 2)).toEqual({ label: "b", shares: { a: 0.5, b: 0.5 } });
  expect((await atZero([5, 1], ["b", "a"], 2)).label).toBe("a");
});

test("repeated rows each count towards k", async () => {
  expect((await atZero([1, 1, 1, 2, 3], ["a", "a", "a", "b", "b"], 3)).shares).toEqual({ a: 1, b: 0 });
  expect((await atZero([1, 1, 1, 2, 3], ["a", "a", "a", "b", "b"], 4)).shares).toEqual({ a: 0.75, b: 0.25 });
});

test.each([1e-200, 1, 1e200])("a unit of %d makes no difference", async (unit) => {
  const data = table({
    x: [1, 2, 4, 8].map((x) => x * unit),
    z: [1.7e9, 1.7e9 + 1, 1.7e9, 1.7e9 + 1],
    y: [1, 2, 3, 4],
  });
  const model = await knn("y ~ x + z", { k: 1 }).fit(data);
  expect([...model.predict([{ x: 2 * unit, z: 1.7e9 }])]).toEqual([1]);
});

test("an unseen level is equally far from all, and a missing value gives no prediction", async () => {
  const model = await knn("y ~ g", { k: 1 }).fit(table({ g: ["a", "a", "b", "b", "b"], y: [1, 3, 10, 12, 14] }));
  const predicted = model.predict([{ g: "a" }, { g: "z" }, { g: null }]);
  expect([...predicted]).toEqual([2, 8, null]);
  expect(predicted.unseen).toEqual([{ column: "g", level: "z", count: 1 }]);
});

test("with too few rows or no predictors, all rows vote", async () => {
  const data = table({ x: [1, 2, 3], y: [1, 2, 6] });
  const model = await knn("y ~ x").fit(data);
  expect([...model.predict([{ x: 1 }])]).toEqual([3]);
  expect(model.notes).toEqual(["k is 5, so every prediction comes from all 3 rows."]);
  expect([...(await knn("y ~ 1", { k: 1 }).fit(data)).predict(data)]).toEqual([3, 3, 3]);
});

test("says what it cannot use", async () => {
  const data = table({ a: [1, 2, 3], b: [2, 1, 5], y: [1, 2, 6] });
  expect(() => knn("y ~ a", { k: 0 })).toThrow(/"k" option of knn must be a whole number of at least 1/);
  await expect(knn("y ~ a + offset(b)").fit(data)).rejects.toMatchObject({ code: "unsupported" });
  expect((await knn("y ~ a * b", { k: 1 }).fit(data)).notes[0]).toMatch(/interaction/);
});
