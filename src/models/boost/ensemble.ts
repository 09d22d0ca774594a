import * as v from "valibot";
import { counted, type StoredSchema, storedCount } from "../../common/index.ts";
import type { Layout } from "../../formula/index.ts";
import type { FitContext, Target, Training } from "../../learner/index.ts";
import { type FlatTrees, flatTreesSchema } from "../tree/index.ts";
import { learnCuts } from "./fit/cuts.ts";
import { runRounds } from "./fit/run.ts";
import { objectiveOf, outputCount } from "./objective.ts";
import { type BoostOptions, settingsOf } from "./options.ts";
import { stopEarly } from "./stopping.ts";

/** A fitted boosting model. Each round has one tree for each output, and the leaves include the learning rate. */
export interface Ensemble {
  /** Each output's score before the first tree. */
  readonly start: Float64Array;
  readonly trees: FlatTrees;
  /** For each feature: the gain of its splits, in no particular unit. */
  readonly gains: Float64Array;
  /** How many rows early stopping held out, or 0. */
  readonly heldOutRows: number;
}

export async function fitEnsemble(training: Training, options: BoostOptions, context: FitContext): Promise<Ensemble> {
  const { frame, rows } = training;
  const settings = settingsOf(training, options);
  const objective = objectiveOf(training, options);
  const cuts = await learnCuts(frame, rows, settings.bins, context);
  const course = { frame, cuts, settings, objective };
  const { rounds, heldOutRows, isCutShort } =
    options.trees === undefined
      ? await stopEarly(course, training, options, context)
      : { rounds: options.trees, heldOutRows: 0, isCutShort: false };
  if (isCutShort) {
    context.note(`The held-out loss was still falling at ${counted(rounds, "tree")}. Give "trees" to grow more.`);
  }
  const { trees, gains } = await runRounds({ ...course, rounds, patience: Infinity }, training, context);
  return { start: objective.start, trees, gains, heldOutRows };
}

export function ensembleSchema(layout: Layout, target: Target): StoredSchema<Ensemble> {
  const outputs = outputCount(target);
  const doubles = v.instance(Float64Array);
  const shape: StoredSchema<Ensemble> = v.object({
    start: doubles,
    trees: flatTreesSchema(layout),
    gains: doubles,
    heldOutRows: storedCount(),
  });
  const fits = ({ start, trees, gains }: Ensemble): boolean =>
    start.length === outputs &&
    start.every(Number.isFinite) &&
    trees.roots.length % outputs === 0 &&
    gains.length === layout.features.length;
  return v.pipe(shape, v.check(fits, "trees for each output and a gain for each predictor"));
}
