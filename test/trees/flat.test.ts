import fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import { descend, sideAt } from "../../src/models/tree/flat/route.ts";
import {
  addLeaves,
  addShapleyValues,
  DetourWalker,
  flatTreesSchema,
  leafCredit,
  TreeBuilder,
  thresholdBetween,
} from "../../src/models/tree/index.ts";

const LEVELS = 5;
const layoutOf = (levels) => ({
  features: [...Array(4).fill({ kind: "numeric" }), { kind: "categorical", levels: Array(levels).fill("") }],
});
const layout = layoutOf(LEVELS);

function randomCase(seed, { sides = 2, rowCount = 40 } = {}) {
  const draws = fc.sample(fc.noBias(fc.nat(2 ** 20)), { seed, numRuns: 1000 + 5 * rowCount });
  const below = (count) => draws.pop() % count;
  const builder = new TreeBuilder();
  for (let tree = 0; tree < 3; tree++) {
    const leaves = [builder.addTree()];
    for (let count = below(14); count > 0; count--) {
      const [node] = leaves.splice(below(leaves.length), 1);
      const feature = below(5);
      const entries = [0, 1, 3, 4].map((level) => 2 * level + below(2));
      const first =
        feature === 4
          ? builder.splitByLevels(node, feature, entries, below(sides))
          : builder.splitAtThreshold(node, feature, below(8), below(sides));
      for (const child of [first, first + 1]) builder.setNode(child, below(100) / 7, 1 + below(20));
      leaves.push(first, first + 1);
    }
  }
  const numbers = () => Float64Array.from({ length: rowCount }, () => (below(9) === 0 ? Number.NaN : below(8)));
  const codes = Int32Array.from({ length: rowCount }, () => below(LEVELS + 2) - 2);
  const frame = { layout, rowCount, values: [numbers(), numbers(), numbers(), numbers(), codes] };
  return { trees: builder.finish(), frame, rows: Int32Array.from({ length: rowCount }, (_, row) => row) };
}

const forSeeds = (check, numRuns = 40) => fc.assert(fc.property(fc.nat(), check), { seed: 1, numRuns });

test("routes numbers, levels and missing values", () => {
  const builder = new TreeBuilder();
  const first = builder.splitAtThreshold(builder.addTree(), 0, 2, 1);
  builder.setNode(first, 10, 1);
  const next = builder.splitByLevels(first + 1, 1, [2 * 0 + 1, 2 * 70000 + 0], 1);
  builder.setNode(next, 20, 1);
  builder.setNode(next + 1, 30, 1);
  const values = [Float64Array.of(1, 2, 3, Number.NaN, 3, 3), Int32Array.of(0, 0, 70000, 70000, 5, -1)];
  const sums = new Float64Array(6);
  addLeaves(builder.finish(), { rowCount: 6, values }, Int32Array.of(0, 1, 2, 3, 4, 5), sums);
  expect([...sums]).toEqual([10, 30, 20, 20, 30, 30]);
});

test("a batch gives what each row gives alone", () => {
  forSeeds((seed) => {
    const { trees, frame, rows } = randomCase(seed, { rowCount: 200 });
    // Few levels get a bit each, and many are looked up in a list.
    frame.layout = layoutOf(seed % 2 ? LEVELS : 100);
    const together = new Float64Array(2 * rows.length);
    addLeaves(trees, frame, rows, together, { outputs: 2 });
    const alone = new Float64Array(2 * rows.length);
    for (const row of rows) addLeaves(trees, frame, Int32Array.of(row), alone.subarray(2 * row), { outputs: 2 });
    expect(together).toEqual(alone);
  });
});

test("a detour ends where the row does with the next row's features", () => {
  forSeeds((seed) => {
    const { trees, frame, rows } = randomCase(seed, { rowCount: 150 });
    frame.layout = layoutOf(seed % 2 ? LEVELS : 100);
    // A block of numbers alone, with none missing, takes steps of its own.
    if (seed % 3 === 0) frame.values = frame.values.map((column) => Float64Array.from(column, (cell) => cell || 0));
    if (seed % 3 === 0) trees.splits = trees.splits.map((split) => (split === -1 ? split : split & ~4));
    const walker = new DetourWalker([trees], frame, 149);
    for (const [tree, root] of trees.roots.entries()) {
      walker.load(rows);
      const leaves = walker.survey(trees, tree, 149).slice(0, 149);
      for (const features of [[], [0], [4], [1, 3], [0, 1, 2, 3, 4]]) {
        const ends = leaves.slice();
        for (const [index, end] of walker.detour(trees, tree, 149, features).entries())
          ends[walker.places[index]] = end;
        const values = frame.values.map((column, feature) => column.subarray(+features.includes(feature)));
        expect(ends.join()).toBe(
          rows
            .subarray(0, 149)
            .map((row) => descend(trees, root, values, row))
            .join(),
        );
      }
    }
  });
});

