import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { allRows, checkValue } from "../../src/common/index.ts";
import {
  bootstraps,
  folds,
  heldOutRows,
  holdout,
  kFold,
  leaveOneOut,
  nestedPlan,
  outOfBag,
  resampleAt,
  resampleCount,
  resamplingSchema,
  resolvePlan,
  rollingOrigin,
  structureOf,
} from "../../src/resampling/index.ts";
import { readTable, table } from "../../src/table/index.ts";
import r from "../fixtures/resampling/r.json" with { type: "json" };

const cars = (await readTable("data/auto.csv")).take(allRows(103));
const counting = (count) => table({ x: [...Array(count).keys()] });

function resolve(plan, data, { classes, rows = allRows(data.rowCount), seed = 1 } = {}) {
  const response = classes && { column: data.stored(classes), isClasses: true };
  const resamples = resolvePlan(plan, { table: data, rows, seed, response });
  const list = Array.from({ length: resampleCount(resamples) }, (_, index) => resampleAt(resamples, index));
  expect([...heldOutRows(resamples).rows]).toEqual(list.flatMap(({ heldOut }) => [...heldOut]));
  return list.map(({ train, heldOut }) => ({ train: [...train], heldOut: [...heldOut] }));
}
const heldOutOf = (...given) => resolve(...given).map(({ heldOut }) => heldOut);
const spread = (counts) => Math.max(...counts) - Math.min(...counts);

describe("against R", () => {
  it("deals unstratified folds as sample(rep_len(1:k, n))", () => {
    const expected = r.folds.flatMap((foldOf) =>
      [0, 1, 2, 3, 4].map((fold) => [...foldOf.keys()].filter((row) => foldOf[row] === fold)),
    );
    expect(heldOutOf(kFold(5, { repeats: 2 }), cars, { seed: 3 })).toEqual(expected);
    expect(heldOutOf(kFold(5, { repeats: 2, seed: 3 }), cars, { seed: 99 })).toEqual(expected);
  });

  it("draws holdouts and bootstrap samples as sample()", () => {
    expect(resolve(holdout(), cars, { seed: 10 })[0].train).toEqual(r.split);
    expect(resolve(bootstraps(2), cars, { seed: 4 }).map(({ train }) => train)).toEqual(r.bootstraps);
  });

  it("deals caret's folds on request", () => {
    const dealt = (k, repeats) =>
      heldOutOf(kFold(k, { repeats, dealing: "caret", seed: 7 }), cars, { classes: "origin" });
    expect(dealt(5, 2)).toEqual(r.caretRepeated);
    expect(dealt(15, 1)).toEqual(r.caretRareClass);
    expect(() => resolve(kFold(5, { dealing: "caret" }), cars)).toThrow("there are no classes");
  });

  it("rolls as createTimeSlices", () => {
    const found = resolve(rollingOrigin({ initial: 8, window: 8, horizon: 3, step: 2 }), counting(20));
    expect(found).toEqual(r.slices.train.map((train, index) => ({ train, heldOut: r.slices.heldOut[index] })));
  });
});

describe("folds", () => {
  it("shuffles a sorted file, into sizes 4, 4 and 3", () => {
    const found = heldOutOf(kFold(3), counting(11));
    expect(found.map((rows) => rows.length)).toEqual([4, 4, 3]);
    expect(found.flat()).not.toEqual([...Array(11).keys()]);
  });

  it("holds out each row once, with sizes and classes as even as they can be", () => {
    const labels = fc.array(fc.constantFrom("a", "b", "c", "d"), { minLength: 7, maxLength: 60 });
    const property = fc.property(labels, fc.integer({ min: 2, max: 7 }), fc.nat(), (y, k, seed) => {
      const found = resolve(kFold(k), table({ y }), { classes: "y", seed });
      expect(found.flatMap(({ heldOut }) => heldOut).sort((a, b) => a - b)).toEqual([...y.keys()]);
      for (const { train, heldOut } of found)
        expect(train).toEqual([...y.keys()].filter((row) => !heldOut.includes(row)));
      expect(spread(found.map(({ heldOut }) => heldOut.length))).toBeLessThanOrEqual(1);
      for (const label of "abcd") {
        expect(
          spread(found.map(({ heldOut }) => heldOut.filter((row) => y[row] === label).length)),
        ).toBeLessThanOrEqual(1);
      }
    });
    fc.assert(property, { seed: 1 });
  });

  it("spreads the classes of whole groups, differently in each repeat", () => {
    const g = Array.from({ length: 120 }, (_, row) => row % 40);
    const data = table({ g, y: g.map((group) => (group < 10 ? "rare" : "common")) });
    const found = heldOutOf(kFold(5, { group: "g", repeats: 2 }), data, { classes: "y" });
    expect(found.map((rows) => [rows.length, rows.filter((row) => g[row] < 10).length])).toEqual(
      Array(10).fill([24, 6]),
    );
    expect(found.slice(0, 5)).not.toEqual(found.slice(5));
  });

  it("takes any fold numbers, or a column", () => {
    const data = table({ site: ["b", "a", "b", "c"] });
    expect(heldOutOf(folds([7, -1, 7, 20]), data)).toEqual([[1], [0, 2], [3]]);
    expect(heldOutOf(folds("site"), data)).toEqual([[1], [0, 2], [3]]);
    expect(heldOutOf(leaveOneOut({ group: "site" }), data)).toEqual([[1], [0, 2], [3]]);
  });

  it("holds one fold number a row for leave-one-out", () => {
    const data = counting(200_000);
    const { repeats, foldCount } = resolvePlan(leaveOneOut(), { table: data, rows: allRows(200_000), seed: 1 });
    expect([repeats.length, repeats[0].length, foldCount]).toEqual([1, 200_000, 200_000]);
  });
});

