import { selectQuantile, variance } from "../../math/index.ts";
import { extent } from "../drawing/axis.ts";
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

/** Reorders the values, as the functions below do too. */
export function boxOf(values: Float64Array): Box {
  const [first, median, third] = [0.25, 0.5, 0.75].map((share) => selectQuantile(values, share));
  const [lowFence, highFence] = [first - 1.5 * (third - first), third + 1.5 * (third - first)];
  const beyond: number[] = [];
  let [low, high] = [Infinity, -Infinity];
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (value < lowFence || value > highFence) beyond.push(value);
    else {
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  const [least, most] = extent(beyond, [low, high]);
  const outliers = distinctToTheEye(Float64Array.from(beyond).sort(), most - least);
  return { quartiles: [first, median, third], whiskers: [low, high], outliers };
}

/** Silverman's rule of thumb (1986, equation 3.31), which is R's default. */
export function bandwidthOf(values: Float64Array): number {
  const deviation = Math.sqrt(variance(values));
  const spread = Math.min(deviation, (selectQuantile(values, 0.75) - selectQuantile(values, 0.25)) / 1.34) || deviation;
  return 0.9 * spread * values.length ** -0.2;
}

/** A Gaussian kernel density, out to three bandwidths past the data. Empty when all values are equal. */
export function densityOf(values: Float64Array, asked?: number): Point[] {
  const [low, high] = extent(values);
  // A kernel narrower than the grid would fall between its points.
  const bandwidth = Math.max(asked ?? bandwidthOf(values), (high - low) / GRID);
  if (!(bandwidth > 0) || (asked === undefined && low === high)) return [];
  const [start, step] = [low - 3 * bandwidth, (high - low + 6 * bandwidth) / (GRID - 1)];
  const masses = new Float64Array(GRID + 1);
  for (let index = 0; index < values.length; index++) {
    const place = (values[index] - start) / step;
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
    return [start + point * step, sum / (values.length * bandwidth * Math.sqrt(2 * Math.PI))];
  });
}
