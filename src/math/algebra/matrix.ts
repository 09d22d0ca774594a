/** A dense matrix, stored column by column: entry (i, j) is `values[j * rows + i]`. */
export interface Matrix {
  readonly rows: number;
  readonly columns: number;
  readonly values: Float64Array;
}

export function zeroMatrix(rows: number, columns: number): Matrix {
  return { rows, columns, values: new Float64Array(rows * columns) };
}

export function identityMatrix(size: number): Matrix {
  const identity = zeroMatrix(size, size);
  for (let index = 0; index < size; index++) identity.values[index * size + index] = 1;
  return identity;
}

/** A view of one column. */
export function matrixColumn({ rows, values }: Matrix, column: number): Float64Array {
  return values.subarray(column * rows, (column + 1) * rows);
}

export function transpose({ rows, columns, values }: Matrix): Matrix {
  const flipped = zeroMatrix(columns, rows);
  for (let j = 0; j < columns; j++) {
    for (let i = 0; i < rows; i++) flipped.values[i * columns + j] = values[j * rows + i];
  }
  return flipped;
}

/** A copy of the given columns, in the given order. */
export function pickColumns(matrix: Matrix, columns: ArrayLike<number>): Matrix {
  const picked = zeroMatrix(matrix.rows, columns.length);
  for (let j = 0; j < columns.length; j++) picked.values.set(matrixColumn(matrix, columns[j]), j * matrix.rows);
  return picked;
}

/** Σ x·y over the length of `x`, for short vectors outside a workspace. */
export function dotProduct(x: ArrayLike<number>, y: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < x.length; index++) sum += x[index] * y[index];
  return sum;
}

/** Copies the upper triangle of a square matrix onto the lower. */
export function mirrorUpper(matrix: Matrix): Matrix {
  const { rows, values } = matrix;
  for (let j = 0; j < rows; j++) {
    for (let i = 0; i < j; i++) values[i * rows + j] = values[j * rows + i];
  }
  return matrix;
}

/** Ax, for one short vector. */
export function multiplyVector({ rows, columns, values }: Matrix, x: Float64Array): Float64Array {
  const product = new Float64Array(rows);
  for (let j = 0; j < columns; j++) {
    for (let i = 0; i < rows; i++) product[i] += values[j * rows + i] * x[j];
  }
  return product;
}

/** Aᵀx, for one short vector. */
export function multiplyTransposed(matrix: Matrix, x: Float64Array): Float64Array {
  return new Float64Array(matrix.columns).map((_, j) => dotProduct(matrixColumn(matrix, j), x));
}
