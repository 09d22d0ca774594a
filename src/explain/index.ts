export {
  type ColumnContributions,
  type ContributionOptions,
  contributions,
  type RowContributions,
} from "./contributions.ts";
export {
  type DependenceCurve,
  type DependenceOptions,
  type PartialDependence,
  partialDependence,
} from "./dependence.ts";
export { hasExactContributions } from "./exact.ts";
export {
  type ImportanceOptions,
  type PermutationImportance,
  permutationImportance,
  type ShuffledColumn,
} from "./importance.ts";
