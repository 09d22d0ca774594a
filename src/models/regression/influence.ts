import { BLOCK_ROWS, BLOCK_STRIDE, borrowWorkspace, type Matrix } from "../../math/index.ts";
import { coordinateBlocks, type ShiftedRows } from "./sample.ts";

/** For each training row, in order. NaN marks what is undefined for a row that is fitted exactly. */
export interface Influence {
  /** Each row's position in the table. Incomplete rows are absent. */
  readonly rows: Int32Array;
  /** On the scale of the formula's response. */
  readonly fitted: Float64Array;
  /** The response less the fitted value. */
  readonly residuals: Float64Array;
  /** Pearson residuals over their standard errors. */
  readonly standardizedResiduals: Float64Array;
  readonly leverage: Float64Array;
  readonly cooksDistance: Float64Array;
}

/** A row with more leverage than this determines a coefficient by itself. */
export const FULL_LEVERAGE = 1 - 1e-10;

/** For each row x of coordinates, ‖xᵀ·root‖²: the variance of its η, if `root` is that of the covariance. */
export function squaredLengths(shifted: ShiftedRows, root: Matrix): Float64Array {
  const lengths = new Float64Array(shifted.rows.length);
  const fill = coordinateBlocks(shifted);
  const product = root.rows * BLOCK_STRIDE;
  const sums = product + root.columns * BLOCK_STRIDE;
  const right = sums + BLOCK_STRIDE;
  borrowWorkspace(right + root.values.length, (workspace) => {
    const { values, addProduct, multiplyEach, axpy } = workspace;
    values.set(root.values, right);
    for (let start = 0; start < lengths.length; start += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, lengths.length - start);
      fill(start, count, values, BLOCK_STRIDE, workspace);
      values.fill(0, product, right);
      addProduct(0, BLOCK_STRIDE, right, 1, root.rows, product, BLOCK_STRIDE, count, root.rows, root.columns);
      for (let column = product; column < sums; column += BLOCK_STRIDE) {
        multiplyEach(column, column, column, count);
        axpy(1, column, sums, count);
      }
      lengths.set(values.subarray(sums, sums + count), start);
    }
  });
  return lengths;
}

/** The diagonal of the hat matrix, for a basis that is orthonormal under `weights`. */
export function leverages(shifted: ShiftedRows, basis: Matrix, weights?: Float64Array): Float64Array {
  const leverage = squaredLengths(shifted, basis);
  if (weights) for (let entry = 0; entry < leverage.length; entry++) leverage[entry] *= weights[entry];
  return leverage;
}

/** `pearson` holds the residuals over their standard deviations, the dispersion included. */
export function influenceOf(
  parts: Omit<Influence, "standardizedResiduals" | "cooksDistance">,
  pearson: Float64Array,
  rank: number,
): Influence {
  const { leverage } = parts;
  const standardized = pearson.map((residual, row) =>
    leverage[row] > FULL_LEVERAGE ? Number.NaN : residual / Math.sqrt(1 - leverage[row]),
  );
  const cooksDistance = standardized.map(
    (residual, row) => (residual ** 2 * leverage[row]) / (rank * (1 - leverage[row])),
  );
  return { ...parts, rows: parts.rows.slice(), standardizedResiduals: standardized, cooksDistance };
}

export function scaleMatrix(matrix: Matrix, factor: number): Matrix {
  return { ...matrix, values: matrix.values.map((entry) => entry * factor) };
}
