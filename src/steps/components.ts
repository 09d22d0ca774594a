import { checkCells } from "../formula/index.ts";
import {
  blocksOf,
  crossProduct,
  type Matrix,
  matrixColumn,
  multiply,
  svd,
  symmetricEigen,
  transpose,
  triangularFactor,
  type Workspace,
  zeroMatrix,
} from "../math/index.ts";
import type { Projection } from "./projection.ts";
import { type LearnedScaling, learnScaling, type Scaling } from "./scaling.ts";

/** How many components to keep: a count, or else enough for a share of the variance. */
export interface ComponentChoice {
  readonly count?: number;
  readonly variance: number;
  readonly scale: boolean;
}

export interface Components extends Projection {
  /** The standard deviation of each kept component, falling. */
  readonly deviations: Float64Array;
  /** The sum of the variances of all components, kept or not. */
  readonly totalVariance: number;
}

/** The sums of squares along the principal axes, falling, and the first `count` of those axes as columns. */
interface Axes {
  readonly squares: Float64Array;
  first(count: number): Matrix;
}

/** Cross-products square the condition number, so an eigenvalue below this share of the first has too few digits. */
const LEAST_TRUSTED_SHARE = 1e-7;
/** A smaller share of the first is rounding error, even from the SVD. */
const LEAST_REAL_SHARE = 1e-26;

function leadingColumns({ rows, values }: Matrix, count: number): Matrix {
  return { rows, columns: count, values: values.slice(0, rows * count) };
}

function wholeMatrix(rowCount: number, width: number, fill: Fill): Matrix {
  checkCells("The matrix for principal components", rowCount, width);
  const matrix = zeroMatrix(rowCount, width);
  fill(0, rowCount, matrix.values, rowCount);
  return matrix;
}

type Fill = (start: number, count: number, out: Float64Array, stride: number, workspace?: Workspace) => void;

/** The scaled values of `rows`. A block of rows that follow each other is copied whole. */
function scaledBlocks(columns: readonly Float64Array[], rows: Int32Array, { centers, scales }: Scaling): Fill {
  return (start, count, out, stride, workspace) => {
    const first = rows[start];
    let run = 1;
    while (run < count && rows[start + run] === first + run) run++;
    for (let j = 0; j < columns.length; j++) {
      const [values, center, factor] = [columns[j], centers[j], 1 / scales[j]];
      if (workspace && run === count) {
        out.set(values.subarray(first, first + count), j * stride);
        workspace.standardize(j * stride, center, factor, count);
      } else {
        for (let i = 0; i < count; i++) out[j * stride + i] = (values[rows[start + i]] - center) * factor;
      }
    }
  };
}

/** XᵀX of the scaled values of `rows`. */
export function scaledProduct(columns: readonly Float64Array[], rows: Int32Array, scaling: Scaling): Matrix {
  return crossProduct(rows.length, columns.length, scaledBlocks(columns, rows, scaling));
}

function axesByEigen(rowCount: number, width: number, fill: Fill, product?: Matrix): Axes {
  if (width < rowCount) {
    const { values, vectors } = symmetricEigen(product ?? crossProduct(rowCount, width, fill));
    return { squares: values, first: (count) => leadingColumns(vectors, count) };
  }
  // With XXᵀ = U D² Uᵀ, the axes are XᵀU / D. Centring leaves at most rowCount − 1 of them.
  const flipped = transpose(wholeMatrix(rowCount, width, fill));
  const { values, vectors } = symmetricEigen(crossProduct(width, rowCount, blocksOf(flipped)));
  const first = (count: number): Matrix => {
    const scaled = leadingColumns(vectors, count);
    for (let at = 0; at < scaled.values.length; at++) scaled.values[at] /= Math.sqrt(values[Math.floor(at / rowCount)]);
    return multiply(flipped, scaled);
  };
  return { squares: values.subarray(0, rowCount - 1), first };
}

function axesBySvd(rowCount: number, width: number, fill: Fill): Axes {
  const { values, v } = svd(
    width < rowCount ? triangularFactor(rowCount, width, fill) : wholeMatrix(rowCount, width, fill),
  );
  const squares = values.subarray(0, rowCount - 1).map((value) => value * value);
  return {
    squares: squares.filter((value) => value > LEAST_REAL_SHARE * squares[0]),
    first: (count) => leadingColumns(v, count),
  };
}

function countToKeep(squares: Float64Array, total: number, { count, variance }: ComponentChoice): number {
  if (count !== undefined || variance === 1) return Math.min(count ?? Infinity, squares.length);
  let keep = 0;
  for (let sum = 0; keep < squares.length && sum < variance * total; keep++) sum += squares[keep];
  return keep;
}

/** An axis has no direction of its own, so its largest loading is made positive. Near ties go to the first. */
function orient(axis: Float64Array): void {
  let largest = 0;
  for (let index = 0; index < axis.length; index++) {
    if (Math.abs(axis[index]) > Math.abs(largest) * (1 + 1e-8)) largest = axis[index];
  }
  if (largest < 0) for (let index = 0; index < axis.length; index++) axis[index] = -axis[index];
}

/**
 * The principal components of `rows`, which must be complete. Directions without any variance are never kept.
 * A caller with threads may bring the scaling and the `scaledProduct`.
 */
export function learnComponents(
  columns: readonly Float64Array[],
  rows: Int32Array,
  choice: ComponentChoice,
  scaling: LearnedScaling = learnScaling(columns, rows, choice.scale),
  product?: Matrix,
): Components {
  const degrees = rows.length - 1;
  const { centers, scales, squares: total } = scaling;
  const none = new Float64Array(0);
  if (!(total > 0)) return { centers, scales, loadings: none, deviations: none, totalVariance: 0 };
  const fill = scaledBlocks(columns, rows, scaling);
  let axes = axesByEigen(rows.length, columns.length, fill, product);
  const least = axes.squares[countToKeep(axes.squares, total, choice) - 1];
  if (!(least > LEAST_TRUSTED_SHARE * axes.squares[0])) axes = axesBySvd(rows.length, columns.length, fill);
  const count = countToKeep(axes.squares, total, choice);
  const loadings = axes.first(count);
  for (let component = 0; component < count; component++) orient(matrixColumn(loadings, component));
  const deviations = axes.squares.subarray(0, count).map((squares) => Math.sqrt(squares / degrees));
  return { centers, scales, loadings: loadings.values, deviations, totalVariance: total / degrees };
}
