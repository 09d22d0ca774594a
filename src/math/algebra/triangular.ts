import { type Matrix, transpose } from "./matrix.ts";
import { blocksOf, crossProduct } from "./products.ts";
import { borrowWorkspace } from "./workspace.ts";

/**
 * The upper triangle R with RᵀR = A, of which only the upper triangle is read. There is none if some column keeps no
 * more than the share `tolerance` of its diagonal entry once the earlier columns are accounted for.
 */
export function cholesky(matrix: Matrix, tolerance = 0): Matrix | undefined {
  const size = matrix.rows;
  return borrowWorkspace(size * size, ({ values, dot }) => {
    values.set(matrix.values);
    for (let j = 0; j < size; j++) {
      const column = j * size;
      for (let i = 0; i < j; i++) {
        values[column + i] = (values[column + i] - dot(i * size, column, i)) / values[i * size + i];
      }
      const remainder = values[column + j] - dot(column, column, j);
      if (!(remainder > tolerance * values[column + j])) return undefined;
      values[column + j] = Math.sqrt(remainder);
      values.fill(0, column + j + 1, column + size);
    }
    return { rows: size, columns: size, values: values.slice(0, size * size) };
  });
}

/** The x with Rx = b, for the leading triangle of R that is as large as b. */
export function solveUpper({ rows, values }: Matrix, b: Float64Array): Float64Array {
  const x = b.slice();
  for (let j = x.length - 1; j >= 0; j--) {
    x[j] /= values[j * rows + j];
    for (let i = 0; i < j; i++) x[i] -= x[j] * values[j * rows + i];
  }
  return x;
}

/** The x with Rᵀx = b, for the leading triangle of R that is as large as b. */
export function solveUpperTransposed({ rows, values }: Matrix, b: Float64Array): Float64Array {
  const x = b.slice();
  for (let j = 0; j < x.length; j++) {
    let remainder = x[j];
    for (let i = 0; i < j; i++) remainder -= values[j * rows + i] * x[i];
    x[j] = remainder / values[j * rows + j];
  }
  return x;
}

/** The x with RᵀRx = b. */
export function solveCholesky(factor: Matrix, b: Float64Array): Float64Array {
  return solveUpper(factor, solveUpperTransposed(factor, b));
}

/** The inverse of the leading triangle of R, with `size` rows. */
export function invertUpper(factor: Matrix, size = factor.rows): Matrix {
  const { rows } = factor;
  return borrowWorkspace(size * size, ({ values, axpy }) => {
    values.fill(0, 0, size * size);
    for (let j = 0; j < size; j++) {
      const reciprocal = 1 / factor.values[j * rows + j];
      for (let k = 0; k < j; k++) axpy(-factor.values[j * rows + k] * reciprocal, k * size, j * size, k + 1);
      values[j * size + j] = reciprocal;
    }
    return { rows: size, columns: size, values: values.slice(0, size * size) };
  });
}

/** AAᵀ. For A = R⁻¹ it is the inverse of RᵀR. */
export function outerSquare(matrix: Matrix): Matrix {
  return crossProduct(matrix.columns, matrix.rows, blocksOf(transpose(matrix)));
}
