import { describe, expect, test } from "vitest";
import { crossValidate, forest, loadModel, modelToBytes, readTable, table, tree, tuned } from "../../src/index.ts";
import { mixedTable, range } from "./tables.ts";

const cars = await readTable("data/auto.csv");
const fully = { cp: 0, minSplit: 2 };

describe("a step is found exactly", () => {
  const same = (value) => value;
  test.each([
    ["x + 1.7e9", (x) => x + 1.7e9, same],
    ["x * 1e-9", (x) => x * 1e-9, same],
    ["neighbouring doubles", (x) => 1 + x * Number.EPSILON, same],
    ["huge x", (x) => x * 8.9e306, same],
    ["y * 1e-9", same, (y) => y * 1e-9],
    ["y + 1e9", same, (y) => y + 1e9],
  ])("with %s", async (_name, toX, toY) => {
    const data = table({ x: range(20).map((row) => toX(row + 1)), y: range(20).map((row) => toY(+(row >= 10))) });
    const model = await tree("y ~ x").fit(data);
    expect(model.leaves).toBe(2);
    expect([...model.predict(data)]).toEqual(data.column("y"));
  });
});

test.each([
  [2, (level) => level % 2],
  [2, (level) => `c${level % 2}`],
  [3, (level) => `c${level % 3}`],
])("60 levels fall into %i groups", async (leaves, response) => {
  const data = range(240).map((row) => ({ g: `level ${row % 60}`, y: response(row % 60) }));
  const model = await tree("y ~ g").fit(data);
  expect(model.leaves).toBe(leaves);
  expect([...model.predict(data)]).toEqual(data.map((row) => row.y));
});

test("a chain of 3,000 leaves is grown, pruned, printed and saved", async () => {
  const data = table({ x: range(3000), y: range(3000).map((x) => x % 2) });
  const model = await tree("y ~ x", fully).fit(data);
  expect(model.leaves).toBe(3000);
  expect(model.nodes.at(-1).id).toBe(5999);
  expect(String(model).length).toBeLessThan(1e6);
  expect(model.rules()).toHaveLength(3000);
  expect(model.prune({ cp: 0.5 }).leaves).toBe(1);
  expect([...(await loadModel(await modelToBytes(model))).predict(data)]).toEqual(data.column("y"));
});

test("the optimal sequence has the least cost at every cp", async () => {
  for (const seed of range(8)) {
    const model = await tree("y ~ .", { ...fully, sequence: "optimal" }).fit(mixedTable(seed, { missing: 0 }));
    const { nodes } = model;
    for (const { cp, splits, relativeError } of model.cpTable) {
      const least = ({ loss, split }) =>
        Math.min(
          loss / nodes[0].loss,
          split ? cp + least(nodes[split.children[0]]) + least(nodes[split.children[1]]) : 2,
        );
      expect(relativeError + cp * splits).toBeCloseTo(least(nodes[0]), 9);
    }
  }
});

test("pruning gives the subtrees of the cp table", async () => {
  const model = await tree("mpg ~ . - name", { cp: 0.002 }).fit(cars);
  for (const { cp, splits, relativeError } of model.cpTable) {
    for (const pruned of [model.prune({ cp }), model.prune({ leaves: splits + 1 })]) {
      expect(pruned.leaves).toBe(splits + 1);
      const errors = pruned.predict(cars).map((value, row) => (value - cars.stored("mpg").values[row]) ** 2);
      expect(errors.reduce((sum, error) => sum + error) / model.nodes[0].deviance).toBeCloseTo(relativeError, 10);
    }
  }
});

// rpart(mpg ~ displacement, auto) has subtrees of 1, 2, 3, 4 and 6 leaves.
test("a number of leaves that the sequence skips gives the next larger subtree", async () => {
  const model = await tree("mpg ~ displacement").fit(cars);
  expect([4, 5, 99].map((leaves) => model.prune({ leaves }).leaves)).toEqual([4, 6, 6]);
});

test("rules merge the conditions on a column, and show dates as dates", async () => {
  const days = range(30).map((day) => ({
    day: new Date(Date.UTC(2024, 0, 1 + 2 * day)),
    y: "abc"[Math.floor(day / 10)],
  }));
  expect((await tree("y ~ day").fit(days)).rules()).toEqual([
    "if day < 2024-01-20 then a (100% of 10 rows)",
    "if 2024-01-20 <= day < 2024-02-09 then b (100% of 10 rows)",
    "if day >= 2024-02-09 then c (100% of 10 rows)",
  ]);
});

test("an unseen level goes the way of a missing value", async () => {
  const data = range(40).map((row) => ({ g: row < 25 ? "a" : "b", x: row === 0 ? 39 : row, y: +(row >= 25) }));
  const model = await tree("y ~ g + x").fit(data);
  const rows = [
    { g: "z", x: 35 },
    { g: null, x: 35 },
    { g: "z", x: 3 },
    { g: "z", x: null },
  ];
  expect([...model.predict(rows)]).toEqual([1, 1, 0, 0]);
});

test("nodes give a transformed response on both scales", async () => {
  const [root] = (await tree("log(y) ~ x").fit({ x: [1, 2], y: [1, 100] })).nodes;
  expect(root.value).toBeCloseTo(Math.log(10), 12);
  expect(root.prediction).toBeCloseTo(10, 12);
});

test("options for classes, and responses too large to square, are refused", async () => {
  await expect(tree("mpg ~ weight", { criterion: "gini" }).fit(cars)).rejects.toThrow(/is for classes/);
  await expect(tree("mpg ~ weight", { pruneBy: "misclassification" }).fit(cars)).rejects.toThrow(/is for classes/);
  await expect(tree("y ~ x").fit({ x: [1, 2], y: [0, 1e200] })).rejects.toThrow(/too large/);
});

test.each([tree, forest])("an offset is refused, and not ignored (%#)", async (factory) => {
  const learner = factory("mpg ~ weight + offset(year)");
  for (const run of [() => learner.fit(cars), () => tuned(learner).fit(cars), () => crossValidate(learner, cars)]) {
    await expect(run()).rejects.toThrow(/cannot use an offset/);
  }
});
