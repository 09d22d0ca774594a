import { descendingOrder } from "./eigen.ts";
import { identityMatrix, type Matrix, matrixColumn, pickColumns, transpose, zeroMatrix } from "./matrix.ts";
import { applyQ, pivotedQr } from "./qr.ts";
import { borrowWorkspace } from "./workspace.ts";

/** A = U·diag(values)·Vᵀ, with the values in descending order. Directions in which A vanishes may be left out. */
export interface Svd {
  readonly u: Matrix;
  readonly values: Float64Array;
  readonly v: Matrix;
}

const MOST_SWEEPS = 60;

/** One-sided Jacobi (Hestenes): rotates pairs of columns until all are orthogonal, and returns the rotation too. */
function orthogonalize({ rows, columns, values: entries }: Matrix): { rotated: Matrix; rotation: Matrix } {
  const turns = rows * columns;
  const end = turns + columns * columns;
  return borrowWorkspace(end, ({ values, dot, rotate }) => {
    values.set(entries);
    values.set(identityMatrix(columns).values, turns);
    const squares = new Float64Array(columns);
    const negligible = Number.EPSILON * Math.sqrt(rows);
    for (let sweep = 0, hasTurned = true; hasTurned && sweep < MOST_SWEEPS; sweep++) {
      hasTurned = false;
      for (let j = 0; j < columns; j++) {
        squares[j] = dot(j * rows, j * rows, rows);
        for (let i = 0; i < j; i++) {
          const overlap = dot(i * rows, j * rows, rows);
          if (!(Math.abs(overlap) > negligible * Math.sqrt(Math.abs(squares[i] * squares[j])))) continue;
          const ratio = (squares[j] - squares[i]) / (2 * overlap);
          const tangent = (ratio < 0 ? -1 : 1) / (Math.abs(ratio) + Math.sqrt(1 + ratio * ratio));
          const cosine = 1 / Math.sqrt(1 + tangent * tangent);
          rotate(i * rows, j * rows, cosine, cosine * tangent, rows);
          rotate(turns + i * columns, turns + j * columns, cosine, cosine * tangent, columns);
          squares[i] -= tangent * overlap;
          squares[j] += tangent * overlap;
          hasTurned = true;
        }
      }
    }
    return {
      rotated: { rows, columns, values: values.slice(0, turns) },
      rotation: { rows: columns, columns, values: values.slice(turns, end) },
    };
  });
}

/** The thin singular value decomposition. For a very tall matrix, pass its `triangularFactor`. */
export function svd(matrix: Matrix): Svd {
  if (matrix.rows < matrix.columns) {
    const { u, values, v } = svd(transpose(matrix));
    return { u: v, values, v: u };
  }
  // With A = QR, rotating the columns of Rᵀ takes far fewer sweeps than rotating those of A (Drmač and Veselić, 2008).
  const { rank, order, r, reflectors } = pivotedQr(matrix, Number.EPSILON);
  const { rotated, rotation } = orthogonalize(transpose(r));
  const lengths = new Float64Array(rank);
  const v = zeroMatrix(matrix.columns, rank);
  for (let j = 0; j < rank; j++) {
    const column = matrixColumn(rotated, j);
    lengths[j] = Math.sqrt(column.reduce((sum, entry) => sum + entry * entry, 0));
    for (let i = 0; i < v.rows; i++) v.values[j * v.rows + order[i]] = column[i] / lengths[j];
  }
  const descending = descendingOrder(lengths).filter((j) => lengths[j] > 0);
  return {
    u: applyQ(reflectors, pickColumns(rotation, descending)),
    values: Float64Array.from(descending, (j) => lengths[j]),
    v: pickColumns(v, descending),
  };
}
