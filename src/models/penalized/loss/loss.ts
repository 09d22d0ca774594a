import { FoldwiseError } from "../../../common/index.ts";

/** The solver's columns are `(x − centre) · factor`, with a mean square of 1. A constant one has the factor 0. */
export interface Scaling {
  readonly centres: Float64Array;
  readonly factors: Float64Array;
  /** Each column's standard deviation, dividing by n. */
  readonly spreads: Float64Array;
}

export interface Screening {
  readonly coefficients: Float64Array;
  readonly gradient: Float64Array;
  /** 0 for an intercept or a constant column, which are never listed. */
  readonly penalties: Float64Array;
  readonly lasso: number;
}

/** The strong rule reaches down to 0.82 of the last corner on the default path. */
export const NEAR = 0.8;

/**
 * Half the mean deviance, as a function of the scaled coefficients. With p columns, output k has the variables from
 * k(p + 1): its p slopes, then its intercept.
 */
export interface Loss {
  readonly scaling: Scaling;
  readonly outputs: number;
  /** The intercepts that the solver has to find, and where it should start. */
  readonly intercepts: ReadonlyMap<number, number>;
  /** A Gaussian response is solved as `(y − centre) / unit`. */
  readonly response: { readonly centre: number; readonly unit: number };
  /** The size of a large gradient, against which a small one is judged. */
  readonly gradientScale: number;
  readonly isQuadratic: boolean;
  /** No more variables than this can be linearly independent. */
  readonly rank: number;
  /** Moves to the coefficients, of which only `variables` may differ from 0. Writes their gradient, and returns the loss. */
  moveTo(coefficients: Float64Array, variables: readonly number[], gradient: Float64Array): number;
  /**
   * Lists the slopes at 0 whose gradient is about `NEAR` of their corner, `lasso · penalty`, or more. It writes their
   * gradient: exactly wherever it could pass the corner, and else roughly.
   */
  screen(point: Screening): number[];
  /** Keeps `curvature` at the present coefficients until the next call. */
  freeze(): void;
  /** Writes the second derivative by `variable` and each of `others`, in their order. */
  curvature(variable: number, others: readonly number[], out: Float64Array): void;
  /** How many calls of `moveTo` cost as much as the Cholesky factor of the curvature of this many variables. */
  factorCost(count: number): number;
  release(): void;
}

export function emptyScaling(width: number): Scaling {
  return { centres: new Float64Array(width), factors: new Float64Array(width), spreads: new Float64Array(width) };
}

/** What to subtract from a column and divide it by. Without an intercept it cannot be centred. */
export function centreAndUnit(mean: number, variance: number, intercept: boolean): { centre: number; unit: number } {
  if (!Number.isFinite(variance)) {
    throw new FoldwiseError("bad-data", "A column's values are too large to square. Divide it by a power of ten.");
  }
  const spread = Math.sqrt(Math.max(0, variance));
  return intercept ? { centre: mean, unit: spread || 1 } : { centre: 0, unit: Math.hypot(mean, spread) || 1 };
}

export function scaleColumn(
  scaling: Scaling,
  column: number,
  mean: number,
  variance: number,
  intercept: boolean,
): void {
  const { centre, unit } = centreAndUnit(mean, variance, intercept);
  scaling.centres[column] = centre;
  scaling.factors[column] = variance > 0 ? 1 / unit : 0;
  scaling.spreads[column] = variance > 0 ? Math.sqrt(variance) : 0;
}
