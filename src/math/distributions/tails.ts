import { betaTails } from "./beta.ts";
import { gammaTails } from "./gamma.ts";

/** P(Z > z) for a standard normal Z. */
export function normalUpper(z: number): number {
  const beyond = gammaTails((z * z) / 2, 0.5).upper / 2;
  return z > 0 ? beyond : 1 - beyond;
}

/** P(Z ≤ z) for a standard normal Z. */
export function normalCdf(z: number): number {
  return normalUpper(-z);
}

/** P(|T| > |t|) for Student's T. With infinite degrees of freedom it is the normal's. */
export function tTwoSided(t: number, degrees: number): number {
  return degrees === Infinity ? 2 * normalUpper(Math.abs(t)) : betaTails(degrees, t * t, degrees / 2, 0.5).lower;
}

/** P(T > t) for Student's T. */
export function tUpper(t: number, degrees: number): number {
  const beyond = tTwoSided(t, degrees) / 2;
  return t > 0 ? beyond : 1 - beyond;
}

/** P(F > f). */
export function fUpper(f: number, numeratorDegrees: number, denominatorDegrees: number): number {
  if (denominatorDegrees === Infinity) return chiSquaredUpper(f * numeratorDegrees, numeratorDegrees);
  return betaTails(f * numeratorDegrees, denominatorDegrees, numeratorDegrees / 2, denominatorDegrees / 2).upper;
}

/** P(X > x) for a chi-squared X. */
export function chiSquaredUpper(x: number, degrees: number): number {
  return gammaTails(x / 2, degrees / 2).upper;
}

/** P(X ≤ x) for a beta X. */
export function betaCdf(x: number, a: number, b: number): number {
  return betaTails(x, 1 - x, a, b).lower;
}

/** The chance of at least `successes` in `trials`. */
export function binomialUpper(successes: number, trials: number, chance: number): number {
  if (successes <= 0) return 1;
  return successes > trials ? 0 : betaCdf(chance, successes, trials - successes + 1);
}
