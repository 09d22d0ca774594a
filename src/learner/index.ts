export type * from "./family.ts";
export { briefContext, type Fitted, familyFit, fitPrepared, type Prepared, prepareFit, recipeOf } from "./fit.ts";
export { type AnyLearnerFactory, defineLearner, type Learner, type LearnerFactory, specOf } from "./learner.ts";
export {
  coreOf,
  createModel,
  type Model,
  type ModelCore,
  type ModelExtras,
  type ModelRecord,
  type PredictOptions,
} from "./model.ts";
export { chosenClasses, finishOutput, predictableRows, predictorOf } from "./output.ts";
export * from "./pipeline/index.ts";
export {
  describeUnseen,
  type Predicted,
  toLabels,
  toProbabilities,
  type UnseenLevel,
  withUnseen,
} from "./predictions.ts";
export { countTrainingRows, type Provenance, provenanceOf } from "./provenance.ts";
export { checkSpecOptions, familyOf, type LearnerSpec, registerFamily, type SpecOptions } from "./spec.ts";
