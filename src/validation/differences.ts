import { mean, tQuantile, tTwoSided, variance } from "../math/index.ts";
import type { HeldOutRows } from "../resampling/index.ts";
import type { Scoring } from "./engine/score.ts";

/** One learner's score less another's, on the same folds. */
export interface Difference {
  readonly estimate: number;
  readonly se: number;
  readonly lower: number;
  readonly upper: number;
  /** Two-sided, for no difference. */
  readonly p: number;
}

/**
 * The corrected resampled t test (Nadeau and Bengio, 2003). Folds share training rows, so their scores are correlated,
 * and the variance of their mean is s² (1/J + held-out rows / training rows), which repeats cannot drive to zero.
 */
export function pairedDifference(
  { scores, replicates }: Scoring,
  [first, second]: readonly [number, number],
  { rows, trainSizes }: HeldOutRows,
  level: number,
): Difference {
  const differences = replicates[first].map((value, index) => value - replicates[second][index]);
  const count = differences.length;
  const overlap = trainSizes.length === 1 ? 0 : rows.length / count / mean(trainSizes);
  const estimate = scores[first].mean - scores[second].mean;
  const se = Math.sqrt(variance(differences) * (1 / count + overlap));
  if (Number.isNaN(se + estimate)) return { estimate, se, lower: Number.NaN, upper: Number.NaN, p: Number.NaN };
  const margin = se * tQuantile((1 + level) / 2, count - 1);
  const p = se === 0 ? Number(estimate === 0) : tTwoSided(estimate / se, count - 1);
  return { estimate, se, lower: estimate - margin, upper: estimate + margin, p };
}
