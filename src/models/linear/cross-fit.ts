import type { Training } from "../../learner/index.ts";
import {
  blocksOf,
  cholesky,
  crossProduct,
  dotProduct,
  type Matrix,
  multiplyVector,
  solveCholesky,
} from "../../math/index.ts";
import { linearScorer } from "../linear-predictor/index.ts";
import {
  columnMeans,
  type Decomposition,
  decompose,
  LEAST_REMAINING_SHARE,
  leverages,
  MOST_COEFFICIENTS,
  type Passes,
  predictorOf,
  type Sample,
  sampleOf,
  squaresJob,
  squaresOf,
  staysDetermined,
  subsample,
  sweepSums,
  type WorkingCoordinates,
  workingCoordinates,
} from "../regression/index.ts";
import { coefficientsOf } from "./fit.ts";

function entriesOfFolds(foldOfRow: Int32Array): number[][] {
  const folds = new Map<number, number[]>();
  for (let entry = 0; entry < foldOfRow.length; entry++) {
    const entries = folds.get(foldOfRow[entry]);
    if (entries) entries.push(entry);
    else folds.set(foldOfRow[entry], [entry]);
  }
  return [...folds.values()];
}

function predictWith(coefficients: Float64Array, { frame, rows, shifts }: Sample, centres: Float64Array): Float64Array {
  return linearScorer(predictorOf("identity", coefficients, shifts, centres), frame.layout)(frame, rows);
}

/** Held-out rows with nearly all of the error are so far out that their rounding would stay in the fit without them. */
function dominates(removedSquares: number, wholeSquares: number): boolean {
  return removedSquares > (1 - LEAST_REMAINING_SHARE) * wholeSquares;
}

/** Without its own row, a residual grows by 1 / (1 − leverage). */
function leaveOneOut(sample: Sample, { basis, residualSquares }: Decomposition, fitted: Float64Array): Float64Array {
  const { response, weights } = sample;
  return leverages(sample, basis, weights).map((leverage, entry) => {
    const residual = response[entry] - fitted[entry];
    const removed = ((weights ? weights[entry] : 1) * residual * residual) / (1 - leverage);
    if (1 - leverage < LEAST_REMAINING_SHARE || dominates(removed, residualSquares)) return Number.NaN;
    return fitted[entry] - (residual * leverage) / (1 - leverage);
  });
}

/** The sums of all the rows, in working coordinates. */
interface Whole extends WorkingCoordinates {
  readonly square: Matrix;
  readonly residualSquares: number;
}

/** How the coefficients change without a fold, whose response here is its residuals. The rest has the total less its sums. */
function* changeWithout(
  fold: Sample,
  { basis, root, square, residualSquares }: Whole,
): Passes<Float64Array | undefined> {
  const { deviance, gradient, hessian } = yield* sweepSums(squaresJob, { ...squaresOf(fold, 0), basis });
  const rest = cholesky({ ...hessian, values: hessian.values.map((sum, index) => square.values[index] - sum) });
  if (!rest || !staysDetermined(rest, root)) return undefined;
  const change = solveCholesky(rest, gradient).map((step) => -step);
  if (dominates(deviance - dotProduct(change, gradient), residualSquares)) return undefined;
  return basis ? multiplyVector(basis, change) : change;
}

/** Each row's prediction by the fit without its fold, or NaN where that needs a fit of its own. */
export function* crossFitLinear(training: Training, foldOfRow: Int32Array): Passes<Float64Array | undefined> {
  const sample = sampleOf(training);
  const folds = entriesOfFolds(foldOfRow);
  const fewestRows = sample.rows.length - folds.reduce((most, entries) => Math.max(most, entries.length), 0);
  if (sample.design.width >= Math.min(fewestRows, MOST_COEFFICIENTS)) return undefined;
  const decomposition = yield* decompose(sample);
  const centres = columnMeans(decomposition);
  const predictions = predictWith(coefficientsOf(decomposition), sample, centres);
  if (folds.length === predictions.length) return leaveOneOut(sample, decomposition, predictions);

  const { basis, root } = workingCoordinates(decomposition);
  const whole = {
    basis,
    root,
    square: crossProduct(root.rows, root.columns, blocksOf(root)),
    residualSquares: decomposition.residualSquares,
  };
  const residuals = {
    ...sample,
    frame: { ...sample.frame, offset: undefined },
    response: sample.response.map((value, entry) => value - predictions[entry]),
  };
  for (const entries of folds) {
    const fold = subsample(residuals, entries);
    const change = yield* changeWithout(fold, whole);
    const moves = change && predictWith(change, fold, centres);
    for (let index = 0; index < entries.length; index++)
      predictions[entries[index]] += moves ? moves[index] : Number.NaN;
  }
  return predictions;
}