describe("groups and time", () => {
  const keys = fc.array(fc.nat(11), { minLength: 20, maxLength: 70 }).filter((values) => new Set(values).size >= 8);
  const plans = [kFold(3), kFold(3, { dealing: "caret" }), leaveOneOut(), holdout({ repeats: 2 }), bootstraps(4)];

  it("keeps the outer plan's groups together in every inner plan", () => {
    const property = fc.property(keys, fc.constantFrom(...plans, outOfBag()), fc.nat(), (g, plan, seed) => {
      const inner = nestedPlan(plan, structureOf(kFold(2, { group: "g" })));
      const data = table({ g, y: g.map((_, row) => row % 3 === 0) });
      for (const { train, heldOut } of resolve({ ...inner, k: 3 }, data, { classes: "y", seed })) {
        expect(Math.min(train.length, heldOut.length)).toBeGreaterThan(0);
        expect(heldOut.filter((row) => train.some((other) => g[other] === g[row]))).toEqual([]);
      }
    });
    fc.assert(property, { seed: 1 });
  });

  it("never trains on the present or the future, in any plan inside a rolling origin", () => {
    const property = fc.property(keys, fc.constantFrom(...plans, rollingOrigin(), outOfBag()), (t, plan) => {
      const inner = nestedPlan(plan, structureOf(rollingOrigin({ time: "t", gap: 0 })));
      for (const { train, heldOut } of resolve(inner, table({ t }))) {
        expect(Math.max(...train.map((row) => t[row]))).toBeLessThan(Math.min(...heldOut.map((row) => t[row])));
      }
    });
    fc.assert(property, { seed: 1 });
  });

  it("keeps the copies of a row together inside a bootstrap sample", () => {
    const rows = Int32Array.from(r.bootstraps[0]);
    for (const { train, heldOut } of plans.flatMap((plan) => resolve(plan, cars, { rows, classes: "origin" }))) {
      expect(heldOut.filter((row) => train.includes(row))).toEqual([]);
    }
  });

  // TimeSeriesSplit(3, gap=1).split(range(14))
  it("rolls by default as scikit-learn does", () => {
    const found = resolve(rollingOrigin({ folds: 3, gap: 1 }), counting(14));
    expect(found.map(({ train }) => train.length)).toEqual([4, 7, 10]);
    expect(found.map(({ heldOut }) => heldOut)).toEqual([
      [5, 6, 7],
      [8, 9, 10],
      [11, 12, 13],
    ]);
  });
});

describe("mistakes", () => {
  const data = table({ g: ["a", "a", "b", null], same: [1, 1, 1, 1] });
  it.each([
    [() => kFold(1), "The k of kFold must be a whole number of at least 2"],
    [() => kFold(5, { groups: "g" }), 'Did you mean "group"?'],
    [() => holdout({ train: 400 }), 'use "trainCount"'],
    [() => holdout({ time: "t", group: "g" }), 'takes "time" or "group", but not both'],
    [() => folds([0, 0.5]), "must be a whole number"],
    [() => resolve(kFold(5), data), "5 folds need at least 5 usable rows, but the data has 4"],
    [() => resolve(kFold(2, { group: "g" }), data), 'The group column "g" is empty in row 4'],
    [() => resolve(kFold(2, { group: "same" }), data), "at least 2 groups"],
    [() => resolve(folds([0, 1]), data), "2 fold numbers, but the table has 4 rows"],
    [() => resolve(folds("same"), data), "All rows are in one fold"],
    [() => resolve(rollingOrigin({ time: "g" }), data), "holds text"],
    [() => resolve(rollingOrigin({ initial: 4 }), data), "do not fit in 4 rows"],
    [() => resolve(bootstraps(10_000), counting(100_000)), "the limit is 250,000,000"],
    [() => checkValue("It", resamplingSchema(), 10), "must be a plan such as kFold(10)"],
    [() => checkValue("It", resamplingSchema(), { method: "kFold", k: 0 }), "The k of kFold"],
  ])("names the cause (%#)", (mistake, message) => {
    expect(mistake).toThrow(message);
  });

  it("takes a plan back from JSON", () => {
    for (const plan of [
      kFold(4, { group: "g" }),
      bootstraps(3),
      folds([1, 2]),
      outOfBag(),
      rollingOrigin({ gap: 1 }),
    ]) {
      expect(checkValue("It", resamplingSchema(), JSON.parse(JSON.stringify(plan)))).toEqual(plan);
    }
  });
});
