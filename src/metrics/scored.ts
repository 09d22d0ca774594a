import { gather } from "../common/index.ts";
import { dotProduct, mean } from "../math/index.ts";
import type { Label } from "../table/index.ts";

/** Predictions beside the truth, with nothing missing. */
export interface Scored {
  readonly task: "regression" | "classification";
  /** Values, or positions in `classes`. */
  readonly actual: Float64Array;
  /** Values, or positions in `classes`. */
  readonly predicted: Float64Array;
  /** Row after row, one for each class. */
  readonly probabilities?: Float64Array;
  /** Empty for regression. */
  readonly classes: readonly Label[];
  /** The position in `classes` of the positive one. At −1, scores of one class are averaged over all. */
  readonly positive: number;
  readonly weights?: Float64Array;
}

/** A way to score predictions. */
export interface Metric {
  readonly name: string;
  readonly task: Scored["task"];
  readonly direction: "minimize" | "maximize";
  /** NaN where the score is undefined, as AUC is for rows of one class. */
  score(scored: Scored): number;
}

/** The given rows of `scored`, which may repeat. */
export function takeScored(scored: Scored, rows: ArrayLike<number>): Scored {
  const { probabilities, weights, classes } = scored;
  return {
    ...scored,
    actual: gather(scored.actual, rows),
    predicted: gather(scored.predicted, rows),
    probabilities: probabilities && gatherRows(probabilities, classes.length, rows),
    weights: weights && gather(weights, rows),
  };
}

function gatherRows(values: Float64Array, width: number, rows: ArrayLike<number>): Float64Array {
  const picked = new Float64Array(rows.length * width);
  for (let index = 0; index < rows.length; index++) {
    for (let column = 0; column < width; column++)
      picked[index * width + column] = values[rows[index] * width + column];
  }
  return picked;
}

/** The rows that count: those with a truth, a prediction and, where there are weights, one above zero. */
export function scorableRows({ actual, predicted, weights }: Scored): Int32Array {
  const rows = new Int32Array(actual.length);
  let count = 0;
  for (let row = 0; row < actual.length; row++) {
    const isMissing = Number.isNaN(actual[row]) || Number.isNaN(predicted[row]);
    if (!isMissing && (weights === undefined || weights[row] > 0)) rows[count++] = row;
  }
  return rows.subarray(0, count);
}

/** The weighted mean over the rows of `valueAt(row)`. */
export function meanOverRows({ actual, weights }: Scored, valueAt: (row: number) => number): number {
  let sum = 0;
  let total = 0;
  for (let row = 0; row < actual.length; row++) {
    const weight = weights === undefined ? 1 : weights[row];
    sum += weight * valueAt(row);
    total += weight;
  }
  return sum / total;
}

export function meanOfDefined(values: readonly number[]): number {
  return mean(values.filter((value) => !Number.isNaN(value)));
}

/** How many equally weighted rows would give a mean as precise as these do (Kish, 1965). */
export function effectiveCount(rowCount: number, weights?: Float64Array): number {
  if (weights === undefined) return rowCount;
  return weights.reduce((sum, weight) => sum + weight, 0) ** 2 / dotProduct(weights, weights);
}
