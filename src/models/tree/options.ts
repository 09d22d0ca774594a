import { FoldwiseError, numberIn, type OptionSchemas, oneOf, wholeNumber } from "../../common/index.ts";
import type { Target } from "../../learner/index.ts";
import type { CriterionName } from "./grow/class-criteria.ts";
import type { GrowthRules } from "./grow/grower.ts";

export type PruningMeasure = "deviance" | "misclassification";

/** How far to prune. Of several limits, the strictest holds. */
export interface PruneOptions {
  /** The cost of a leaf, as a share of the root's error. Default 0.01, or 0 beside any other limit here. */
  readonly cp?: number;
  /** The cost of a leaf for each unit of training weight: scikit-learn's `ccp_alpha`. */
  readonly alpha?: number;
  /** The cost of a leaf in the error's own units: `k` in R's tree package. */
  readonly leafCost?: number;
  /** The subtree of the pruning sequence with this many leaves, or else the next larger one. */
  readonly leaves?: number;
  /** The error that pruning weighs. Default: misclassification for classes, unless the criterion is deviance. */
  readonly pruneBy?: PruningMeasure;
}

/** The options of `tree`. The defaults are rpart's. */
export interface TreeOptions extends PruneOptions {
  /** The fewest rows in a node that may split. Default 20, or three times `minLeaf`. */
  readonly minSplit?: number;
  /** The fewest rows in a leaf. Default: a third of `minSplit`. */
  readonly minLeaf?: number;
  /** The root has depth 0. Default: no limit. */
  readonly maxDepth?: number;
  /** The impurity that splits reduce. Default: Gini for classes; numbers always use the deviance. */
  readonly criterion?: CriterionName;
  /** The share of the root's impurity that a split must remove by itself. Default 0. */
  readonly minGain?: number;
  /** The most surrogate splits to keep at a node. Default 5. */
  readonly surrogates?: number;
  /** What a row does when neither a split nor its surrogates can place it. Default: it follows the majority. */
  readonly missing?: "majority" | "stop";
  /** rpart's one-pass pruning sequence, the default, or the optimal weakest-link one. */
  readonly sequence?: "rpart" | "optimal";
}

export function pruneOptions(): OptionSchemas<PruneOptions> {
  return {
    cp: numberIn(0),
    alpha: numberIn(0),
    leafCost: numberIn(0),
    leaves: wholeNumber(1),
    pruneBy: oneOf("deviance", "misclassification"),
  };
}

/** The options that trees and forests share. */
export function growthOptions(): OptionSchemas<Pick<TreeOptions, "minSplit" | "minLeaf" | "maxDepth" | "criterion">> {
  return {
    minSplit: wholeNumber(1),
    minLeaf: wholeNumber(1),
    maxDepth: wholeNumber(0),
    criterion: oneOf("gini", "entropy", "deviance"),
  };
}

export function treeOptions(): OptionSchemas<TreeOptions> {
  return {
    ...pruneOptions(),
    ...growthOptions(),
    minGain: numberIn(0, 1),
    surrogates: wholeNumber(0),
    missing: oneOf("majority", "stop"),
    sequence: oneOf("rpart", "optimal"),
  };
}

function onlyForClasses(option: string, value: string, target: Target): FoldwiseError {
  return new FoldwiseError(
    "bad-option",
    `${option}: "${value}" is for classes, but ${target.name} is a number. Leave it out, or set task: "classification".`,
  );
}

export function criterionFor(given: CriterionName | undefined, target: Target): CriterionName {
  if (target.task === "classification") return given ?? "gini";
  if (given !== undefined && given !== "deviance") throw onlyForClasses("criterion", given, target);
  return "deviance";
}

export function measureFor(options: TreeOptions, target: Target): PruningMeasure {
  const { pruneBy } = options;
  if (target.task === "regression" && pruneBy === "misclassification") throw onlyForClasses("pruneBy", pruneBy, target);
  return pruneBy ?? (criterionFor(options.criterion, target) === "deviance" ? "deviance" : "misclassification");
}

export function sizeLimits(options: TreeOptions): Pick<GrowthRules, "minSplit" | "minLeaf" | "maxDepth" | "minGain"> {
  const { maxDepth = Infinity, minGain = 0 } = options;
  const minSplit = options.minSplit ?? (options.minLeaf === undefined ? 20 : 3 * options.minLeaf);
  const minLeaf = options.minLeaf ?? Math.max(1, Math.round(minSplit / 3));
  return { minSplit: Math.max(minSplit, 2 * minLeaf), minLeaf, maxDepth, minGain };
}

export function growthRules(options: TreeOptions, target: Target, featureCount: number): GrowthRules {
  return {
    ...sizeLimits(options),
    criterion: criterionFor(options.criterion, target),
    classCount: target.classes.length,
    mtry: featureCount,
    placesMissing: false,
    mostLevelsToEnumerate: 16,
    mostLevelsToTrust: Infinity,
  };
}

/** The cost of a leaf as a share of the root's error, whichever way the options state it. */
export function cpOf(options: PruneOptions, rootError: number, rootWeight: number): number {
  const { cp, alpha, leafCost, leaves } = options;
  if ([cp, alpha, leafCost, leaves].every((limit) => limit === undefined)) return 0.01;
  const cost = Math.max((alpha ?? 0) * rootWeight, leafCost ?? 0);
  return Math.max(cp ?? 0, rootError > 0 ? cost / rootError : 0);
}
