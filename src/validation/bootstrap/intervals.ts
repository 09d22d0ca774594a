import { mean, normalCdf, normalQuantile, variance } from "../../math/index.ts";
import type { Interval } from "../../metrics/index.ts";

/** What the resamples say about one number. */
export interface BootstrapEstimate {
  /** On the table itself. */
  readonly estimate: number;
  /** The mean of the replicates less the estimate. */
  readonly bias: number;
  readonly se: number;
  /** Corrected for bias. */
  readonly normal: Interval;
  readonly basic: Interval;
  readonly percentile: Interval;
  /** Bias-corrected and accelerated: the one to report. NaN when all replicates lie to one side of the estimate. */
  readonly bca: Interval;
  /** The value in each resample, NaN where there was none. */
  readonly replicates: Float64Array;
  /** How many resamples gave no value. The figures come from the others. */
  readonly missing: number;
  /** Every resample gave the same value, so the intervals have no width. */
  readonly isDegenerate: boolean;
}

/** Values this close, relative to their size, differ only by the order in which sums were taken. */
const ROUNDING = 16 * Number.EPSILON;

/** Interpolates between order statistics on the normal scale (Davison and Hinkley, 1997, equation 5.8). */
function replicateQuantile(sorted: Float64Array, p: number): number {
  const slots = sorted.length + 1;
  const rank = Math.floor(slots * p);
  if (Number.isNaN(rank)) return NaN;
  if (rank < 1 || rank >= sorted.length) return sorted[rank < 1 ? 0 : sorted.length - 1];
  const [below, above] = [normalQuantile(rank / slots), normalQuantile((rank + 1) / slots)];
  return sorted[rank - 1] + ((normalQuantile(p) - below) / (above - below)) * (sorted[rank] - sorted[rank - 1]);
}

/** The normal score of the estimate among the replicates. Ties count half, so that negating a statistic mirrors it. */
function medianBias(sorted: Float64Array, estimate: number): number {
  const tolerance = ROUNDING * Math.abs(estimate);
  let below = 0;
  for (const value of sorted) below += Math.abs(value - estimate) <= tolerance ? 0.5 : Number(value < estimate);
  return below > 0 && below < sorted.length ? normalQuantile(below / sorted.length) : NaN;
}

export function summarize(
  estimate: number,
  replicates: Float64Array,
  acceleration: number,
  level: number,
): BootstrapEstimate {
  const sorted = Number.isFinite(estimate) ? replicates.filter(Number.isFinite).sort() : new Float64Array(0);
  const isDegenerate = sorted.length > 1 && sorted[sorted.length - 1] - sorted[0] <= ROUNDING * Math.abs(estimate);
  const bias = mean(sorted) - estimate;
  const se = isDegenerate ? 0 : Math.sqrt(variance(sorted));
  const shift = medianBias(sorted, estimate);
  const interval = (endAt: (p: number) => number): Interval =>
    sorted.length < 2
      ? { lower: NaN, upper: NaN, level }
      : { lower: endAt((1 - level) / 2), upper: endAt((1 + level) / 2), level };
  const adjusted = (p: number): number => {
    const score = shift + normalQuantile(p);
    return normalCdf(shift + score / Math.max(0, 1 - acceleration * score));
  };
  return {
    estimate,
    bias,
    se,
    normal: interval((p) => estimate - bias + se * normalQuantile(p)),
    basic: interval((p) => 2 * estimate - replicateQuantile(sorted, 1 - p)),
    percentile: interval((p) => replicateQuantile(sorted, p)),
    bca: interval((p) => replicateQuantile(sorted, adjusted(p))),
    replicates,
    missing: replicates.length - sorted.length,
    isDegenerate,
  };
}
