import {
  BLOCK_ROWS,
  BLOCK_STRIDE,
  borrowWorkspace,
  type Matrix,
  type Workspace,
  zeroMatrix,
} from "../../math/index.ts";
import { LevelSums } from "./level-sums.ts";
import { overRows, type Passes, type RangeJob, type RowRange } from "./passes.ts";
import { coordinateBlocks, type Sample } from "./sample.ts";

/** One pass over a sample, which sums a loss with its first and second derivatives by the coefficients. */
export interface Sweep {
  readonly sample: Sample;
  /** The coefficients are those of these combinations of the coordinates, or else of the coordinates themselves. */
  readonly basis?: Matrix;
  readonly outputs: number;
  /** Output after output. Left out, they are zero. */
  readonly coefficients?: Float64Array;
  /** The gradient then ends with one more run: the weighted total of each column. */
  readonly withTotals?: boolean;
}

export interface Sums {
  deviance: number;
  /** Xᵀ·score, output after output. */
  readonly gradient: Float64Array;
  /** The upper triangle of Xᵀ·curvature·X. */
  readonly hessian: Matrix;
}

/** Columns of a block, `BLOCK_STRIDE` apart in the workspace, by their positions. */
export interface RowBlock {
  readonly workspace: Workspace;
  /** Given: the linear predictor of each output, with the offset. */
  readonly eta: number;
  /** Wanted: the weighted derivative of the log-likelihood by each η. */
  readonly score: number;
  /** Wanted: the weighted information of each pair of outputs k ≤ l, at column l(l + 1)/2 + k. */
  readonly curvature: number;
}

/** Fills in a block's scores and curvatures for `count` entries of the sample, and returns their deviance. */
export type RowTerms = (block: RowBlock, start: number, count: number) => number;

export function sweepWidth({ sample, basis }: Pick<Sweep, "sample" | "basis">): number {
  return basis ? basis.columns : sample.shifts.length;
}

/** Where the parts of a sweep lie in its workspace. Everything from `sums` on starts at zero. */
function placesOf({ sample, basis, outputs }: Sweep): Record<(typeof PARTS)[number] | "end", number> {
  const width = basis ? basis.columns : sample.dense.length;
  const pairs = (outputs * (outputs + 1)) / 2;
  const sizes = {
    coordinates: (basis ? basis.rows : width) * BLOCK_STRIDE,
    combined: basis ? width * BLOCK_STRIDE : 0,
    weighted: width * BLOCK_STRIDE,
    eta: outputs * BLOCK_STRIDE,
    score: (outputs + 1) * BLOCK_STRIDE,
    curvature: pairs * BLOCK_STRIDE,
    basis: basis ? basis.values.length : 0,
    sums: pairs * width * width,
    levels: basis ? 0 : LevelSums.size(sample, pairs),
  };
  const places = { ...sizes, end: 0 };
  for (const part of PARTS) {
    places[part] = places.end;
    places.end += sizes[part];
  }
  return places;
}

const PARTS = ["coordinates", "combined", "weighted", "eta", "score", "curvature", "basis", "sums", "levels"] as const;

