import { defineLearner, type LearnerFactory } from "../../learner/index.ts";
import { forestFamily } from "./family.ts";
import type { ForestFields } from "./fields.ts";
import type { ForestOptions } from "./options.ts";

export type { ForestFields, OutOfBag } from "./fields.ts";
export type { ForestOptions } from "./options.ts";
export type { ForestState } from "./state.ts";

/** A random forest, or bagged trees when `mtry` is the number of predictors. */
export const forest: LearnerFactory<ForestOptions, ForestFields> = defineLearner(forestFamily);
