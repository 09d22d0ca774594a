import { type Matrix, mirrorUpper, zeroMatrix } from "./matrix.ts";
import { borrowWorkspace, type Workspace } from "./workspace.ts";

/**
 * Writes rows `start` to `start + count` of a tall matrix, column by column: `out[column * stride + i]`.
 * `out` begins at position 0 of `workspace`, whose routines may finish the block.
 */
export type FillBlock = (start: number, count: number, out: Float64Array, stride: number, workspace: Workspace) => void;

/** A block of 30 columns then fits the first-level cache. */
export const BLOCK_ROWS = 128;
/** Not a power of two, which would map every column to the same cache lines. */
export const BLOCK_STRIDE = BLOCK_ROWS + 8;

/** Feeds the blocks to `merge`, which builds a square matrix at position `square`. */
function reduceBlocks(
  rowCount: number,
  width: number,
  fill: FillBlock,
  merge: (workspace: Workspace, square: number, count: number) => void,
): Matrix {
  const square = width * BLOCK_STRIDE;
  const end = square + width * width;
  return borrowWorkspace(end, (workspace) => {
    workspace.values.fill(0, square, end);
    for (let start = 0; start < rowCount; start += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, rowCount - start);
      fill(start, count, workspace.values, BLOCK_STRIDE, workspace);
      merge(workspace, square, count);
    }
    return { rows: width, columns: width, values: workspace.values.slice(square, end) };
  });
}

/** XᵀX of a matrix that is never held whole. */
export function crossProduct(rowCount: number, width: number, fill: FillBlock): Matrix {
  return mirrorUpper(
    reduceBlocks(rowCount, width, fill, (workspace, square, count) =>
      workspace.addDots(0, width, 0, width, count, BLOCK_STRIDE, square, width, true),
    ),
  );
}

/** The R of X = QR, by Householder reflections: slower than `crossProduct`, but it does not square the condition number. */
export function triangularFactor(rowCount: number, width: number, fill: FillBlock): Matrix {
  return reduceBlocks(rowCount, width, fill, (workspace, square, count) =>
    workspace.absorbRows(square, width, 0, BLOCK_STRIDE, count),
  );
}

/** The blocks of a matrix that is held whole. */
export function blocksOf({ rows, columns, values }: Matrix): FillBlock {
  return (start, count, out, stride) => {
    for (let j = 0; j < columns; j++) out.set(values.subarray(j * rows + start, j * rows + start + count), j * stride);
  };
}

const PANEL_COLUMNS = 128;

/** AB. Only B and a block of A's rows are in kernel memory at a time. */
export function multiply(a: Matrix, b: Matrix): Matrix {
  const product = zeroMatrix(a.rows, b.columns);
  const fill = blocksOf(a);
  const stride = Math.min(BLOCK_STRIDE, a.rows);
  const right = a.columns * stride;
  const out = right + b.values.length;
  const end = out + b.columns * stride;
  borrowWorkspace(end, (workspace) => {
    const { values, addProduct } = workspace;
    values.set(b.values, right);
    for (let start = 0; start < a.rows; start += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, a.rows - start);
      fill(start, count, values, stride, workspace);
      values.fill(0, out, end);
      for (let k = 0; k < a.columns; k += PANEL_COLUMNS) {
        const inner = Math.min(PANEL_COLUMNS, a.columns - k);
        addProduct(k * stride, stride, right + k, 1, b.rows, out, stride, count, inner, b.columns);
      }
      for (let j = 0; j < b.columns; j++) {
        product.values.set(values.subarray(out + j * stride, out + j * stride + count), j * a.rows + start);
      }
    }
  });
  return product;
}
