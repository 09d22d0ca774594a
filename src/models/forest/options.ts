import { flag, type OptionSchemas, positiveNumber, wholeNumber } from "../../common/index.ts";
import type { Target, Task } from "../../learner/index.ts";
import { criterionFor, type GrowthRules, growthOptions, type TreeOptions } from "../tree/index.ts";

/** The options of `forest`. The defaults are randomForest's. */
export interface ForestOptions extends Pick<TreeOptions, "maxDepth" | "criterion"> {
  /** Default 500. */
  readonly trees?: number;
  /** The features drawn at each split; all of them gives bagging. Default: a third, or for classes the square root. */
  readonly mtry?: number;
  /** The fewest rows in a node that may split. Default 6, or for classes 2. */
  readonly minSplit?: number;
  /** The fewest rows in a leaf. Default 1. */
  readonly minLeaf?: number;
  /** Whether each tree draws its rows with replacement. Default true. */
  readonly replace?: boolean;
  /** The draws for each tree, as a share of the rows. Default 1, or 0.632 without replacement. */
  readonly sampleShare?: number;
}

export const DEFAULT_TREES = 500;
const MOST_TREES = 100_000;

export function forestOptions(): OptionSchemas<ForestOptions> {
  return {
    trees: wholeNumber(1, MOST_TREES),
    mtry: wholeNumber(1),
    ...growthOptions(),
    replace: flag(),
    sampleShare: positiveNumber(1),
  };
}

export function mtryOf(options: ForestOptions, task: Task, featureCount: number): number {
  const usual = Math.floor(task === "regression" ? featureCount / 3 : Math.sqrt(featureCount));
  return Math.min(featureCount, options.mtry ?? Math.max(1, usual));
}

export function forestRules(options: ForestOptions, target: Target, featureCount: number): GrowthRules {
  const { minSplit = target.task === "regression" ? 6 : 2, minLeaf = 1, maxDepth = Infinity } = options;
  return {
    minSplit: Math.max(minSplit, 2 * minLeaf),
    minLeaf,
    maxDepth,
    minGain: 0,
    criterion: criterionFor(options.criterion, target),
    classCount: target.classes.length,
    mtry: mtryOf(options, target.task, featureCount),
    placesMissing: true,
    mostLevelsToEnumerate: 8,
    // The most that randomForest takes.
    mostLevelsToTrust: 53,
  };
}
