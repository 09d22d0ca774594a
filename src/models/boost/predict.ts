import { FoldwiseError } from "../../common/index.ts";
import type { Frame } from "../../formula/index.ts";
import type { Contributions, Fit, Output, Predictor } from "../../learner/index.ts";
import { addLeaves, addShapleyValues, leafCredit } from "../tree/index.ts";
import type { Ensemble } from "./ensemble.ts";
import { type Loss, lossFor } from "./objective.ts";
import type { BoostOptions } from "./options.ts";

export type BoostFit = Fit<BoostOptions, Ensemble>;

/** Each row's scores before the first tree. */
function startingScores({ start }: Ensemble, { offset }: Frame, rows: Int32Array): Float64Array {
  const outputs = start.length;
  const scores = new Float64Array(rows.length * outputs);
  for (let index = 0; index < rows.length; index++) {
    const shift = offset === undefined ? 0 : offset[rows[index]];
    for (let output = 0; output < outputs; output++) scores[index * outputs + output] = start[output] + shift;
  }
  return scores;
}

function twoClasses(scores: Float64Array, positive: number): Float64Array {
  const probabilities = new Float64Array(2 * scores.length);
  for (let index = 0; index < scores.length; index++) {
    const odds = Math.exp(-Math.abs(scores[index]));
    const likelier = scores[index] > 0 ? positive : 1 - positive;
    probabilities[2 * index + likelier] = 1 / (1 + odds);
    probabilities[2 * index + 1 - likelier] = odds / (1 + odds);
  }
  return probabilities;
}

function softmax(scores: Float64Array, classes: number): Float64Array {
  for (let start = 0; start < scores.length; start += classes) {
    const end = start + classes;
    let largest = -Infinity;
    let sum = 0;
    for (let at = start; at < end; at++) largest = Math.max(largest, scores[at]);
    for (let at = start; at < end; at++) {
      scores[at] = Math.exp(scores[at] - largest);
      sum += scores[at];
    }
    for (let at = start; at < end; at++) scores[at] /= sum;
  }
  return scores;
}

/** From scores, which it may overwrite, to values or probabilities. */
function toOutput({ target }: BoostFit, loss: Loss, scores: Float64Array): Output {
  if (loss === "logistic") return { values: twoClasses(scores, target.positive) };
  if (loss === "softmax") return { values: softmax(scores, target.classes.length) };
  return { values: loss === "poisson" ? scores.map(Math.exp) : scores };
}

export function boostPredictor(fit: BoostFit): Predictor {
  const { state } = fit;
  const loss = lossFor(fit.target, fit.options);
  const tally = { outputs: state.start.length };
  return (frame: Frame, rows: Int32Array): Output => {
    const scores = startingScores(state, frame, rows);
    addLeaves(state.trees, frame, rows, scores, tally);
    return toOutput(fit, loss, scores);
  };
}

/** What the first so many rounds predict, for each of several numbers, in one pass over the trees. */
export function predictStages(fit: BoostFit, frame: Frame, rows: Int32Array, stages: number[]): Map<number, Output> {
  const { state } = fit;
  const loss = lossFor(fit.target, fit.options);
  const outputs = state.start.length;
  const scores = startingScores(state, frame, rows);
  const predicted = new Map<number, Output>();
  let done = 0;
  for (const rounds of stages.toSorted((first, second) => first - second)) {
    addLeaves(state.trees, frame, rows, scores, { from: done * outputs, to: rounds * outputs, outputs });
    predicted.set(rounds, toOutput(fit, loss, scores.slice()));
    done = rounds;
  }
  return predicted;
}

const SCALES: Partial<Record<Loss, string>> = { poisson: "log", logistic: "log-odds", softmax: "log-odds" };

export function boostContributions(fit: BoostFit, frame: Frame, rows: Int32Array): Contributions {
  if (frame.offset !== undefined) {
    throw new FoldwiseError("unsupported", "The contributions of boost cannot add up to a prediction with an offset.");
  }
  const { start, trees } = fit.state;
  const sums = { baseline: start.slice(), values: new Float64Array(rows.length * start.length * frame.values.length) };
  addShapleyValues(trees, frame, rows, leafCredit(trees, start.length), sums);
  return { scale: SCALES[lossFor(fit.target, fit.options)] ?? "response", ...sums };
}
