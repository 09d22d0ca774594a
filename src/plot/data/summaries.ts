import { quantile, variance } from "../../math/index.ts";
import type { Point } from "../drawing/marks.ts";

/** Tukey's box. The whiskers reach the farthest values within 1.5 box lengths. */
export interface Box {
  readonly quartiles: readonly [number, number, number];
  readonly whiskers: readonly [number, number];
  readonly outliers: readonly number[];
}

const GRID = 512;
const KERNEL_REACH = 4;
const OUTLIER_PLACES = 400;

/** Of many outliers, those that would be drawn in the same place count once. */
function distinctToTheEye(sorted: Float64Array, span: number): number[] {
  const kept: number[] = [];
  const step = sorted.length > OUTLIER_PLACES / 4 ? span / OUTLIER_PLACES : 0;
  for (const value of sorted) if (!(value - kept[kept.length - 1] < step)) kept.push(value);
  return kept;
}

export function boxOf(sorted: Float64Array): Box {
  const [first, median, third] = [0.25, 0.5, 0.75].map((share) => quantile(sorted, share));
  const start = sorted.findIndex((value) => value >= first - 1.5 * (third - first));
  const end = sorted.findLastIndex((value) => value <= third + 1.5 * (third - first));
  const span = sorted[sorted.length - 1] - sorted[0];
  const outliers = [sorted.subarray(0, start), sorted.subarray(end + 1)].flatMap((tail) =>
    distinctToTheEye(tail, span),
  );
  return { quartiles: [first, median, third], whiskers: [sorted[start], sorted[end]], outliers };
}

/** Silverman's rule of thumb (1986, equation 3.31), which is R's default. */
export function bandwidthOf(sorted: Float64Array): number {
  const deviation = Math.sqrt(variance(sorted));
  const spread = Math.min(deviation, (quantile(sorted, 0.75) - quantile(sorted, 0.25)) / 1.34) || deviation;
  return 0.9 * spread * sorted.length ** -0.2;
}

/** A Gaussian kernel density, out to three bandwidths past the data. Empty when all values are equal. */
export function densityOf(sorted: Float64Array, asked?: number): Point[] {
  const [low, high] = [sorted[0], sorted[sorted.length - 1]];
  // A kernel narrower than the grid would fall between its points.
  const bandwidth = Math.max(asked ?? bandwidthOf(sorted), (high - low) / GRID);
  if (!(bandwidth > 0) || (asked === undefined && low === high)) return [];
  const [start, step] = [low - 3 * bandwidth, (high - low + 6 * bandwidth) / (GRID - 1)];
  const masses = new Float64Array(GRID + 1);
  for (let index = 0; index < sorted.length; index++) {
    const place = (sorted[index] - start) / step;
    const below = Math.floor(place);
    masses[below] += 1 - (place - below);
    masses[below + 1] += place - below;
  }
  const reach = Math.ceil((KERNEL_REACH * bandwidth) / step);
  const kernel = Float64Array.from({ length: reach + 1 }, (_, lag) => Math.exp(-0.5 * ((lag * step) / bandwidth) ** 2));
  return Array.from({ length: GRID }, (_, point): Point => {
    let sum = 0;
    for (let other = Math.max(0, point - reach); other <= Math.min(GRID, point + reach); other++) {
      sum += masses[other] * kernel[Math.abs(other - point)];
    }
    return [start + point * step, sum / (sorted.length * bandwidth * Math.sqrt(2 * Math.PI))];
  });
}
