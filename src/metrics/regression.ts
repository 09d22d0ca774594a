import { meanOverRows, type Scored } from "./scored.ts";

export function meanSquaredError(scored: Scored): number {
  const { actual, predicted } = scored;
  return meanOverRows(scored, (row) => (actual[row] - predicted[row]) ** 2);
}

export function meanAbsoluteError(scored: Scored): number {
  const { actual, predicted } = scored;
  return meanOverRows(scored, (row) => Math.abs(actual[row] - predicted[row]));
}

/** A fraction, not a percentage. Undefined when a true value is zero. */
export function meanRelativeError(scored: Scored): number {
  const { actual, predicted } = scored;
  return meanOverRows(scored, (row) => (actual[row] === 0 ? NaN : Math.abs(1 - predicted[row] / actual[row])));
}

/** 1 − SSE / SST, which is negative for predictions worse than the mean. Undefined for a constant truth. */
export function rSquared(scored: Scored): number {
  const { actual } = scored;
  // Measured from the first value, a constant truth has a spread of exactly zero.
  const centre = meanOverRows(scored, (row) => actual[row] - actual[0]);
  const spread = meanOverRows(scored, (row) => (actual[row] - actual[0] - centre) ** 2);
  return spread > 0 ? 1 - meanSquaredError(scored) / spread : NaN;
}
