import { type Matrix, matrixColumn, zeroMatrix } from "../../math/index.ts";

/** The block-diagonal matrix that does to each output's coefficients what `matrix` does to one's. */
export function forEachOutput(matrix: Matrix, outputs: number): Matrix {
  if (outputs === 1) return matrix;
  const { rows, columns } = matrix;
  const blocks = zeroMatrix(outputs * rows, outputs * columns);
  for (let k = 0; k < outputs; k++) {
    for (let j = 0; j < columns; j++) matrixColumn(blocks, k * columns + j).set(matrixColumn(matrix, j), k * rows);
  }
  return blocks;
}
