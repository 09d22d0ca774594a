import { type Matrix, zeroMatrix } from "./matrix.ts";
import { borrowWorkspace, type Workspace } from "./workspace.ts";

/** A[:, order] = QR, up to what the tolerance dropped. */
export interface Qr {
  readonly rank: number;
  /** The independent columns in their own order, then the others in theirs. */
  readonly order: Int32Array;
  /** `rank` rows, and every column in `order`. */
  readonly r: Matrix;
  /** Column k holds a vector v of length √2 from row k down. Q is the product of the reflections I − vvᵀ. */
  readonly reflectors: Matrix;
}

/** Turns x into the v whose reflection maps x onto its first axis, and returns the entry it gets there. */
export function makeReflector({ values, standardize }: Workspace, x: number, length: number, norm: number): number {
  const reflected = values[x] < 0 ? norm : -norm;
  values[x] -= reflected;
  standardize(x, 0, 1 / Math.sqrt(-reflected * values[x]), length);
  return reflected;
}

/**
 * Householder QR that keeps the columns in order, but sets aside each one of which the earlier ones leave no more than
 * the share `tolerance` of its length, or than the length that a function gives. Of two duplicates, the first stays.
 */
export function pivotedQr(matrix: Matrix, tolerance: number | ((column: number) => number) = 1e-7): Qr {
  const { rows, columns } = matrix;
  return borrowWorkspace(rows * columns, (workspace) => {
    const { values, dot, axpy } = workspace;
    values.set(matrix.values);
    const kept: number[] = [];
    const setAside: number[] = [];
    const diagonal: number[] = [];
    for (let j = 0; j < columns; j++) {
      const rank = kept.length;
      const head = j * rows + rank;
      const remainder = Math.sqrt(dot(head, head, rows - rank));
      const least = typeof tolerance === "number" ? tolerance * Math.sqrt(dot(j * rows, j * rows, rows)) : tolerance(j);
      if (!(remainder > least)) {
        values.fill(0, head, (j + 1) * rows);
        setAside.push(j);
        continue;
      }
      // Trailing zeros take no part, which makes a matrix that is nearly triangular already cheap.
      let length = rows - rank;
      while (values[head + length - 1] === 0) length--;
      diagonal.push(makeReflector(workspace, head, length, remainder));
      kept.push(j);
      for (let other = head + rows; other < rows * columns; other += rows) {
        axpy(-dot(head, other, length), head, other, length);
      }
    }
    return unpack(values, rows, Int32Array.from([...kept, ...setAside]), diagonal);
  });
}

function unpack(packed: Float64Array, rows: number, order: Int32Array, diagonal: readonly number[]): Qr {
  const rank = diagonal.length;
  const r = zeroMatrix(rank, order.length);
  const reflectors = zeroMatrix(rows, rank);
  for (let k = 0; k < order.length; k++) {
    const column = order[k] * rows;
    for (let i = 0; i < Math.min(k, rank); i++) r.values[k * rank + i] = packed[column + i];
    if (k >= rank) continue;
    r.values[k * rank + k] = diagonal[k];
    reflectors.values.set(packed.subarray(column + k, column + rows), k * rows + k);
  }
  return { rank, order, r, reflectors };
}

/** QB, where B is padded with rows of zeros. An identity matrix of size `rank` gives Q's orthonormal columns. */
export function applyQ(reflectors: Matrix, b: Matrix): Matrix {
  const { rows, columns } = reflectors;
  const out = rows * columns;
  const end = out + rows * b.columns;
  return borrowWorkspace(end, ({ values, dot, axpy }) => {
    values.set(reflectors.values);
    values.fill(0, out, end);
    for (let j = 0; j < b.columns; j++) {
      const column = out + j * rows;
      values.set(b.values.subarray(j * b.rows, (j + 1) * b.rows), column);
      for (let k = columns - 1; k >= 0; k--) {
        axpy(-dot(k * rows + k, column + k, rows - k), k * rows + k, column + k, rows - k);
      }
    }
    return { rows, columns: b.columns, values: values.slice(out, end) };
  });
}
