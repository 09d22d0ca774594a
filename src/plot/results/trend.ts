import { extent } from "../drawing/axis.ts";
import type { Point } from "../drawing/marks.ts";

const BINS = 60;
const BANDWIDTH = 5;
const FEWEST_ROWS = 4;

/** Means of x and y under a Gaussian window that slides along x. Rows are binned first, so it takes one pass. */
export function trend(xs: Float64Array, ys: Float64Array): Point[] {
  const [low, high] = extent(xs);
  const [counts, xSums, ySums] = [0, 1, 2].map(() => new Float64Array(BINS + 1));
  for (let row = 0; row < xs.length; row++) {
    if (!Number.isFinite(xs[row] + ys[row])) continue;
    const bin = Math.round((BINS * (xs[row] - low)) / (high - low || 1));
    counts[bin]++;
    xSums[bin] += xs[row];
    ySums[bin] += ys[row];
  }
  return [...counts.keys()].flatMap((centre): Point[] => {
    const near = (sums: Float64Array): number =>
      sums.reduce((total, sum, bin) => total + sum * Math.exp(-0.5 * ((bin - centre) / BANDWIDTH) ** 2), 0);
    const weight = near(counts);
    return weight < FEWEST_ROWS ? [] : [[near(xSums) / weight, near(ySums) / weight]];
  });
}
