import { defineLearner, type Family, type LearnerFactory } from "../../learner/index.ts";
import { type Ensemble, ensembleSchema, fitEnsemble } from "./ensemble.ts";
import { cutsJob } from "./fit/cuts.ts";
import { roundsJob } from "./fit/run.ts";
import { type BoostOptions, boostOptions, lossOf } from "./options.ts";
import { boostContributions, boostPredictor } from "./predict.ts";
import { type BoostFields, boostFields, boostSummary } from "./summary.ts";
import { boostGrid, compareSimplicity, predictPath, suggestBoost } from "./tuning.ts";

export { lossFor } from "./objective.ts";
export type { BoostFields, BoostOptions, Ensemble };

const family: Family<BoostOptions, Ensemble, BoostFields> = {
  name: "boost",
  options: boostOptions,
  tasks: ["regression", "classification"],
  missing: "route",
  jobs: [cutsJob, roundsJob],
  taskFor: (options) => (lossOf(options) === undefined ? undefined : "regression"),
  fit: fitEnsemble,
  predictor: boostPredictor,
  fields: boostFields,
  summary: boostSummary,
  contributions: boostContributions,
  stateSchema: ensembleSchema,
  grid: async (_training, options) => boostGrid(options),
  compareSimplicity,
  path: { options: ["trees"], predict: predictPath },
  suggest: suggestBoost,
};

/** Gradient-boosted trees. Without `trees`, it stops early on rows held out from its own training rows. */
export const boost: LearnerFactory<BoostOptions, BoostFields> = defineLearner(family);
