import fc from "fast-check";
import { expect, test } from "vitest";
import * as distributions from "../../src/math/distributions/index.ts";
import fromR from "../fixtures/distributions/r.json" with { type: "json" };

const { binomialInterval, chiSquaredUpper, fUpper, mean, quantile, tQuantile, tTwoSided, tUpper, variance } =
  distributions;

test.each(Object.entries(fromR))("%s has R's digits, far into the tails", (name, cases) => {
  const compute = { ...distributions }[name];
  for (const row of cases) {
    const expected = row.at(-1);
    const error = Math.abs(compute(...row.slice(0, -1)) - expected);
    expect(error, String(row)).toBeLessThanOrEqual(Math.abs(expected) * 1e-11 + 1e-300);
  }
});

test("tQuantile inverts tUpper", () => {
  const inverts = fc.property(fc.integer({ min: 1, max: 999 }), fc.integer({ min: 1, max: 1e6 }), (share, degrees) => {
    expect(tUpper(tQuantile(share / 1000, degrees), degrees)).toBeCloseTo(1 - share / 1000, 12);
  });
  fc.assert(inverts, { seed: 1 });
});

test("infinite and undefined arguments", () => {
  expect([tTwoSided(Infinity, 3), fUpper(Infinity, 1, 3), chiSquaredUpper(Infinity, 2)]).toEqual([0, 0, 0]);
  expect([tTwoSided(NaN, 3), fUpper(NaN, 1, 3), chiSquaredUpper(1, NaN), tQuantile(0.9, 0)]).toEqual(
    Array(4).fill(NaN),
  );
  expect([tQuantile(0, 3), tQuantile(1, 3)]).toEqual([-Infinity, Infinity]);
  expect(tQuantile(0.975, Infinity)).toBeCloseTo(1.959963984540054, 13);
});

test("binomialInterval is binom.test's", () => {
  const { lower, upper } = binomialInterval(149, 169, 0.95);
  expect(lower).toBeCloseTo(0.823158750038167, 13);
  expect(upper).toBeCloseTo(0.926193664163609, 13);
  expect([binomialInterval(0, 5, 0.95).lower, binomialInterval(5, 5, 0.95).upper]).toEqual([0, 1]);
});

test("summaries of a sample", () => {
  expect([0, 0.25, 0.5, 1].map((p) => quantile([1, 2, 4, 8], p))).toEqual([1, 1.75, 3, 8]);
  expect(variance([1e9 + 1, 1e9 + 2, 1e9 + 3])).toBe(1);
  expect(variance(Array(10).fill(0.1))).toBe(0);
  expect([mean([]), variance([1]), quantile([], 0.5)]).toEqual([NaN, NaN, NaN]);
});
