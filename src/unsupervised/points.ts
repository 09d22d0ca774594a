import { allocate, counted, FoldwiseError, formatCount } from "../common/index.ts";
import { checkCells } from "../formula/index.ts";
import type { Scaling } from "../steps/index.ts";

/** Rows as points, one after another. */
export interface Points {
  readonly count: number;
  readonly width: number;
  readonly values: Float64Array;
}

export type PlannedPoints = Omit<Points, "values"> & Partial<Points>;

const BLOCK_ROWS = 128;

export function pointsOf(columns: readonly Float64Array[], rows: Int32Array, scaling: Scaling): Points {
  const width = columns.length;
  checkCells("The points", rows.length, width);
  const values = allocate<Float64Array>(Float64Array, rows.length * width);
  writePoints(columns, rows, scaling, values);
  return { count: rows.length, width, values };
}

export function writePoints(
  columns: readonly Float64Array[],
  rows: Int32Array,
  { centers, scales }: Scaling,
  values: Float64Array,
): void {
  const width = columns.length;
  for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
    const end = Math.min(rows.length, start + BLOCK_ROWS);
    for (let axis = 0; axis < width; axis++) {
      const [column, center, scale] = [columns[axis], centers[axis], scales[axis]];
      for (let index = start; index < end; index++)
        values[index * width + axis] = (column[rows[index]] - center) / scale;
    }
  }
}

export function pointAt({ width, values }: Points, point: number): Float64Array {
  return values.subarray(point * width, (point + 1) * width);
}

export function pickPoints(points: Points, picked: ArrayLike<number>): Points {
  const values = new Float64Array(picked.length * points.width);
  for (let index = 0; index < picked.length; index++) values.set(pointAt(points, picked[index]), index * points.width);
  return { count: picked.length, width: points.width, values };
}

/** Adds in the order of the kernel's `squaredGap`, so that a near tie goes the same way in a fit and a prediction. */
export function squaredDistance(first: Points, firstPoint: number, second: Points, secondPoint: number): number {
  const { width, values: left } = first;
  const right = second.values;
  let [at, other] = [firstPoint * width, secondPoint * width];
  let [sum0, sum1, sum2, sum3] = [0, 0, 0, 0];
  const end = at + width;
  for (; at + 4 <= end; at += 4, other += 4) {
    sum0 += (left[at] - right[other]) ** 2;
    sum1 += (left[at + 1] - right[other + 1]) ** 2;
    sum2 += (left[at + 2] - right[other + 2]) ** 2;
    sum3 += (left[at + 3] - right[other + 3]) ** 2;
  }
  let sum = sum0 + sum2 + (sum1 + sum3);
  for (; at < end; at++, other++) sum += (left[at] - right[other]) ** 2;
  return sum;
}

/** The first of the centres that lie nearest to a point. */
export function nearestCenter(points: Points, point: number, centers: Points): number {
  let [best, least] = [0, Infinity];
  for (let center = 0; center < centers.count; center++) {
    const distance = squaredDistance(points, point, centers, center);
    if (distance < least) [best, least] = [center, distance];
  }
  return best;
}

/** Numbers the clusters from 0 in the order of their first points, in place. Returns the old number of each. */
export function renumber(clusters: Int32Array): number[] {
  const numbers = new Map<number, number>();
  for (let point = 0; point < clusters.length; point++) {
    if (!numbers.has(clusters[point])) numbers.set(clusters[point], numbers.size);
    clusters[point] = numbers.get(clusters[point]) as number;
  }
  return [...numbers.keys()];
}

/** How many distinct points there are, counting no further than `enough`. */
export function countDistinct(points: Points, enough: number): number {
  const seen = new Set<string>();
  for (let point = 0; point < points.count && seen.size < enough; point++) seen.add(pointAt(points, point).join());
  return seen.size;
}

export function needDistinct(points: Points, k: number): void {
  const distinct = countDistinct(points, k);
  if (distinct >= k) return;
  const found = counted(distinct, "distinct row");
  throw new FoldwiseError("too-little-data", `${found} cannot form ${formatCount(k)} clusters. Lower k.`);
}
