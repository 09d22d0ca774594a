import { gather } from "../../common/index.ts";
import type { Design, Layout } from "../../formula/index.ts";
import {
  identityMatrix,
  invertUpper,
  type Matrix,
  matrixColumn,
  pivotedQr,
  type Qr,
  zeroMatrix,
} from "../../math/index.ts";
import { factorByCrossProducts, factorByReflections, squaresOf, worstInflation } from "./factor.ts";
import type { Passes } from "./passes.ts";
import { roughMean, type Sample, spreadEntries } from "./sample.ts";

/** All that least squares needs to know of a sample, in a size that does not depend on its rows. */
export interface Reduction {
  /** The R of the weighted [coordinates, response − responseShift] = QR. */
  readonly factor: Matrix;
  readonly shifts: Float64Array;
  readonly responseShift: number;
}

/** The least-squares fit on some of a model's columns. */
export interface Projection {
  /** The coordinates that are not aliased with earlier ones. 0 stands for the intercept. */
  readonly kept: Int32Array;
  /** Orthonormal combinations of the coordinates. The first k span the first k of `kept`. */
  readonly basis: Matrix;
  /** The response along each of them. */
  readonly effects: Float64Array;
  readonly residualSquares: number;
  readonly qr: Qr;
}

export interface Decomposition extends Reduction, Projection {
  /** The coordinates themselves are fit to compute with: none is aliased, or nearly so. */
  readonly isWellConditioned: boolean;
}

/** Cross-products then keep eleven digits. */
const MOST_INFLATION = 1e5;
/** R's tolerance, which allows for columns that were rounded when they were saved. */
const LEAST_SHARE_OF_STORED = 1e-7;
/** Powers and products are computed in full precision, so far less of one is still information. */
const LEAST_SHARE_OF_COMPUTED = 1e-11;
const ROUNDING = 8 * Number.EPSILON;
const MOST_INHERITED_ROUNDING = 1e-4;

/** A coordinate's length once its mean is taken off. */
export function centredLength({ rows, values }: Matrix, coordinate: number): number {
  let sum = 0;
  for (let i = 1; i <= coordinate; i++) sum += values[coordinate * rows + i] ** 2;
  return Math.sqrt(sum);
}

/** The weighted mean of each column of the design. */
export function columnMeans({ factor, shifts }: Reduction): Float64Array {
  return shifts.slice(1).map((shift, column) => shift + factor.values[(column + 1) * factor.rows] / factor.values[0]);
}

function isStored(design: Design, { features }: Layout, column: number): boolean {
  const used = design.columns[column].features;
  return used.length === 1 && features[used[0]].sources.includes(features[used[0]].name.replaceAll("`", ""));
}

/**
 * How much of each coordinate the earlier ones must leave for it to count. It is measured against the spread, so that
 * units and offsets do not matter, but it must exceed the rounding of values far from zero, here or earlier on.
 */
function leastRemainders({ factor, shifts }: Reduction, design: Design, layout: Layout): Float64Array {
  const least = new Float64Array(factor.rows);
  let inherited = 0;
  for (let j = 1; j < shifts.length; j++) {
    const spread = centredLength(factor, j);
    const rounding = ROUNDING * Math.abs(factor.values[j * factor.rows] + shifts[j] * factor.values[0]);
    const share = isStored(design, layout, j - 1) ? LEAST_SHARE_OF_STORED : LEAST_SHARE_OF_COMPUTED;
    least[j] = Math.max(rounding, Math.max(share, inherited) * spread);
    if (rounding < MOST_INHERITED_ROUNDING * spread) inherited = Math.max(inherited, rounding / spread);
  }
  return least;
}

/** The factor with its shifts undone, so that its columns stand for the design's own and the response. */
export function unshiftedFactor({ factor, shifts, responseShift }: Reduction): Matrix {
  const values = factor.values.slice();
  for (let j = 1; j < factor.rows; j++) values[j * factor.rows] += (shifts[j] ?? responseShift) * values[0];
  return { ...factor, values };
}

/** Fits the intercept, if the model has one, and the columns of the design that `uses` accepts. */
export function project(
  reduction: Reduction,
  design: Design,
  layout: Layout,
  uses: (column: number) => boolean = () => true,
): Projection {
  const { shifts } = reduction;
  const response = shifts.length;
  const least = leastRemainders(reduction, design, layout);
  if (!layout.intercept) least[0] = Infinity;
  for (let column = 0; column < design.width; column++) if (!uses(column)) least[column + 1] = Infinity;
  const qr = pivotedQr(layout.intercept ? reduction.factor : unshiftedFactor(reduction), (j) => least[j]);
  const place = qr.order.indexOf(response);
  const rank = Math.min(qr.rank, place);
  const kept = qr.order.slice(0, rank);
  const inverse = invertUpper(qr.r, rank).values;
  const basis = zeroMatrix(response, rank);
  for (let k = 0; k < rank; k++) {
    for (let i = 0; i <= k; i++) {
      basis.values[k * response + kept[i]] = inverse[k * rank + i];
      if (!layout.intercept) basis.values[k * response] += shifts[kept[i]] * inverse[k * rank + i];
    }
  }
  const projected = matrixColumn(qr.r, place);
  return { kept, basis, effects: projected.slice(0, rank), residualSquares: (projected[rank] ?? 0) ** 2, qr };
}

/** Reduces a sample by cross-products where those are accurate enough, and otherwise by reflections. */
export function* decompose(
  sample: Sample,
  { byReflections = false, judgesResponse = true, responseName = "the response" } = {},
): Passes<Decomposition> {
  const { design, frame, shifts } = sample;
  const few = gather(sample.response, spreadEntries(sample.rows.length));
  const responseShift = roughMean(few, 0, few.length, responseName);
  const squares = squaresOf(sample, responseShift);
  const isSound = (factor: Matrix): boolean =>
    worstInflation(factor, shifts.length + (judgesResponse ? 1 : 0)) < MOST_INFLATION;
  const quick = byReflections ? undefined : yield* factorByCrossProducts(squares);
  const isQuick = quick !== undefined && isSound(quick);
  const factor = isQuick ? quick : yield* factorByReflections(squares);
  const reduction = { factor, shifts, responseShift };
  const projection = project(reduction, design, frame.layout);
  return { ...reduction, ...projection, isWellConditioned: isQuick && projection.kept.length === shifts.length };
}

/** What an iteration or a downdate computes in. */
export interface WorkingCoordinates {
  /** Left out where the coordinates themselves serve, which is much faster. */
  readonly basis?: Matrix;
  /** The Cholesky factor of their weighted cross-products. */
  readonly root: Matrix;
}

export function workingCoordinates({ isWellConditioned, basis, factor }: Decomposition): WorkingCoordinates {
  if (!isWellConditioned) return { basis, root: identityMatrix(basis.columns) };
  const root = zeroMatrix(basis.rows, basis.rows);
  for (let j = 0; j < root.rows; j++) root.values.set(matrixColumn(factor, j).subarray(0, j + 1), j * root.rows);
  return { root };
}
