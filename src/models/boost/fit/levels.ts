import { ORDER, type Workspace } from "./workspace.ts";

/** A level's mean is shrunk to its node's as if by this many average rows before levels are sorted. */
const SHRINKAGE_ROWS = 10;
/** The best split of pure noise gains 2 / π degrees of freedom for each level on average. This is a little more. */
const LEVEL_FREEDOM = 0.75;
/** About what the best of a numeric feature's thresholds gains by chance, in degrees of freedom. */
const THRESHOLD_FREEDOM = 4;

/** The bins that have rows, by their shrunken mean gradient. The best split is a cut in this order (Fisher, 1958). */
function sortedBins(sums: Float64Array): number[] {
  const bins: number[] = [];
  let gradient = 0;
  let hessian = 0;
  let count = 0;
  for (let at = 0; at < sums.length; at += 3) {
    if (sums[at + 2] > 0) bins.push(at / 3);
    gradient += sums[at];
    hessian += sums[at + 1];
    count += sums[at + 2];
  }
  const prior = 1 + (SHRINKAGE_ROWS * hessian) / count;
  const mean = gradient / (1 + hessian);
  const key = (at: number): number => (sums[at] - mean * sums[at + 1]) / (sums[at + 1] + prior);
  return bins.sort((first, second) => key(3 * first) - key(3 * second));
}

/**
 * Offers the splits of a categorical feature to the search under way, and returns the number of sorted bins on the
 * first side of the last one kept, or 0. What sorting the levels gains by chance is held against the feature, or one
 * with many levels would always win.
 */
export function searchLevels(workspace: Workspace, feature: number, histogram: number): number {
  const { start, binCount } = workspace.plan.features[feature];
  const sums = workspace.unpack(histogram + start, binCount);
  const bins = sortedBins(sums);
  const freedom = Math.max(0, LEVEL_FREEDOM * (bins.length - 1) - THRESHOLD_FREEDOM);
  const handicap = freedom * workspace.orders[ORDER.chanceGain];
  let gradient = 0;
  let hessian = 0;
  let count = 0;
  let kept = 0;
  for (let index = 0; index + 1 < bins.length; index++) {
    gradient += sums[3 * bins[index]];
    hessian += sums[3 * bins[index] + 1];
    count += sums[3 * bins[index] + 2];
    if (workspace.kernel.offerSplit(feature, gradient, hessian, count, 0, handicap)) kept = index + 1;
  }
  return kept;
}

/**
 * Writes the side of each bin, given how many sorted bins go first, and returns the split's list of levels. Levels that
 * the node never met go with its missing values, or without any, to `largerSide`.
 */
export function assignLevels(sums: Float64Array, cut: number, largerSide: number, sides: Uint8Array): number[] {
  const bins = sortedBins(sums);
  const missingAt = bins.indexOf(0);
  sides.fill(missingAt < 0 ? largerSide : +(missingAt >= cut));
  for (const [index, bin] of bins.entries()) sides[bin] = +(index >= cut);
  const entries = bins.filter((bin) => bin > 0).map((bin) => 2 * (bin - 1) + sides[bin]);
  return entries.sort((first, second) => first - second);
}
