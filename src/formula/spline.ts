import { allocate } from "../common/index.ts";
import { quantile } from "../math/index.ts";

/** The arguments of `ns`. `knots` are the inner ones, or how many to place at quantiles. */
export interface SplineRequest {
  readonly kind: "spline";
  readonly knots: number | readonly number[];
  readonly boundary?: readonly number[];
  readonly hasIntercept: boolean;
}

/** A natural cubic spline basis as plain polynomial pieces. */
export interface Spline {
  readonly kind: "spline";
  /** Distinct and rising, the boundary ones included. Piece k covers the values with k knots at or below them. */
  readonly knots: readonly number[];
  /** For each feature, piece after piece: the coefficients of 1, t, t² and t³, where t = x − knots[max(0, k − 1)]. */
  readonly coefficients: readonly Float64Array[];
}

export const SPLINE_ORDER = 4;

/** The cubic B-splines from `sequence[interval]` to the next knot, as polynomials in x − that knot (Cox and de Boor). */
function bSplinePieces(sequence: readonly number[], interval: number): number[][] {
  const origin = sequence[interval];
  let pieces = sequence.map((_, index) => [Number(index === interval), 0, 0, 0]);
  // piece × (x − from) / (to − from), and nothing where the knots coincide
  const ramp = (piece: number[], from: number, to: number): number[] =>
    piece.map((value, power) => (from === to ? 0 : (value * (origin - from) + (piece[power - 1] ?? 0)) / (to - from)));
  for (let degree = 1; degree < SPLINE_ORDER; degree++) {
    const lower = pieces;
    pieces = lower.slice(0, sequence.length - degree - 1).map((piece, index) => {
      const falling = ramp(lower[index + 1], sequence[index + degree + 1], sequence[index + 1]);
      return ramp(piece, sequence[index], sequence[index + degree]).map((value, power) => value + falling[power]);
    });
  }
  return pieces;
}

/** Applies to `vectors` the Householder reflection that zeroes `constraint` below position `pivot`. */
function reflect(constraint: readonly number[], pivot: number, vectors: readonly number[][]): void {
  const normal = constraint.map((value, index) => (index < pivot ? 0 : value));
  const length = Math.hypot(...normal) * (normal[pivot] < 0 ? -1 : 1);
  for (const index of normal.keys()) normal[index] /= length;
  normal[pivot] += 1;
  for (const vector of vectors) {
    const along = normal.reduce((sum, value, index) => sum + value * vector[index], 0) / normal[pivot];
    for (const index of normal.keys()) vector[index] -= along * normal[index];
  }
}

/** The B-splines, rotated so that all but two have no curvature at the boundary knots. Those two are dropped. */
export function naturalSpline(inner: readonly number[], lower: number, upper: number, hasIntercept: boolean): Spline {
  const sequence = [lower, lower, lower, lower, ...inner, upper, upper, upper, upper];
  const knots = [...new Set(sequence)];
  const cubics = knots.slice(0, -1).map((knot) => bSplinePieces(sequence, sequence.lastIndexOf(knot)));
  const [first, last, step] = [cubics[0], cubics[cubics.length - 1], upper - knots[knots.length - 2]];
  const before = first.map(([value, slope]) => [value, slope, 0, 0]);
  const after = last.map(([a, b, c, d]) => [
    a + step * (b + step * (c + step * d)),
    b + step * (2 * c + 3 * d * step),
    0,
    0,
  ]);
  const kept = (values: number[]): number[] => values.slice(hasIntercept ? 0 : 1);
  // One vector across the B-splines for each coefficient of each piece.
  const vectors = [before, ...cubics, after].flatMap((piece) =>
    [0, 1, 2, 3].map((power) => kept(piece.map((polynomial) => polynomial[power]))),
  );
  // Only the last three bend there. Rounding error in the others would decide the sign of a reflection.
  const upperCurvature = kept(last.map(([, , c, d], index) => (index < last.length - 3 ? 0 : c + 3 * d * step)));
  reflect(kept(first.map(([, , c]) => c)), 0, [upperCurvature, ...vectors]);
  reflect(upperCurvature, 1, vectors);
  const coefficients = vectors[0].map((_, feature) => Float64Array.from(vectors, (vector) => vector[feature]));
  return { kind: "spline", knots, coefficients: coefficients.slice(2) };
}

/** Knots at evenly spaced quantiles. As in R, those on a boundary move an eighth of the way to the next knot. */
export function quantileKnots(sorted: Float64Array, count: number, lower: number, upper: number): number[] {
  const inside = sorted.filter((value) => value >= lower && value <= upper);
  const knots = Array.from({ length: count }, (_, index) => quantile(inside, (index + 1) / (count + 1)));
  const afterLower = knots.find((knot) => knot > lower) ?? upper;
  const moved = knots.map((knot) => (knot === lower ? lower + (afterLower - lower) / 8 : knot));
  const beforeUpper = moved.findLast((knot) => knot < upper) ?? lower;
  return moved.map((knot) => (knot === upper ? upper - (upper - beforeUpper) / 8 : knot));
}

export function splineColumns({ knots, coefficients }: Spline, values: Float64Array): Float64Array[] {
  const columns = coefficients.map(() => allocate<Float64Array>(Float64Array, values.length));
  for (let row = 0; row < values.length; row++) {
    let piece = 0;
    while (piece < knots.length && knots[piece] <= values[row]) piece++;
    const t = values[row] - knots[Math.max(0, piece - 1)];
    const at = piece * SPLINE_ORDER;
    for (let feature = 0; feature < columns.length; feature++) {
      const cubic = coefficients[feature];
      columns[feature][row] = cubic[at] + t * (cubic[at + 1] + t * (cubic[at + 2] + t * cubic[at + 3]));
    }
  }
  return columns;
}
