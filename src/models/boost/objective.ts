import { FoldwiseError, formatNumber, gather, quote } from "../../common/index.ts";
import type { Target, Training } from "../../learner/index.ts";
import { type BoostOptions, lossOf, type RegressionLoss, refuse } from "./options.ts";
import { weightedMean, weightedQuantile } from "./weighted.ts";

export type Loss = RegressionLoss | "logistic" | "softmax";

/** What a fit minimises, and where it starts. */
export interface Objective {
  readonly loss: Loss;
  /** Huber's threshold, the quantile, or the position of the positive class. */
  readonly parameter: number;
  /** The size of the response. Gradients count in this unit, so that the user's units do not matter. */
  readonly unit: number;
  /** The best constant score for each output. */
  readonly start: Float64Array;
}

/** The median absolute deviation times this is Huber's usual threshold of 1.345 standard deviations. */
const HUBER_DEVIATIONS = 1.345 * 1.4826;
/** The least share that a class starts with, or mean that a count starts with, so that its logarithm is finite. */
const FLOOR = 1e-12;

export function lossFor(target: Target, options: BoostOptions): Loss {
  const loss = lossOf(options);
  if (target.task === "regression") return loss ?? "squared";
  if (loss !== undefined) refuse(`The ${loss} loss of boost needs a numeric response, not classes.`);
  return target.classes.length === 2 ? "logistic" : "softmax";
}

/** How many scores a row has, and so how many trees a round grows. */
export function outputCount(target: Target): number {
  return target.task === "regression" || target.classes.length === 2 ? 1 : target.classes.length;
}

function classObjective({ response, weights, target, frame }: Training, loss: Loss): Objective {
  if (loss === "softmax" && frame.offset !== undefined) {
    throw new FoldwiseError("unsupported", "boost takes an offset only with a numeric response or two classes.");
  }
  const totals = new Float64Array(target.classes.length);
  for (let index = 0; index < response.length; index++) totals[response[index]] += weights?.[index] ?? 1;
  const total = totals.reduce((sum, weight) => sum + weight);
  const logShares = totals.map((weight) => Math.log(Math.max(FLOOR, weight / total)));
  const { positive } = target;
  const start = loss === "softmax" ? logShares : Float64Array.of(logShares[positive] - logShares[1 - positive]);
  return { loss, parameter: positive, unit: 1, start };
}

function poissonObjective({ response, weights, target, frame, rows }: Training): Objective {
  const negative = response.find((count) => count < 0);
  if (negative !== undefined) {
    const found = `${quote(target.name)} has ${formatNumber(negative)}`;
    throw new FoldwiseError("bad-data", `The poisson loss needs a response of zero or more, but ${found}.`);
  }
  const unit = weightedMean(response, weights) || FLOOR;
  const exposure = frame.offset === undefined ? 1 : weightedMean(gather(frame.offset, rows).map(Math.exp), weights);
  return { loss: "poisson", parameter: 0, unit, start: Float64Array.of(Math.log(unit / exposure)) };
}

function distancesFrom(values: Float64Array, centre: number): Float64Array {
  const distances = new Float64Array(values.length);
  for (let index = 0; index < values.length; index++) distances[index] = Math.abs(values[index] - centre);
  return distances;
}

function residualObjective(training: Training, options: BoostOptions, loss: Loss): Objective {
  const { response, weights, frame, rows } = training;
  const { offset } = frame;
  const values = offset === undefined ? response : response.map((value, index) => value - offset[rows[index]]);
  const quantileOf = (of: Float64Array, share: number): number =>
    weightedQuantile(of.slice(), weights?.slice() ?? new Float64Array(of.length).fill(1), share);
  const share = options.quantile ?? 0.5;
  const centre = loss === "squared" ? weightedMean(values, weights) : quantileOf(values, share);
  const distances = distancesFrom(values, centre);
  const spread = weightedMean(distances, weights) || 1;
  const start = Float64Array.of(centre);
  if (loss !== "huber") return { loss, parameter: share, unit: spread, start };
  const delta = options.delta ?? HUBER_DEVIATIONS * (quantileOf(distances, 0.5) || spread);
  return { loss, parameter: delta, unit: Math.min(delta, spread), start };
}

export function objectiveOf(training: Training, options: BoostOptions): Objective {
  const loss = lossFor(training.target, options);
  // A lone class has nothing to learn, like a constant response.
  if (training.target.classes.length === 1) return residualObjective(training, options, "squared");
  if (training.target.task === "classification") return classObjective(training, loss);
  const objective = loss === "poisson" ? poissonObjective(training) : residualObjective(training, options, loss);
  if (Number.isFinite(objective.start[0] + objective.unit + 1 / objective.unit)) return objective;
  throw new FoldwiseError("bad-data", `${quote(training.target.name)} is too large or too small to boost. Rescale it.`);
}

/** One row's loss, up to terms that no score changes. For many classes, `score` is the log probability of its own. */
export function lossAt({ loss, parameter, unit }: Objective, score: number, actual: number): number {
  const error = (actual - score) / unit;
  switch (loss) {
    case "squared":
      return error * error;
    case "huber": {
      const quadratic = Math.min(Math.abs(error), parameter / unit);
      return quadratic * (Math.abs(error) - quadratic / 2);
    }
    case "poisson":
      return (Math.exp(score) - actual * score) / unit;
    case "logistic": {
      const against = actual === parameter ? -score : score;
      return Math.max(against, 0) + Math.log1p(Math.exp(-Math.abs(against)));
    }
    case "softmax":
      return -score;
    default:
      return error * (error < 0 ? parameter - 1 : parameter);
  }
}

/** Whether a Newton step says little about this loss, so that each leaf is solved from its rows' errors instead. */
export function solvesLeaves({ loss }: Objective): boolean {
  return loss === "absolute" || loss === "quantile" || loss === "huber";
}

/** The value for a leaf with these errors: their quantile, or for Huber's loss Friedman's step from their median. */
export function solveLeaf({ loss, parameter }: Objective, errors: Float64Array, weights: Float64Array): number {
  if (loss !== "huber") return weightedQuantile(errors, weights, parameter);
  const median = weightedQuantile(errors, weights, 0.5);
  for (let index = 0; index < errors.length; index++) {
    errors[index] = Math.max(-parameter, Math.min(parameter, errors[index] - median));
  }
  return median + weightedMean(errors, weights);
}
