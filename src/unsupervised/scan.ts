import { borrowWorkspace, dotProduct } from "../math/index.ts";
import { type Points, pointAt } from "./points.ts";

/** Points about their mean, with their squared lengths. */
export interface Cloud extends Points {
  readonly squares: Float64Array;
}

/** Some points against all centres: |x − c|² is about `squares[point] + partial[at + index * stride + center]`. */
export interface ScannedBlock {
  readonly points: Int32Array;
  readonly partial: Float64Array;
  readonly at: number;
  readonly stride: number;
  /** With `roundingOf`, bounds the error of those distances. */
  readonly largestSquare: number;
}

const BLOCK_POINTS = 128;

export function squaredLengths({ count, width, values }: Points, squares: Float64Array): Float64Array {
  for (let point = 0, at = 0; point < count; point++) {
    let sum = 0;
    for (const end = at + width; at < end; at++) sum += values[at] * values[at];
    squares[point] = sum;
  }
  return squares;
}

/** The most that a scanned distance can be off, as a share of the two squared lengths. */
export function roundingOf(width: number): number {
  return 4 * (width + 2) * Number.EPSILON;
}

/** Distances from the given points to the centres as |x|² + |c|² − 2x·c, whose products the SIMD kernel forms. */
export function scan(
  { width, values }: Points,
  points: Int32Array,
  centers: Points,
  visit: (block: ScannedBlock) => void,
): void {
  // The kernel is fastest on an even length and on centres in fours. The padding is zero.
  const length = width + (width & 1);
  const stride = (centers.count + 3) & ~3;
  const block = stride * length;
  const at = block + BLOCK_POINTS * length;
  const lengths = Float64Array.from({ length: centers.count }, (_, center) =>
    dotProduct(pointAt(centers, center), pointAt(centers, center)),
  );
  const largestSquare = lengths.reduce((most, square) => Math.max(most, square));
  const start = at + BLOCK_POINTS * stride;
  borrowWorkspace(start + BLOCK_POINTS * stride, ({ values: partial, addDots }) => {
    partial.fill(0, 0, start + BLOCK_POINTS * stride);
    for (let center = 0; center < centers.count; center++) {
      for (let axis = 0; axis < width; axis++)
        partial[center * length + axis] = -2 * centers.values[center * width + axis];
    }
    for (let index = 0; index < Math.min(BLOCK_POINTS, points.length); index++)
      partial.set(lengths, start + index * stride);
    for (let first = 0; first < points.length; first += BLOCK_POINTS) {
      const some = points.subarray(first, first + BLOCK_POINTS);
      gatherPoints(values, width, some, partial, block, length);
      partial.copyWithin(at, start, start + some.length * stride);
      addDots(0, stride, block, some.length, length, length, at, stride, false);
      visit({ points: some, partial, at, stride, largestSquare });
    }
  });
}

/** `points` must rise. */
function gatherPoints(
  values: Float64Array,
  width: number,
  points: Int32Array,
  out: Float64Array,
  at: number,
  length: number,
): void {
  if (length === width && points[points.length - 1] - points[0] === points.length - 1) {
    out.set(values.subarray(points[0] * width, (points[0] + points.length) * width), at);
    return;
  }
  for (let index = 0; index < points.length; index++) {
    for (let from = points[index] * width, to = at + index * length, end = from + width; from < end; )
      out[to++] = values[from++];
  }
}
