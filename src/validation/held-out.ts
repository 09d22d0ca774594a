import { type Output, type Target, toLabels, type UnseenLevel } from "../learner/index.ts";
import type { HeldOutRows } from "../resampling/index.ts";
import type { Label } from "../table/index.ts";
import type { HeldOutRecord } from "./engine/record.ts";

/** What happened in one fold. */
export interface FoldResult {
  /** The indices of the held-out rows. */
  readonly rows: readonly number[];
  /** One for each of `rows`. */
  readonly predictions: readonly (Label | null)[];
  /** The number of training rows. */
  readonly trainSize: number;
  /** What a tuned learner chose from this fold's training rows. */
  readonly options?: object;
}

/** One prediction for each row of the table: NaN if it was never held out, and the mean if it was several times. */
export function outputByRow(
  record: HeldOutRecord,
  { rows }: HeldOutRows,
  { classes }: Target,
  rowCount: number,
): Output {
  const { predicted, probabilities = predicted } = record;
  const width = Math.max(1, classes.length);
  const values = new Float64Array(rowCount * width);
  const counts = new Int32Array(rowCount);
  const choices = new Int32Array(rowCount).fill(-1);
  let isRepeated = false;
  for (let place = 0; place < rows.length; place++) {
    if (Number.isNaN(predicted[place])) continue;
    const row = rows[place];
    if (counts[row]++ > 0) isRepeated = true;
    choices[row] = predicted[place];
    for (let column = 0; column < width; column++)
      values[row * width + column] += probabilities[place * width + column];
  }
  for (let index = 0; index < values.length; index++) values[index] /= counts[Math.floor(index / width)];
  return { values, choices: isRepeated ? undefined : choices };
}

export function foldResults(
  record: HeldOutRecord,
  { rows, starts, trainSizes }: HeldOutRows,
  target: Target,
): FoldResult[] {
  const { predicted, chosen } = record;
  const choices = Int32Array.from(predicted, (position) => (Number.isNaN(position) ? -1 : position));
  const labels = toLabels({ values: predicted, choices }, target);
  return Array.from(trainSizes, (trainSize, fold) => ({
    rows: Array.from(rows.subarray(starts[fold], starts[fold + 1])),
    predictions: labels.slice(starts[fold], starts[fold + 1]),
    trainSize,
    ...(chosen[fold] && { options: chosen[fold] }),
  }));
}

/** The levels that some fold's training rows lacked, with their counts over all folds. */
export function unseenInFolds({ unseen }: HeldOutRecord): UnseenLevel[] {
  const totals = new Map<string, UnseenLevel>();
  for (const { column, level, count } of unseen.flatMap((levels) => levels ?? [])) {
    const key = JSON.stringify([column, level]);
    totals.set(key, { column, level, count: count + (totals.get(key)?.count ?? 0) });
  }
  return [...totals.values()];
}
