import { expect, test } from "vitest";
import { linear } from "../../src/index.ts";
import { fixture, pluck } from "./support.ts";

/** The data have at most four decimals, so these are whole numbers. */
const UNIT = 10_000n;
const whole = (value) => BigInt(Math.round(value * Number(UNIT)));
const dot = (x, y) => x.reduce((sum, value, row) => sum + value * y[row], 0n);

/** Fraction-free Gauss-Jordan elimination (Bareiss): afterwards each row is its solution times the determinant. */
function eliminate(rows) {
  let previous = 1n;
  for (const k of rows.keys()) {
    const pivot = rows[k];
    for (const [i, row] of rows.entries()) {
      if (i !== k) rows[i] = row.map((value, j) => (value * pivot[k] - row[k] * pivot[j]) / previous);
    }
    previous = pivot[k];
  }
  return previous;
}

/** Each estimate and each variance as a numerator and a denominator. */
function exactFit({ y, ...predictors }) {
  const powers = Array.from({ length: 10 }, (_, index) => BigInt(index + 1));
  const slopes = predictors.x
    ? powers.map((power) => ({ values: predictors.x.map((x) => whole(x) ** power), unit: UNIT ** power }))
    : Object.values(predictors).map((values) => ({ values: values.map(whole), unit: UNIT }));
  const columns = [{ values: y.map(() => 1n), unit: 1n }, ...slopes];
  const response = y.map(whole);
  const size = columns.length;
  const rows = columns.map(({ values }, i) => [
    ...columns.map((other) => dot(values, other.values)),
    dot(values, response),
    ...columns.map((_, j) => BigInt(i === j)),
  ]);
  const determinant = eliminate(rows);
  const explained = columns.reduce((sum, { values }, j) => sum + rows[j][size] * dot(values, response), 0n);
  const squares = dot(response, response) * determinant - explained;
  return {
    estimates: columns.map(({ unit }, j) => [rows[j][size] * unit, determinant * UNIT]),
    variances: columns.map(({ unit }, j) => [
      squares * rows[j][size + 1 + j] * unit ** 2n,
      (determinant * UNIT) ** 2n * BigInt(y.length - size),
    ]),
  };
}

/** The correct digits of the worst of some values, each raised to `power`. */
function correctDigits(values, exact, power = 1n) {
  const errors = values.map((value, j) => {
    const [numerator, denominator] = exact[j];
    const ratio = (BigInt(value * 2 ** 200) ** power * denominator * 10n ** 20n) / (numerator * 2n ** (200n * power));
    return Math.abs(Number(ratio - 10n ** 20n)) / 1e20 / Number(power);
  });
  return -Math.log10(Math.max(...errors));
}

test.each(Object.entries(fixture("accuracy")))("%s has as many correct digits as in R", async (_name, inR) => {
  const { coefficients } = await linear(inR.formula).fit(inR.table);
  const { estimates, variances } = exactFit(inR.table);
  expect(correctDigits(inR.estimates, estimates)).toBeGreaterThan(5);
  expect(correctDigits(pluck(coefficients, "estimate"), estimates)).toBeGreaterThan(
    correctDigits(inR.estimates, estimates),
  );
  expect(correctDigits(pluck(coefficients, "se"), variances, 2n)).toBeGreaterThan(correctDigits(inR.se, variances, 2n));
});
