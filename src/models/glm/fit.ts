import type { FitContext, Training } from "../../learner/index.ts";
import { invertUpper, multiply, multiplyVector } from "../../math/index.ts";
import { type LinearPredictor, linearScorer, links } from "../linear-predictor/index.ts";
import {
  aliasNotes,
  estimatesOf,
  findAliases,
  type Passes,
  predictorOf,
  type Regression,
  type Sample,
  scaleMatrix,
} from "../regression/index.ts";
import { distributions } from "./distributions.ts";
import { type Estimate, estimate, estimateFirth } from "./estimate.ts";
import { penalizedDeviance } from "./firth.ts";
import { type GlmOptions, likelihoodOf } from "./options.ts";
import { forEachOutput } from "./outputs.ts";
import type { Likelihood } from "./row-terms.ts";
import { separationNote } from "./separation.ts";
import { fitSubmodel, nullDeviance } from "./submodels.ts";

export interface GlmState extends Regression {
  readonly iterations: number;
  readonly converged: boolean;
  /** The positions in `estimates` of those that have no finite maximum. */
  readonly separated: readonly number[];
  /** Twice the log-likelihood that the terms gain, with Firth's penalty if there is one. */
  readonly gain: number;
}

/** The first class is the reference, whose η is zero. */
function withReference({ intercepts, slopes, ...rest }: LinearPredictor): LinearPredictor {
  const padded = new Float64Array(rest.centres.length + slopes.length);
  padded.set(slopes, rest.centres.length);
  return { ...rest, link: "softmax", intercepts: Float64Array.of(0, ...intercepts), slopes: padded };
}

export function scoresOf(predictor: LinearPredictor, { frame, rows }: Sample): Float64Array {
  return linearScorer(predictor, frame.layout)(frame, rows);
}

/** Each row's weight in the least-squares step taken from the given η. */
export function workingWeights({ sample, family, link }: Likelihood, scores: Float64Array): Float64Array {
  const { admit, variance } = distributions[family];
  const { mean, slope } = links[link];
  return scores.map((eta, entry) => ((sample.weights?.[entry] ?? 1) * slope(eta) ** 2) / variance(admit(mean(eta))));
}

/** Pearson's statistic. As in R, the weights are those of the last step and the residuals those after it. */
function pearsonSquares(likelihood: Likelihood, before: LinearPredictor, after: LinearPredictor): number {
  const { sample, link } = likelihood;
  const { mean, slope } = links[link];
  const weights = workingWeights(likelihood, scoresOf(before, sample));
  return scoresOf(after, sample).reduce(
    (sum, eta, entry) => sum + weights[entry] * ((sample.response[entry] - mean(eta)) / slope(eta)) ** 2,
    0,
  );
}

function describe({ likelihood, maximum, decomposition, centres, separated }: Estimate): GlmState {
  const { sample, outputs, family } = likelihood;
  const { shifts, rows, design } = sample;
  const basis = likelihood.basis && forEachOutput(likelihood.basis, outputs);
  const onCoordinates = (coefficients: Float64Array): Float64Array =>
    basis ? multiplyVector(basis, coefficients) : coefficients;
  const predictorAt = (coefficients: Float64Array): LinearPredictor =>
    predictorOf(likelihood.link, onCoordinates(coefficients), shifts, centres);
  const predictor = predictorAt(maximum.coefficients);
  const rank = outputs * decomposition.kept.length;
  const dfResidual = outputs * rows.length - rank;
  const dispersion = !distributions[family].hasDispersion
    ? undefined
    : (dfResidual > 0 ? pearsonSquares(likelihood, predictorAt(maximum.before.coefficients), predictor) : 0) /
      dfResidual;
  const inverse = invertUpper(maximum.before.factor);
  return {
    predictor: outputs > 1 ? withReference(predictor) : predictor,
    estimates: estimatesOf(onCoordinates(maximum.coefficients), shifts, decomposition.kept),
    aliases: findAliases(decomposition, design.names),
    shifts,
    covarianceRoot: Number.isNaN(dispersion)
      ? undefined
      : scaleMatrix(basis ? multiply(basis, inverse) : inverse, Math.sqrt(dispersion ?? 1)),
    rank,
    dfResidual,
    deviance: Math.max(0, maximum.deviance),
    dispersion,
    iterations: maximum.iterations,
    converged: maximum.converged,
    separated,
    nullDeviance: Number.NaN,
    logLikelihood: Number.NaN,
    gain: Number.NaN,
  };
}

export function* fitGlm(training: Training, options: GlmOptions, context: FitContext): Passes<GlmState> {
  const problem = likelihoodOf(training, options);
  const found = yield* options.firth ? estimateFirth(problem) : estimate(problem);
  const state = describe(found);
  if (context.brief) return state;
  const { deviance, aliases, separated, converged, iterations, covarianceRoot } = state;
  for (const note of aliasNotes(aliases)) context.note(note);
  if (separated.length > 0) context.note(separationNote(problem, separated));
  else if (!converged)
    context.note(
      `The fit had not converged after ${iterations} iterations, so its estimates and tests are unreliable.`,
    );
  if (!covarianceRoot)
    context.note("There are as many coefficients as rows, so the fit is exact and inference is unavailable.");
  const unexplained = yield* nullDeviance(problem, found.baseline);
  const gain = options.firth
    ? (yield* fitSubmodel(found, () => false, true)).deviance - penalizedDeviance(found.maximum.last)
    : unexplained - deviance;
  const logLikelihood =
    training.target.task === "classification"
      ? -deviance / 2
      : distributions[problem.family].logLikelihood(problem.sample, deviance);
  return { ...state, nullDeviance: unexplained, logLikelihood, gain };
}
