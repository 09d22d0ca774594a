import { betaTails } from "./beta.ts";
import { gammaTails, type Tails } from "./gamma.ts";
import { tTwoSided } from "./tails.ts";

/** The x in (0, most] where the rising `excess` reaches zero, by bisection: of the exponent first, then of the digits. */
function rootOf(excess: (x: number) => number, most: number): number {
  let low = Number.MIN_VALUE;
  let high = most;
  for (;;) {
    const middle = high > 4 * low ? Math.sqrt(low) * Math.sqrt(high) : low + (high - low) / 2;
    if (middle <= low || middle >= high) return high;
    const value = excess(middle);
    if (Number.isNaN(value)) return NaN;
    if (value < 0) low = middle;
    else high = middle;
  }
}

/** Inverts a distribution on (0, end) through whichever tail is the smaller. */
function invert(tailsAt: (x: number) => Tails, p: number, end: number): number {
  if (p === 0 || p === 1) return p === 0 ? 0 : end;
  if (!(p > 0 && p < 1)) return NaN;
  return rootOf((x) => (p <= 0.5 ? tailsAt(x).lower - p : 1 - p - tailsAt(x).upper), Math.min(end, 1e150));
}

/** The t with P(T ≤ t) = p. Infinite degrees of freedom give the normal's. */
export function tQuantile(p: number, degrees: number): number {
  if (!(p >= 0 && p <= 1 && degrees > 0)) return NaN;
  if (p === 0.5) return 0;
  const outside = 2 * Math.min(p, 1 - p);
  return Math.sign(p - 0.5) * (outside === 0 ? Infinity : rootOf((t) => outside - tTwoSided(t, degrees), 1e150));
}

/** The x with P(X ≤ x) = p for a chi-squared X. */
export function chiSquaredQuantile(p: number, degrees: number): number {
  return invert((x) => gammaTails(x / 2, degrees / 2), p, Infinity);
}

/** The f with P(F ≤ f) = p. */
export function fQuantile(p: number, numeratorDegrees: number, denominatorDegrees: number): number {
  const [a, b] = [numeratorDegrees / 2, denominatorDegrees / 2];
  return invert((f) => betaTails(f * a, b, a, b), p, Infinity);
}

/** The x with P(X ≤ x) = p for a beta X. */
export function betaQuantile(p: number, a: number, b: number): number {
  return invert((x) => betaTails(x, 1 - x, a, b), p, 1);
}

/** Clopper and Pearson's exact interval for the chance of success. */
export function binomialInterval(successes: number, trials: number, level: number): { lower: number; upper: number } {
  const tail = (1 - level) / 2;
  return {
    lower: successes <= 0 ? 0 : betaQuantile(tail, successes, trials - successes + 1),
    upper: successes >= trials ? 1 : betaQuantile(1 - tail, successes + 1, trials - successes),
  };
}
