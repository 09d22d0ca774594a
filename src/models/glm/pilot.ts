import { levelTotals } from "../../formula/index.ts";
import { dotProduct, solveCholesky } from "../../math/index.ts";
import { type Passes, type Sample, subsample, sweepSums, totalWeight } from "../regression/index.ts";
import { baselineOf } from "./baseline.ts";
import { distributions } from "./distributions.ts";
import { type Maximum, TOLERANCE } from "./newton.ts";
import { type Likelihood, likelihoodJob } from "./row-terms.ts";

const LEAST_PILOT_ROWS = 1000;
const LEAST_PILOT_ROWS_PER_COEFFICIENT = 30;
const LEAST_PILOT_ROWS_PER_LEVEL = 5;
const PILOT_SHARE = 8;
/** Neighbouring rows are read much faster than scattered ones. */
const PILOT_RUN = 128;
/** A cheap step that leaves more than this share of the gain is worth less than one of Newton's. */
const SLOWEST_RATE = 0.2;

/** Such a level would be aliased or separated, which is costly to find out by fitting. */
function hasRareLevel({ frame, rows, factors }: Sample): boolean {
  return factors.some(({ feature, coordinates }) => {
    const counts = levelTotals(frame.values[feature] as Int32Array, coordinates.length, rows);
    return counts.some((count) => count < LEAST_PILOT_ROWS_PER_LEVEL);
  });
}

/** An eighth of the rows, if a fit to them would be a good start. */
export function pilotProblem(likelihood: Likelihood): Likelihood | undefined {
  const { sample, outputs, family, link } = likelihood;
  const count = Math.floor(sample.rows.length / (PILOT_SHARE * PILOT_RUN)) * PILOT_RUN;
  const isLarge =
    count >= Math.max(LEAST_PILOT_ROWS, LEAST_PILOT_ROWS_PER_COEFFICIENT * outputs * sample.shifts.length);
  if (!isLarge || link !== distributions[family].links[0] || distributions[family].hasDispersion) return undefined;
  const entries = new Int32Array(count);
  for (let index = 0; index < count; index++)
    entries[index] = index * PILOT_SHARE - (index % PILOT_RUN) * (PILOT_SHARE - 1);
  const smaller = { ...likelihood, sample: subsample(sample, entries) };
  return hasRareLevel(smaller.sample) || !baselineOf(smaller).eta.every(Number.isFinite) ? undefined : smaller;
}

/**
 * Steps from a pilot's maximum towards that of all the rows with the pilot's information, so that a pass needs only the
 * gradient. The first pass also finds the columns' means.
 */
export function* approach(
  likelihood: Likelihood,
  pilot: Likelihood,
  { coefficients: start, last: { factor } }: Maximum,
): Passes<{ coefficients: Float64Array; centres: Float64Array }> {
  const share = totalWeight(pilot.sample) / totalWeight(likelihood.sample);
  const cheap = { ...likelihood, skipsHessian: true };
  let coefficients = start;
  let sums = yield* sweepSums(likelihoodJob, { ...cheap, coefficients, withTotals: true });
  const totals = sums.gradient.subarray(start.length);
  const centres = likelihood.sample.shifts.map((shift, j) => shift + totals[j] / totals[0]).slice(1);
  for (let earlier = Number.NaN; ; ) {
    const step = solveCholesky(factor, sums.gradient.subarray(0, start.length)).map((move) => move * share);
    const decrement = dotProduct(step, sums.gradient);
    const rate = decrement / earlier;
    if (rate > SLOWEST_RATE || !(decrement > 0)) return { coefficients, centres };
    const next = coefficients.map((coefficient, j) => coefficient + step[j]);
    // The rate tends to rise from step to step, hence the margin.
    if (3 * rate * decrement <= TOLERANCE * sums.deviance) return { coefficients: next, centres };
    const there = yield* sweepSums(likelihoodJob, { ...cheap, coefficients: next });
    if (!(there.deviance < sums.deviance)) return { coefficients, centres };
    [coefficients, sums, earlier] = [next, there, decrement];
  }
}
