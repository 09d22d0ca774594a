import { FoldwiseError } from "../../common/index.ts";
import { invertUpper, type Matrix, multiply, multiplyVector, transpose, zeroMatrix } from "../../math/index.ts";
import { linearScorer, links } from "../linear-predictor/index.ts";
import { type Decomposition, type Passes, predictorOf, type Sample, squaredLengths } from "../regression/index.ts";
import { advance, evaluate, type Iterate, type Maximum } from "./newton.ts";
import type { Likelihood } from "./row-terms.ts";

const MOST_ITERATIONS = 1000;
const TOLERANCE = 1e-20;

/** Each row gains half its leverage in successes and half in failures. */
function adjustedSample(sample: Sample, basis: Matrix, { coefficients, factor }: Iterate): Sample {
  const { frame, rows, shifts } = sample;
  const predictor = predictorOf("logit", multiplyVector(basis, coefficients), shifts, shifts.slice(1));
  const scores = linearScorer(predictor, frame.layout)(frame, rows);
  const variances = squaredLengths(sample, multiply(basis, invertUpper(factor)));
  const response = new Float64Array(rows.length);
  const weights = new Float64Array(rows.length);
  for (let entry = 0; entry < rows.length; entry++) {
    const weight = sample.weights ? sample.weights[entry] : 1;
    const leverage = weight * links.logit.slope(scores[entry]) * variances[entry];
    weights[entry] = weight + leverage;
    response[entry] = (weight * sample.response[entry] + leverage / 2) / weights[entry];
  }
  return { ...sample, response, weights };
}

/** The deviance less the log-determinant of the information, up to a constant. */
export function penalizedDeviance({ deviance, factor: { rows, values } }: Iterate): number {
  let penalized = deviance;
  for (let j = 0; j < rows; j++) penalized -= 2 * Math.log(values[j * rows + j]);
  return penalized;
}

/** The coefficients in the whole model's basis of each column of a submodel's. */
function embedding({ factor, basis }: Decomposition, part: Matrix): Matrix {
  const root = zeroMatrix(factor.rows, basis.rows);
  root.values.set(factor.values.subarray(0, root.values.length));
  return multiply(transpose(multiply(root, basis)), multiply(root, part));
}

/**
 * Firth's (1993) penalised fit, by Newton steps on adjusted responses (Kosmidis and Firth, 2021), in the basis of the
 * decomposition. A `part` of it confines the coefficients but not the penalty, as a likelihood-ratio test needs.
 */
export function* maximizeFirth(likelihood: Likelihood, decomposition: Decomposition, part?: Matrix): Passes<Maximum> {
  const { basis } = decomposition;
  const embed = part && embedding(decomposition, part);
  let free: Float64Array = new Float64Array((part ?? basis).columns);
  for (let iterations = 1; ; iterations++) {
    const coefficients = embed ? multiplyVector(embed, free) : free;
    const last = yield* evaluate({ ...likelihood, basis }, coefficients);
    if (!last) throw new FoldwiseError("fit-failed", "Firth's fit overflowed. Check the offset and the weights.");
    const adjusted = { ...likelihood, basis: part ?? basis, sample: adjustedSample(likelihood.sample, basis, last) };
    const from = yield* evaluate(adjusted, free);
    const converged = from !== undefined && from.decrement <= TOLERANCE * likelihood.sample.rows.length;
    const move = from && !converged && iterations < MOST_ITERATIONS ? yield* advance(adjusted, from) : undefined;
    if (!move) return { coefficients, deviance: last.deviance, before: last, last, iterations, converged };
    free = move.to.coefficients;
  }
}
