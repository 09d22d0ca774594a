import { counted } from "../../common/index.ts";
import { type Frame, refuseOffset } from "../../formula/index.ts";
import type { Family, Fit, FitContext, Output, Predictor, Problem, Training } from "../../learner/index.ts";
import { compareRestraints } from "../tree/index.ts";
import { completeForest, type ForestFields, forestFields, forestSummary } from "./fields.ts";
import { forestJob, growForest } from "./grow.ts";
import { DEFAULT_TREES, type ForestOptions, forestOptions, mtryOf } from "./options.ts";
import { scoreOutOfBag } from "./out-of-bag.ts";
import { contributions, predictBySize, predictSizes } from "./predict.ts";
import { type ForestState, forestStateSchema, treeCount } from "./state.ts";

function fit(training: Training, options: ForestOptions, context: FitContext): Promise<ForestState> {
  refuseOffset("forest", training.frame);
  const featureCount = training.frame.values.length;
  if (options.mtry !== undefined && options.mtry > featureCount) {
    context.note(`mtry is ${options.mtry}, so each split tries all of the ${counted(featureCount, "predictor")}.`);
  }
  return growForest(training, options, context);
}

function predictor({ state, target }: Fit<ForestOptions, ForestState>): Predictor {
  const sizes = [treeCount(state)];
  return (frame: Frame, rows: Int32Array): Output => predictBySize(state, target, frame, rows, sizes)[0];
}

async function outOfBag(training: Training, options: ForestOptions, context: FitContext): Promise<Output> {
  return { values: scoreOutOfBag(await growForest(training, options, context), options, training).values };
}

/** Breiman's advice: the default `mtry`, half of it and twice it. */
async function grid({ frame, target }: Training, options: ForestOptions): Promise<ForestOptions[]> {
  const featureCount = frame.values.length;
  if (options.mtry !== undefined || featureCount < 2) return [{}];
  const usual = mtryOf(options, target.task, featureCount);
  return [...new Set([Math.ceil(usual / 2), usual, Math.min(featureCount, 2 * usual)])].map((mtry) => ({ mtry }));
}

function restraints(options: ForestOptions): number[] {
  const { trees = DEFAULT_TREES, maxDepth = Infinity, minLeaf = 1, minSplit = 0, mtry = 0 } = options;
  return [-trees, -maxDepth, minLeaf, minSplit, -mtry];
}

/** More rows steady each tree, so a large table makes do with fewer trees, and with larger leaves. */
function suggest({ rowCount }: Problem): ForestOptions[] {
  if (rowCount <= 10_000) return [{}];
  return [rowCount <= 100_000 ? { trees: 200 } : { trees: 100, minLeaf: 5, sampleShare: 100_000 / rowCount }];
}

export const forestFamily: Family<ForestOptions, ForestState, ForestFields> = {
  name: "forest",
  options: forestOptions(),
  tasks: ["regression", "classification"],
  missing: "route",
  jobs: [forestJob],
  fit,
  predictor,
  fields: forestFields,
  summary: forestSummary,
  contributions,
  stateSchema: forestStateSchema,
  complete: completeForest,
  grid,
  compareSimplicity: (first: ForestOptions, second: ForestOptions): number =>
    compareRestraints(restraints(first), restraints(second)),
  path: { options: ["trees"], predict: predictSizes },
  outOfBag,
  suggest,
};
