export { type HeldOutRows, heldOutRows } from "./held-out.ts";
export {
  type BootstrapsOptions,
  bootstraps,
  folds,
  type HoldoutOptions,
  holdout,
  type KFoldOptions,
  kFold,
  leaveOneOut,
  outOfBag,
  type Resampling,
  type RollingOriginOptions,
  resamplingSchema,
  rollingOrigin,
} from "./plan.ts";
export {
  listedResamples,
  type Partitions,
  type Resample,
  type Resamples,
  resampleAt,
  resampleCount,
} from "./resamples.ts";
export { growthOrders, resolvePlan, type Source } from "./resolve.ts";
export { type Split, type SplitOptions, split } from "./split.ts";
export { describePlan, NO_STRUCTURE, nestedPlan, type Structure, structureOf } from "./structure.ts";
export {
  distinctSets,
  type Members,
  membersOf,
  rowsOfUnits,
  type Sets,
  sortKeys,
  strataOfUnits,
  unitsOf,
} from "./units.ts";
