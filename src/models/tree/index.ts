import { defineLearner, type LearnerFactory } from "../../learner/index.ts";
import { type TreeFields, treeFamily } from "./family.ts";
import type { TreeOptions } from "./options.ts";

export type { CpRow } from "./complexity.ts";
export type { TreeFields } from "./family.ts";
export { TreeBuilder } from "./flat/builder.ts";
export { DetourWalker } from "./flat/detours.ts";
export { addLeaves } from "./flat/predict.ts";
export { addShapleyValues, type Credit, leafCredit } from "./flat/shap.ts";
export { flatTreesSchema } from "./flat/stored.ts";
export {
  CATEGORICAL,
  FEATURE_SHIFT,
  type FlatTrees,
  LEAF,
  levelsOnSide,
  NEITHER,
  SIDE_MASK,
  type Side,
  thresholdBetween,
  treeEnd,
} from "./flat/trees.ts";
export { blockSize, Walker } from "./flat/walker.ts";
export { largestAt } from "./grow/class-criteria.ts";
export { type Division, Grower, type GrowthRules, type Policy } from "./grow/grower.ts";
export { type RankedColumn, rankColumns } from "./grow/ranks.ts";
export { type ColumnImportance, impurityImportance, rankImportance, sourceColumns } from "./importance.ts";
export type { TreeNode, TreeRule, TreeSplit } from "./nodes.ts";
export { criterionFor, growthOptions, type PruneOptions, type TreeOptions } from "./options.ts";
export type { TreeState } from "./state.ts";
export { compareRestraints } from "./tuning.ts";

/** A classification or regression tree, grown and pruned as R's rpart does it. */
export const tree: LearnerFactory<TreeOptions, TreeFields> = defineLearner(treeFamily);
