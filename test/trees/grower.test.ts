import fc from "fast-check";
import { expect, test } from "vitest";
import { createContext } from "../../src/execution/index.ts";
import { random } from "../../src/index.ts";
import { Arena } from "../../src/models/tree/grow/arena.ts";
import { Grower, rankColumns } from "../../src/models/tree/index.ts";
import { range } from "./tables.ts";

test("the sort is stable for every size and spread of keys", () => {
  const arena = new Arena(3000, 1);
  const order = arena.integers();
  const sizes = fc.oneof(fc.integer({ min: 1, max: 120 }), fc.integer({ min: 1, max: 2990 }));
  const sorts = fc.property(fc.nat(), sizes, fc.nat(32), fc.nat(9), (seed, size, bits, start) => {
    const stream = random(seed);
    const positions = range(size).map((index) => start + index);
    for (const at of positions) arena.keys[at] = (stream.uniform() - 0.5) * 2 ** bits;
    arena.sort(order, start, start + size);
    positions.sort((first, second) => arena.keys[first] - arena.keys[second]);
    expect(order.subarray(start, start + size).join()).toBe(positions.join());
  });
  fc.assert(sorts, { seed: 1, numRuns: 300 });
});

test("ranks order any doubles, with 0 for missing and one rank for both zeros", async () => {
  const near = fc.integer({ min: -50, max: 50 }).map((step) => Math.sign(step) * (1.7e9 + step * 2 ** -22));
  const cell = fc.oneof(fc.double({ noDefaultInfinity: true }), near, fc.constantFrom(0, -0, Number.NaN));
  const ranks = fc.asyncProperty(fc.array(cell, { minLength: 1, maxLength: 300, size: "max" }), async (cells) => {
    const [column] = await rankColumns({ rowCount: cells.length, values: [Float64Array.from(cells)] }, createContext());
    const distinct = [...new Set(cells.filter((value) => !Number.isNaN(value)))].sort((a, b) => a - b);
    expect([...column.ranks]).toEqual(cells.map((value) => distinct.indexOf(value) + 1));
    expect(column.hasMissing).toBe(cells.includes(Number.NaN));
  });
  await fc.assert(ranks, { seed: 1, numRuns: 60 });
});

function impurity(rows, { classCount, criterion }) {
  const weight = rows.reduce((sum, row) => sum + row.weight, 0);
  const total = (term) => rows.reduce((sum, row) => sum + row.weight * term(row), 0);
  if (classCount === 0) {
    const mean = total((row) => row.y) / weight;
    return total((row) => (row.y - mean) ** 2);
  }
  const shares = range(classCount).map((label) => total((row) => +(row.y === label)) / weight);
  return total((row) => (criterion === "gini" ? 1 - shares[row.y] : -Math.log(shares[row.y])));
}

/** Every threshold with missing values on either side, and every division of the levels and the missing. */
function bestGain(rows, rules) {
  const tests = range(16).map((set) => (row) => set & (1 << (row.cells[2] + 1)));
  for (const feature of [0, 1]) {
    for (const threshold of new Set(rows.map((row) => row.cells[feature]))) {
      tests.push(
        (row) => row.cells[feature] <= threshold,
        (row) => !(row.cells[feature] >= threshold),
      );
    }
  }
  const gains = tests.map((goesFirst) => {
    const sides = [rows.filter(goesFirst), rows.filter((row) => !goesFirst(row))];
    return impurity(rows, rules) - impurity(sides[0], rules) - impurity(sides[1], rules);
  });
  return Math.max(...gains);
}

test.each([
  ["carried lists", 3],
  ["histograms and sorts", 0],
])("by %s, each split gains as much as the best of an exhaustive search", async (_name, mtry) => {
  const kinds = fc.tuple(fc.constantFrom(0, 2, 4), fc.constantFrom("gini", "entropy"));
  const isBest = fc.asyncProperty(fc.nat(), kinds, async (seed, [classCount, criterion]) => {
    const stream = random(seed);
    const holed = (value) => (stream.below(8) === 0 ? Number.NaN : value);
    const rows = range(70).map(() => ({
      cells: [holed(stream.uniform()), holed(stream.below(14)), stream.below(4) - 1],
      weight: 0.5 + stream.uniform(),
      y: classCount ? stream.below(classCount) : stream.uniform(),
    }));
    const values = [Float64Array, Float64Array, Int32Array].map((Kind, at) => Kind.from(rows, (row) => row.cells[at]));
    const limits = { minSplit: 2, minLeaf: 1, maxDepth: 4, minGain: 0, mostLevelsToEnumerate: 8, mostLevelsToTrust: 8 };
    const rules = { ...limits, classCount, criterion, mtry, placesMissing: true };
    const grower = new Grower(values, await rankColumns({ rowCount: 70, values }, createContext()), rules, 70);
    grower.sample.rows.set(range(70));
    grower.sample.counts.fill(1);
    grower.sample.weights.set(rows.map((row) => row.weight));
    grower.sample.responses.set(rows.map((row) => row.y));
    const settle = ({ sample, start, end }, found) => {
      const members = Array.from(sample.rows.subarray(start, end), (row) => rows[row]);
      expect(grower.criterion.gain).toBeCloseTo(bestGain(members, rules), 8);
      return found % 2;
    };
    await grower.grow(70, { admit: () => true, drawFeatures: () => Int32Array.of(0, 1, 2), settle }, createContext());
    expect(grower.builder.nodeCount).toBeGreaterThan(3);
  });
  await fc.assert(isBest, { seed: 1, numRuns: 24 });
});