test("thresholds separate neighbouring and huge doubles", () => {
  const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
  const separates = (a, b) => a >= b || (a < thresholdBetween(a, b) && thresholdBetween(a, b) <= b);
  fc.assert(fc.property(finite, finite, separates), { seed: 1, numRuns: 1000 });
  expect(separates(1, 1 + Number.EPSILON) && separates(1.7e308, 1.79e308) && separates(0, 5e-324)).toBe(true);
});

function expectation(trees, node, frame, row, given) {
  if (trees.splits[node] === -1) return trees.values[node];
  const first = trees.children[node];
  const below = (side) => expectation(trees, first + side, frame, row, given);
  if (given & (1 << (trees.splits[node] >> 3))) {
    const side = sideAt(trees, node, frame.values, row);
    return side === 2 ? trees.values[node] : below(side);
  }
  const [left, right] = trees.weights.subarray(first);
  return (left * below(0) + right * below(1)) / (left + right);
}

test("TreeSHAP equals Shapley values summed over every subset", () => {
  const factorial = [1, 1, 2, 6, 24, 120];
  forSeeds((seed) => {
    const { trees, frame, rows } = randomCase(seed, { sides: 3, rowCount: 6 });
    const into = { baseline: new Float64Array(1), values: new Float64Array(5 * rows.length) };
    addShapleyValues(trees, frame, rows, leafCredit(trees), into);
    for (const row of rows) {
      const worth = (given) =>
        [...trees.roots].reduce((sum, root) => sum + expectation(trees, root, frame, row, given), 0);
      expect(into.baseline[0]).toBeCloseTo(worth(0), 10);
      for (let feature = 0; feature < 5; feature++) {
        let shapley = 0;
        for (let given = 0; given < 32; given++) {
          if (given & (1 << feature)) continue;
          const size = given.toString(2).replaceAll("0", "").length;
          shapley += ((worth(given | (1 << feature)) - worth(given)) * factorial[size] * factorial[4 - size]) / 120;
        }
        expect(into.values[row * 5 + feature]).toBeCloseTo(shapley, 10);
      }
    }
  });
});

test("contributions add up along a path of 150 features", () => {
  const builder = new TreeBuilder();
  let node = builder.addTree();
  for (let feature = 0; feature < 150; feature++) {
    node = builder.splitAtThreshold(node, feature, 0.5, 0) + 1;
    builder.setNode(node - 1, feature % 7, 1);
    builder.setNode(node, 100, 150 - feature);
  }
  const trees = builder.finish();
  const frame = { rowCount: 1, values: Array(150).fill(Float64Array.of(1)) };
  const into = { baseline: new Float64Array(1), values: new Float64Array(150) };
  addShapleyValues(trees, frame, Int32Array.of(0), leafCredit(trees), into);
  expect(into.values.reduce((sum, value) => sum + value, into.baseline[0])).toBeCloseTo(100, 9);
});

test("stored trees are refused unless every walk ends at a leaf", () => {
  const schema = flatTreesSchema(layout);
  const field = fc.constantFrom("roots", "splits", "children", "values", "levelLists");
  const damaged = fc.property(
    fc.nat(20),
    field,
    fc.nat(),
    fc.integer({ min: -3, max: 60 }),
    (seed, name, at, value) => {
      const { trees, frame } = randomCase(seed, { rowCount: 1 });
      expect(v.is(schema, trees)).toBe(true);
      trees[name][at % trees[name].length] = value;
      if (!v.is(schema, trees)) return;
      for (const root of trees.roots) expect(trees.splits[descend(trees, root, frame.values, 0)]).toBe(-1);
    },
  );
  fc.assert(damaged, { seed: 1, numRuns: 300 });
  expect(v.is(schema, { roots: [0] })).toBe(false);
});
