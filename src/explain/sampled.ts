import { allRows, FoldwiseError } from "../common/index.ts";
import type { Model } from "../learner/index.ts";
import { drawDistinct, fastRandom } from "../math/index.ts";
import type { ByColumn } from "./exact.ts";
import { atMost, type Inputs, predictInputs, takeInputs } from "./inputs.ts";

function predictableRows(model: Model, inputs: Inputs): Int32Array {
  const { values } = predictInputs(model, inputs);
  const outputs = values.length / inputs.rowCount;
  return allRows(inputs.rowCount).filter((row) => !Number.isNaN(values[row * outputs]));
}

/**
 * Shapley values by sampling (Štrumbelj and Kononenko, 2014). Each walk starts from a background row, takes on the
 * explained row's columns one at a time, and credits each with the change it makes. The changes of a walk add up to
 * the whole difference, so the estimates add up too. Walking each order both ways makes pairwise interactions exact.
 */
export function sampledContributions(
  model: Model,
  inputs: Inputs,
  background: Inputs,
  { samples, seed }: { readonly samples: number; readonly seed: number },
): ByColumn {
  const starts = atMost(predictableRows(model, background), samples, seed);
  if (starts.length === 0) throw new FoldwiseError("too-little-data", "No row of the background can be predicted.");
  const rows = predictableRows(model, inputs);
  const explained = takeInputs(inputs, rows);
  const [outputs, width] = [Math.max(1, model.classes.length), inputs.columns.length];
  const values = new Float64Array(rows.length * outputs * width);
  const baseline = new Float64Array(outputs);
  const stream = fastRandom(seed);
  // Every background row is used equally often.
  const pairs = rows.length === 0 ? 0 : starts.length * Math.ceil(samples / starts.length);
  for (let pair = 0; pair < pairs; pair++) {
    const start = takeInputs(background, new Int32Array(rows.length).fill(starts[pair % starts.length]));
    const first = predictInputs(model, start).values;
    for (let output = 0; output < outputs; output++) baseline[output] += first[output] / pairs;
    const order = drawDistinct(stream, width);
    for (const steps of [order, order.toReversed()]) {
      const columns = [...start.columns];
      let before = first;
      for (const column of steps) {
        columns[column] = explained.columns[column];
        const after = predictInputs(model, { columns, rowCount: rows.length }).values;
        before = credit(values.subarray(column), width, before, after, 2 * pairs);
      }
    }
  }
  return { scale: model.task === "regression" ? "response" : "probability", baseline, values, rows };
}

/** Adds one step of a walk. A mix of two rows that has no prediction, as under log(a - b), makes no change. */
function credit(
  values: Float64Array,
  width: number,
  before: Float64Array,
  after: Float64Array,
  walks: number,
): Float64Array {
  const reached = new Float64Array(after.length);
  for (let slot = 0; slot < after.length; slot++) {
    reached[slot] = Number.isNaN(after[slot]) ? before[slot] : after[slot];
    values[slot * width] += (reached[slot] - before[slot]) / walks;
  }
  return reached;
}