function sumRange(sweep: Sweep, terms: RowTerms, { start: first, end }: RowRange): Sums {
  const { sample, basis, outputs, coefficients, withTotals } = sweep;
  const places = placesOf(sweep);
  const width = sweepWidth(sweep);
  const dense = basis ? Array.from({ length: width }, (_, j) => j) : sample.dense;
  const fill = coordinateBlocks(sample, basis ? undefined : dense);
  const x = basis ? places.combined : places.coordinates;
  const { offset } = sample.frame;
  const sums = {
    deviance: 0,
    gradient: new Float64Array((outputs + (withTotals ? 1 : 0)) * width),
    hessian: zeroMatrix(outputs * width, outputs * width),
  };
  return borrowWorkspace(places.end, (workspace) => {
    const { values, axpy, dot, multiplyEach, addDots, addProduct } = workspace;
    const block = { workspace, eta: places.eta, score: places.score, curvature: places.curvature };
    const levels =
      basis || sample.factors.length === 0 ? undefined : new LevelSums(sample, workspace, places.levels, sums);
    values.fill(0, places.sums, places.end);
    if (basis) values.set(basis.values, places.basis);

    const predict = (start: number, count: number, k: number): void => {
      const eta = places.eta + k * BLOCK_STRIDE;
      if (offset) for (let i = 0; i < count; i++) values[eta + i] = offset[sample.rows[start + i]];
      else values.fill(0, eta, eta + count);
      if (!coefficients) return;
      for (let j = 0; j < dense.length; j++) axpy(coefficients[k * width + dense[j]], x + j * BLOCK_STRIDE, eta, count);
      levels?.addEffects(coefficients, k, eta, count);
    };
    const addScores = (count: number, k: number): void => {
      const score = places.score + k * BLOCK_STRIDE;
      for (let j = 0; j < dense.length; j++)
        sums.gradient[k * width + dense[j]] += dot(x + j * BLOCK_STRIDE, score, count);
      levels?.addScores(k, score, count);
    };
    const addCurvatures = (count: number, k: number, l: number): void => {
      const pair = (l * (l + 1)) / 2 + k;
      for (let column = 0; column < dense.length * BLOCK_STRIDE; column += BLOCK_STRIDE) {
        multiplyEach(x + column, places.curvature + pair * BLOCK_STRIDE, places.weighted + column, count);
      }
      const square = places.sums + pair * dense.length ** 2;
      addDots(places.weighted, dense.length, x, dense.length, count, BLOCK_STRIDE, square, dense.length, true);
      levels?.addCurvatures(k, l, places.weighted, count);
    };

    for (let start = first; start < end; start += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, end - start);
      fill(start, count, values, BLOCK_STRIDE, workspace);
      levels?.load(start, count);
      if (basis) {
        values.fill(0, x, places.weighted);
        addProduct(0, BLOCK_STRIDE, places.basis, 1, basis.rows, x, BLOCK_STRIDE, count, basis.rows, width);
      }
      for (let k = 0; k < outputs; k++) predict(start, count, k);
      sums.deviance += terms(block, start, count);
      for (let l = 0; l < outputs; l++) {
        addScores(count, l);
        for (let k = 0; k <= l; k++) addCurvatures(count, k, l);
      }
      if (!withTotals) continue;
      for (let i = 0; i < count; i++)
        values[places.score + outputs * BLOCK_STRIDE + i] = sample.weights?.[start + i] ?? 1;
      addScores(count, outputs);
    }
    collectSquares(values.subarray(places.sums), dense, outputs, sums.hessian);
    levels?.finish(outputs);
    return sums;
  });
}

/** Moves the upper triangle that each pair of outputs has summed to its place in the Hessian. */
function collectSquares(squares: Float64Array, dense: readonly number[], outputs: number, hessian: Matrix): void {
  const width = hessian.rows / outputs;
  for (let l = 0, square = 0; l < outputs; l++) {
    for (let k = 0; k <= l; k++, square += dense.length ** 2) {
      const corner = l * width * hessian.rows + k * width;
      for (let j = 0; j < dense.length; j++) {
        for (let i = 0; i <= j; i++) {
          const sum = squares[square + j * dense.length + i];
          hessian.values[corner + dense[j] * hessian.rows + dense[i]] = sum;
          hessian.values[corner + dense[i] * hessian.rows + dense[j]] = sum;
        }
      }
    }
  }
}

/** The job of sweeps whose rows have the terms that `termsOf` gives. */
/* @__NO_SIDE_EFFECTS__ */
export function sweepJob<Kind extends Sweep>(name: string, termsOf: (sweep: Kind) => RowTerms): RangeJob<Kind, Sums> {
  return {
    name,
    local: true,
    start: (sweep) => {
      const terms = termsOf(sweep);
      return (range) => sumRange(sweep, terms, range);
    },
  };
}

export function* sweepSums<Kind extends Sweep>(job: RangeJob<Kind, Sums>, sweep: Kind): Passes<Sums> {
  const [total, ...others] = yield* overRows(job, sweep, sweep.sample.rows.length, sweep.outputs * sweepWidth(sweep));
  for (const { deviance, gradient, hessian } of others) {
    total.deviance += deviance;
    for (let index = 0; index < gradient.length; index++) total.gradient[index] += gradient[index];
    for (let index = 0; index < hessian.values.length; index++) total.hessian.values[index] += hessian.values[index];
  }
  return total;
}
