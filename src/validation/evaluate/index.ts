export { type EvaluateOptions, type Evaluation, evaluate, trainingNotes } from "./evaluate.ts";
export { rowsToScore, scoredOf, takeTruth, truthOf, weightsOption } from "./truth.ts";
