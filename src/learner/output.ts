import type { Frame } from "../formula/index.ts";
import type { Output, Predictor } from "./family.ts";
import { type Fitted, familyFit } from "./fit.ts";
import { completeRows, type Pipeline, toResponseScale } from "./pipeline/index.ts";
import { familyOf, type LearnerSpec } from "./spec.ts";

/** Those of `rows` that a learner can predict, in order. */
export function predictableRows(spec: LearnerSpec, frame: Frame, rows: Int32Array): Int32Array {
  return familyOf(spec).missing === "route" ? rows : completeRows(frame, rows);
}

function spread({ values, choices }: Output, width: number, predicted: Int32Array, rows: Int32Array): Output {
  const allValues = new Float64Array(rows.length * width).fill(Number.NaN);
  const allChoices = choices && new Int32Array(rows.length).fill(-1);
  for (let from = 0, to = 0; from < predicted.length; to++) {
    if (rows[to] !== predicted[from]) continue;
    for (let column = 0; column < width; column++) allValues[to * width + column] = values[from * width + column];
    if (allChoices) allChoices[to] = choices[from];
    from++;
  }
  return { values: allValues, choices: allChoices };
}

/** A family's output for `predicted`, on the user's scale and with NaN for the other entries of `rows`. */
export function finishOutput(pipeline: Pipeline, output: Output, predicted: Int32Array, rows: Int32Array): Output {
  const { task, classes } = pipeline.target;
  const scaled = task === "regression" ? { values: toResponseScale(pipeline, output.values) } : output;
  return predicted.length === rows.length ? scaled : spread(scaled, Math.max(1, classes.length), predicted, rows);
}

/** Predicts any rows of a frame on the user's scale, with NaN for those that the learner cannot predict. */
export function predictorOf(fitted: Fitted): Predictor {
  const predict = familyOf(fitted.spec).predictor(familyFit(fitted));
  return (frame, rows) => {
    const predicted = predictableRows(fitted.spec, frame, rows);
    const output = predicted.length > 0 ? predict(frame, predicted) : { values: new Float64Array(0) };
    return finishOutput(fitted.pipeline, output, predicted, rows);
  };
}

/** Each row's class: the family's own choice, or else the first most probable. −1 stands for none. */
export function chosenClasses({ values, choices }: Output, classCount: number): Int32Array {
  if (choices) return choices;
  const chosen = new Int32Array(values.length / classCount);
  for (let row = 0, start = 0; row < chosen.length; row++, start += classCount) {
    let best = 0;
    for (let other = 1; other < classCount; other++) if (values[start + other] > values[start + best]) best = other;
    chosen[row] = Number.isNaN(values[start]) ? -1 : best;
  }
  return chosen;
}
