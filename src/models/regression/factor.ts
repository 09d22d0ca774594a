import {
  blocksOf,
  cholesky,
  type FillBlock,
  invertUpper,
  type Matrix,
  matrixColumn,
  triangularFactor,
  zeroMatrix,
} from "../../math/index.ts";
import { overRows, type Passes, type RangeJob } from "./passes.ts";
import { coordinateBlocks, outOfRange, type Sample } from "./sample.ts";
import { LEAST_ROWS_PER_COLUMN, type RowTerms, type Sums, type Sweep, sweepJob, sweepSums } from "./sweep.ts";

/** A least-squares problem. Its response is the sample's, less the offset and `responseShift`. */
export interface Squares extends Sweep {
  readonly responseShift: number;
}

function squaredErrors({ sample: { response, weights }, responseShift }: Squares): RowTerms {
  return ({ workspace: { values }, eta, score, curvature }, start, count) => {
    let sum = 0;
    for (let i = 0; i < count; i++) {
      const weight = weights ? weights[start + i] : 1;
      const residual = response[start + i] - responseShift - values[eta + i];
      values[score + i] = weight * residual;
      values[curvature + i] = weight;
      sum += weight * residual * residual;
    }
    return sum;
  };
}

export const squaresJob: RangeJob<Squares, Sums> = sweepJob("regression/squares", squaredErrors);

/** Blocks of the coordinates and then the response, times the roots of the weights. */
function weightedBlocks({ sample, responseShift }: Squares): FillBlock {
  const { frame, rows, response, weights, shifts } = sample;
  const fill = coordinateBlocks(sample);
  return (start, count, out, stride, workspace) => {
    fill(start, count, out, stride, workspace);
    const last = shifts.length * stride;
    for (let i = 0; i < count; i++) {
      out[last + i] = response[start + i] - responseShift - (frame.offset ? frame.offset[rows[start + i]] : 0);
    }
    if (!weights) return;
    for (let i = 0; i < count; i++) out[i] = Math.sqrt(weights[start + i]);
    for (let column = stride; column <= last; column += stride) workspace.multiplyEach(column, 0, column, count);
  };
}

export const reflectionsJob: RangeJob<Squares, Matrix> = {
  name: "regression/reflections",
  local: true,
  start: (squares) => {
    const fill = weightedBlocks(squares);
    return ({ start: first, end }) =>
      triangularFactor(end - first, squares.sample.shifts.length + 1, (start, count, out, stride, workspace) =>
        fill(first + start, count, out, stride, workspace),
      );
  },
};

/** The factor by Householder reflections, which is accurate however ill-conditioned the design. */
export function* factorByReflections(squares: Squares): Passes<Matrix> {
  const size = squares.sample.shifts.length + 1;
  const parts = yield* overRows(reflectionsJob, squares, squares.sample.rows.length, LEAST_ROWS_PER_COLUMN * size);
  if (parts.length === 1) return parts[0];
  const stacked = zeroMatrix(parts.length * size, size);
  for (const [index, part] of parts.entries()) {
    for (let j = 0; j < size; j++) stacked.values.set(matrixColumn(part, j), j * stacked.rows + index * size);
  }
  return triangularFactor(stacked.rows, size, blocksOf(stacked));
}

/** The factor from cross-products, at a quarter of the cost. There is none if a column depends on the others. */
export function* factorByCrossProducts(squares: Squares): Passes<Matrix | undefined> {
  const { deviance, gradient, hessian } = yield* sweepSums(squaresJob, squares);
  const size = hessian.rows + 1;
  const bordered = zeroMatrix(size, size);
  for (let j = 0; j < hessian.rows; j++) {
    if (hessian.values[j * size] === Infinity) throw outOfRange(squares.sample.design.names[j - 1] ?? "the weights");
    bordered.values.set(matrixColumn(hessian, j), j * size);
  }
  bordered.values.set(gradient, hessian.rows * size);
  bordered.values[size * size - 1] = deviance;
  return cholesky(bordered);
}

/**
 * The most that any of the first `size` columns' sums of squares shrinks when the other columns are accounted for.
 * Working from cross-products loses about as many digits as this has.
 */
export function worstInflation(factor: Matrix, size: number): number {
  const inverse = invertUpper(factor, size).values;
  let worst = 1;
  for (let j = 0; j < size; j++) {
    let whole = 0;
    let reciprocal = 0;
    for (let i = 0; i <= j; i++) whole += factor.values[j * factor.rows + i] ** 2;
    for (let k = j; k < size; k++) reciprocal += inverse[k * size + j] ** 2;
    worst = Math.max(worst, whole * reciprocal);
  }
  return worst;
}

export function squaresOf(sample: Sample, responseShift: number): Squares {
  return { sample, outputs: 1, isQuadratic: true, responseShift };
}
