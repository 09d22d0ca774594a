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
  ["tallies, or for many classes by lists and histograms", 1, false],
  ["carried lists", 3, true],
  ["histograms and sorts", 0, true],
])("by %s, each split gains as much as the best of an exhaustive search", async (_name, mtry, hasManyRanks) => {
  const kinds = fc.tuple(fc.constantFrom(0, 2, 4), fc.constantFrom("gini", "entropy"));
  const isBest = fc.asyncProperty(fc.nat(), kinds, async (seed, [classCount, criterion]) => {
    const stream = random(seed);
    const holed = (value) => (stream.below(8) === 0 ? Number.NaN : value);
    const rows = range(70).map(() => ({
      cells: [holed(stream.uniform()), holed(stream.below(14)), stream.below(4) - 1],
      weight: 0.5 + stream.uniform(),
      y: classCount ? stream.below(classCount) : stream.uniform(),
    }));
    const frameRows = [...rows, ...(hasManyRanks ? range(1100).map((row) => ({ cells: [row, row, 0] })) : [])];
    const values = [Float64Array, Float64Array, Int32Array].map((Kind, at) =>
      Kind.from(frameRows, (row) => row.cells[at]),
    );
    const limits = { minSplit: 2, minLeaf: 1, maxDepth: 4, minGain: 0, mostLevelsToEnumerate: 8, mostLevelsToTrust: 8 };
    const rules = { ...limits, classCount, criterion, mtry, placesMissing: true };
    const grower = new Grower(
      values,
      await rankColumns({ rowCount: frameRows.length, values }, createContext()),
      rules,
      70,
    );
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

test("tallies grow the same trees as sorted lists", async () => {
  const sizes = { distinct: fc.constantFrom(2, 16, 70, 1023), mtry: fc.integer({ min: 1, max: 6 }) };
  const limits = { minLeaf: fc.constantFrom(1, 2, 7), classCount: fc.constantFrom(0, 2) };
  const cases = fc.record({ seed: fc.nat(), missing: fc.constantFrom(0, 0.2), ...sizes, ...limits });
  const isSame = fc.asyncProperty(cases, async ({ seed, missing, distinct, ...settings }) => {
    const stream = random(seed);
    const cell = (row) => (row < distinct ? row : stream.uniform() < missing ? Number.NaN : stream.below(distinct));
    const values = range(12).map(() => Float64Array.from(stream.shuffle(range(1200).map(cell))));
    const counts = range(1200).map(() => 1 + stream.below(3));
    const responses = range(1200).map(() => stream.below(settings.classCount || 9));
    const rules = { ...settings, criterion: "gini", placesMissing: true, minSplit: 2, maxDepth: 12, minGain: 0 };
    const grow = async (columns) => {
      const grower = new Grower(values, columns, rules, 1200);
      grower.sample.rows.set(range(1200));
      grower.sample.counts.set(counts);
      grower.sample.weights.set(counts.map((count, row) => count * (1 + (row % 3) / 7)));
      grower.sample.responses.set(responses);
      const draws = random(seed);
      const drawFeatures = () => Int32Array.from(draws.shuffle(range(12)).slice(0, rules.mtry));
      await grower.grow(
        1200,
        { admit: () => true, drawFeatures, settle: (_node, found) => found % 2 },
        createContext(),
      );
      const { splits, values: numbers } = grower.builder.finish();
      return { isTallied: grower.arranger.tallies.rowBytes > 0, tree: `${splits} ${numbers}` };
    };
    const columns = await rankColumns({ rowCount: 1200, values }, createContext());
    const tallied = await grow(columns);
    const listed = await grow(columns.map((column) => ({ ...column, rankCount: 1025 })));
    expect([tallied.isTallied, listed.isTallied]).toEqual([true, false]);
    expect(tallied.tree).toBe(listed.tree);
  });
  await fc.assert(isSame, { seed: 1, numRuns: 60 });
});
