import type { Matrix, Workspace } from "../../math/index.ts";
import { sumRange } from "./block-sums.ts";
import { overRows, type Passes, type RangeJob } from "./passes.ts";
import type { Sample } from "./sample.ts";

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
  /** Halves the cost of a pass, whose Hessian is then empty. */
  readonly skipsHessian?: boolean;
  /** Every row's curvature is its weight, so without weights the columns need no weighing. */
  readonly isQuadratic?: boolean;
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

/** Keeps the square matrices that the ranges return small beside the data. */
export const LEAST_ROWS_PER_COLUMN = 16;

/** Enough rows that summing them takes several times as long as handing the sums back, also where levels make it quick. */
function leastRangeRows(sweep: Sweep): number {
  if (sweep.skipsHessian) return 0;
  const width = sweepWidth(sweep);
  const multiplied = sweep.basis ? width : sweep.sample.dense.length;
  return Math.max(LEAST_ROWS_PER_COLUMN * sweep.outputs * width, (500 * width ** 2) / (600 + multiplied ** 2));
}

export function* sweepSums<Kind extends Sweep>(job: RangeJob<Kind, Sums>, sweep: Kind): Passes<Sums> {
  const [total, ...others] = yield* overRows(job, sweep, sweep.sample.rows.length, leastRangeRows(sweep));
  for (const { deviance, gradient, hessian } of others) {
    total.deviance += deviance;
    for (let index = 0; index < gradient.length; index++) total.gradient[index] += gradient[index];
    for (let index = 0; index < hessian.values.length; index++) total.hessian.values[index] += hessian.values[index];
  }
  return total;
}
