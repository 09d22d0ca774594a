export { additionsSchema, openModel } from "./additions.ts";
export * from "./bootstrap/index.ts";
export { type CompareOptions, type Comparison, compare, type Standing } from "./compare.ts";
export { type ConformalOptions, conformal } from "./conformal/conformal.ts";
export type { ConformalInterval, IntervalPredictor } from "./conformal/intervals.ts";
export { type CrossValidateOptions, type CrossValidation, crossValidate } from "./cross-validate.ts";
export type { Difference } from "./differences.ts";
export type { Score } from "./engine/score.ts";
export * from "./evaluate/index.ts";
export {
  type BiasVariance,
  type BiasVarianceOptions,
  biasVariance,
  type ErrorParts,
} from "./flexibility/bias-variance.ts";
export {
  type LearningCurve,
  type LearningCurveOptions,
  type LearningPoint,
  learningCurve,
} from "./flexibility/learning-curve.ts";
export { type ValidationCurve, type ValidationCurveOptions, validationCurve } from "./flexibility/validation-curve.ts";
export type { FoldResult } from "./held-out.ts";
export { validationJobs } from "./jobs.ts";
export { candidateText } from "./tuning/candidates.ts";
export type { Candidate, Grid } from "./tuning/grid.ts";
export { fitModel, type TunedOptions, tuned, wholeScope } from "./tuning/tuned.ts";
export type { CandidateScores, Tuning } from "./tuning/tuning.ts";
