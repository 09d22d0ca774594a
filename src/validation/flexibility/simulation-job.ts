import { allRows, FoldwiseError } from "../../common/index.ts";
import type { Job } from "../../execution/index.ts";
import type { LearnerSpec } from "../../learner/index.ts";
import { hashSeed, random } from "../../math/index.ts";
import { listedResamples, NO_STRUCTURE } from "../../resampling/index.ts";
import { type Column, fromColumns } from "../../table/index.ts";
import { predictHeldOut } from "../engine/predict.ts";
import type { HeldOutRecord } from "../engine/record.ts";
import { settingOf } from "../engine/setting.ts";
import { nestedFoldJob } from "../tuning/tune.ts";

/** Fixed predictors with a known truth. The first `trainSize` rows train, and those from `firstJudged` are predicted. */
export interface World {
  readonly names: readonly string[];
  readonly columns: readonly Column[];
  readonly response: string;
  readonly truth: Float64Array;
  readonly noise: number;
  readonly trainSize: number;
  readonly firstJudged: number;
  readonly specs: readonly LearnerSpec[];
}

/** Each task draws new noise, refits every candidate, and returns their predictions. */
export const simulationJob: Job<World, number, Float64Array[]> = {
  name: "validation.simulation",
  start: (world) => async (simulation, context) => {
    const { specs, truth, noise } = world;
    const seed = hashSeed(context.seed, simulation);
    const stream = random(seed);
    const response: Column = { type: "number", values: truth.map((value) => value + noise * stream.normal()) };
    const table = fromColumns([...world.names, world.response], [...world.columns, response]);
    const setting = settingOf(specs, { table, rows: allRows(world.trainSize), structure: NO_STRUCTURE, seed });
    if (setting.target.task !== "regression") {
      throw new FoldwiseError("unsupported", "biasVariance takes squared error apart, so it needs a regression.");
    }
    const resamples = listedResamples([
      { train: setting.rows, heldOut: allRows(truth.length).slice(world.firstJudged) },
    ]);
    const { records } = await predictHeldOut({ specs, setting, job: nestedFoldJob }, resamples, { ...context, seed });
    return records.map(predictionsOf);
  },
};

function predictionsOf({ failure, predicted }: HeldOutRecord): Float64Array {
  if (failure) throw new FoldwiseError(failure.code, failure.message);
  if (!predicted.some(Number.isNaN)) return predicted;
  throw new FoldwiseError(
    "bad-data",
    "biasVariance needs a prediction for every row, but some have a missing predictor.",
  );
}
