import { FoldwiseError } from "../../common/index.ts";
import { cholesky, dotProduct, type Matrix, solveCholesky } from "../../math/index.ts";
import { type Passes, sweepSums, sweepWidth } from "../regression/index.ts";
import type { Baseline } from "./baseline.ts";
import { type Likelihood, likelihoodJob } from "./row-terms.ts";

/** Some coefficients, and Newton's step from them. */
export interface Iterate {
  readonly coefficients: Float64Array;
  readonly deviance: number;
  /** The Cholesky factor of the information. */
  readonly factor: Matrix;
  readonly step: Float64Array;
  /** The deviance that the step should remove. */
  readonly decrement: number;
  /** The information was singular, so the step is too short along some direction. */
  readonly isDamped: boolean;
}

export interface Maximum {
  readonly coefficients: Float64Array;
  readonly deviance: number;
  /** Where the information was last taken before the final step, which is where R takes its standard errors. */
  readonly before: Iterate;
  readonly last: Iterate;
  readonly iterations: number;
  readonly converged: boolean;
}

/** R's. */
export const TOLERANCE = 1e-8;
const ROUNDING = 1e-12;
const MOST_ITERATIONS = 200;
const MOST_HALVINGS = 60;
const RIDGES = [1e-13, 1e-10, 1e-7, 1e-4];
/** A first step that leaves this many times the deviance of a constant is no better a start than that constant. */
const WORST_START = 4;

function dampedCholesky({ rows, values }: Matrix): Matrix | undefined {
  let largest = Number.MIN_VALUE;
  for (let j = 0; j < rows; j++) largest = Math.max(largest, values[j * rows + j]);
  for (const ridge of RIDGES) {
    const damped = values.slice();
    for (let j = 0; j < rows; j++) damped[j * rows + j] += ridge * (values[j * rows + j] || largest);
    const factor = cholesky({ rows, columns: rows, values: damped });
    if (factor) return factor;
  }
  return undefined;
}

/** There is no iterate where some row's mean is impossible. */
export function* evaluate(likelihood: Likelihood, coefficients: Float64Array): Passes<Iterate | undefined> {
  const { deviance, gradient, hessian } = yield* sweepSums(likelihoodJob, { ...likelihood, coefficients });
  if (!Number.isFinite(deviance)) return undefined;
  const exact = cholesky(hessian, Number.EPSILON);
  const factor = exact ?? dampedCholesky(hessian);
  if (!factor) return undefined;
  const step = solveCholesky(factor, gradient);
  const decrement = dotProduct(step, gradient);
  return { coefficients, deviance, factor, step, decrement, isDamped: !exact };
}

function stepped({ coefficients, step }: Iterate, length: number): Float64Array {
  return coefficients.map((coefficient, j) => coefficient + length * step[j]);
}

/** Takes Newton's step, halved until the deviance does not rise. */
export function* advance(likelihood: Likelihood, from: Iterate): Passes<{ to: Iterate; isWhole: boolean } | undefined> {
  for (let halvings = 0; halvings <= MOST_HALVINGS; halvings++) {
    const to = yield* evaluate(likelihood, stepped(from, 2 ** -halvings));
    if (to && to.deviance <= from.deviance + ROUNDING * Math.abs(from.deviance)) return { to, isWhole: halvings === 0 };
  }
  return undefined;
}

/** The coefficients that give every row the baseline's η on average, or zeros if there is no intercept. */
export function constantCoefficients(likelihood: Likelihood, { eta }: Baseline): Float64Array {
  const { sample, basis, outputs } = likelihood;
  const { offset, layout } = sample.frame;
  const width = sweepWidth(likelihood);
  const coefficients = new Float64Array(outputs * width);
  if (!layout.intercept) return coefficients;
  const meanOffset = offset ? sample.rows.reduce((sum, row) => sum + offset[row], 0) / sample.rows.length : 0;
  for (let k = 0; k < outputs; k++) coefficients[k * width] = (eta[k] - meanOffset) / (basis ? basis.values[0] : 1);
  return coefficients;
}

/** R's first iteration, or a constant where that leads nowhere good. */
export function* firstIterate(likelihood: Likelihood, baseline: Baseline): Passes<Iterate> {
  const zeros = new Float64Array(likelihood.outputs * sweepWidth(likelihood));
  const guess = likelihood.outputs === 1 ? yield* evaluate({ ...likelihood, mode: "start" }, zeros) : undefined;
  const guessed = guess && (yield* evaluate(likelihood, guess.step));
  if (guessed && guessed.deviance <= WORST_START * baseline.deviance) return guessed;
  const constant = yield* evaluate(likelihood, constantCoefficients(likelihood, baseline));
  const first = guessed && !(constant && constant.deviance < guessed.deviance) ? guessed : constant;
  if (first) return first;
  throw new FoldwiseError(
    "fit-failed",
    `No coefficients were found that give every row a possible mean under the ${likelihood.link} link. Use another link, or keep the intercept.`,
  );
}

/**
 * Iterates until the deviance settles, by R's rule. `isClose` says that Newton's method is already converging
 * quadratically, so that what a last step gains is known without another pass.
 */
export function* maximize(
  likelihood: Likelihood,
  first: Iterate,
  baseline: Baseline,
  isClose = false,
): Passes<Maximum> {
  // R adds 0.1, which would end the search at once for a response in small units.
  const floor = 0.1 * Math.min(1, baseline.deviance || 1);
  const isSettled = (change: number, deviance: number): boolean => change <= TOLERANCE * (Math.abs(deviance) + floor);
  let last = first;
  let before = first;
  let iterations = 1;
  let converged = false;
  while (!converged && iterations < MOST_ITERATIONS) {
    iterations++;
    converged = isSettled(last.decrement, last.deviance);
    if (isClose && converged) {
      return {
        coefficients: stepped(last, 1),
        deviance: last.deviance - last.decrement,
        before: last,
        last,
        iterations,
        converged,
      };
    }
    const move = yield* advance(likelihood, last);
    before = last;
    if (!move) break;
    last = move.to;
    if (move.isWhole) converged = isSettled(before.deviance - last.deviance, last.deviance);
  }
  return { coefficients: last.coefficients, deviance: last.deviance, before, last, iterations, converged };
}
