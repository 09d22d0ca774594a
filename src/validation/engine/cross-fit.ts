import type { Context } from "../../execution/index.ts";
import { briefContext, familyOf, finishOutput, type LearnerSpec, type Training } from "../../learner/index.ts";
import type { HeldOutRows, Partitions } from "../../resampling/index.ts";
import { type Forecast, failureOf, forecastOf } from "./forecast.ts";
import type { HeldOutRecord } from "./record.ts";
import { hasSteps, type Setting, tryToPrepare } from "./setting.ts";

/** Candidates that share a preparation, and the records that their predictions go to. */
export interface Squad {
  readonly specs: readonly LearnerSpec[];
  readonly records: readonly HeldOutRecord[];
}

const NO_FOLD = -1;
const SEVERAL_FOLDS = -2;

/** Takes a family's shortcut through all folds at once. Returns, for each resample, whether that settled it. */
export async function crossFit(
  { specs, records }: Squad,
  setting: Setting,
  { foldCount, repeats }: Partitions,
  heldOut: HeldOutRows,
  context: Context,
): Promise<Uint8Array> {
  const isSettled = new Uint8Array(foldCount * repeats.length);
  const family = familyOf(specs[0]);
  if (!family.crossFit || specs[0].tuning || hasSteps(specs[0])) return isSettled;
  const prepared = tryToPrepare(specs[0], setting.prepare);
  if (!prepared?.isDataFree || prepared.training.rows.length !== setting.rows.length) return isSettled;
  const { pipeline, training } = prepared;
  const candidates = specs.map(({ options }) => options);
  for (const [repeat, foldOfRow] of repeats.entries()) {
    const isFoldSettled = isSettled.subarray(repeat * foldCount, (repeat + 1) * foldCount).fill(1);
    for (const fold of foldsThatOwnALevel(training, foldOfRow)) isFoldSettled[fold] = 0;
    if (!isFoldSettled.includes(1)) continue;
    const outputs = await family
      .crossFit(training, candidates, foldOfRow, briefContext(context))
      .catch((error: unknown) => void failureOf(error));
    if (outputs === undefined) return isSettled.fill(0, repeat * foldCount);
    const next = heldOut.starts.slice(repeat * foldCount);
    const places = foldOfRow.map((fold) => next[fold]++);
    for (const [index, output] of outputs.entries()) {
      const finished = finishOutput(pipeline, output, training.rows, training.rows);
      const forecast = forecastOf(finished, pipeline.target, setting.target);
      scatter(forecast, records[index], places);
      unsettleGaps(forecast.predicted, foldOfRow, isFoldSettled);
    }
  }
  return isSettled;
}

/** The folds that hold every row of some level or class. Without such a fold the encoding differs, so it is refitted. */
function foldsThatOwnALevel({ frame, rows, response, target }: Training, foldOfRow: Int32Array): number[] {
  const owners = (levelCount: number, levelAt: (position: number) => number): number[] => {
    const owner = new Int32Array(levelCount).fill(NO_FOLD);
    for (let position = 0; position < rows.length; position++) {
      const level = levelAt(position);
      const fold = foldOfRow[position];
      if (level >= 0 && owner[level] !== fold) owner[level] = owner[level] === NO_FOLD ? fold : SEVERAL_FOLDS;
    }
    return Array.from(owner.filter((fold) => fold >= 0));
  };
  const ofLevels = frame.layout.features.flatMap((feature, index) =>
    feature.kind === "categorical" ? owners(feature.levels.length, (at) => frame.values[index][rows[at]]) : [],
  );
  return target.task === "regression" ? ofLevels : ofLevels.concat(owners(target.classes.length, (at) => response[at]));
}

function scatter({ predicted, probabilities }: Forecast, to: Forecast, places: Int32Array): void {
  for (let position = 0; position < places.length; position++) to.predicted[places[position]] = predicted[position];
  if (!probabilities || !to.probabilities) return;
  const width = probabilities.length / places.length;
  for (let position = 0; position < places.length; position++) {
    for (let column = 0; column < width; column++) {
      to.probabilities[places[position] * width + column] = probabilities[position * width + column];
    }
  }
}

function unsettleGaps(predicted: Float64Array, foldOfRow: Int32Array, isFoldSettled: Uint8Array): void {
  for (let position = 0; position < predicted.length; position++) {
    if (Number.isNaN(predicted[position])) isFoldSettled[foldOfRow[position]] = 0;
  }
}
