import * as v from "valibot";
import {
  didYouMean,
  FoldwiseError,
  numberIn,
  type OptionSchemas,
  oneOf,
  positiveNumber,
  quote,
  wholeNumber,
} from "../../common/index.ts";
import type { Feature } from "../../formula/index.ts";
import type { Training } from "../../learner/index.ts";

export type RegressionLoss = "squared" | "absolute" | "huber" | "quantile" | "poisson";
type Trend = "increasing" | "decreasing";

/** The options of `boost`. */
export interface BoostOptions {
  /** How many trees to grow, for each class when there are more than two. Left out: chosen by early stopping. */
  readonly trees?: number;
  /** The most leaves in a tree. Default 31. */
  readonly leaves?: number;
  /** The share of each tree's step that is taken. Default 0.1. */
  readonly learningRate?: number;
  /** The fewest rows in a leaf. Default: a tenth of the rows, from 1 to 20. */
  readonly minLeaf?: number;
  /** The most splits from a root to a leaf. Default: no limit. */
  readonly maxDepth?: number;
  /** The L2 penalty on leaf values, with weights scaled to average 1. Default 1. */
  readonly l2?: number;
  /** What a regression minimises. Default "squared". Classes always use the log loss. */
  readonly loss?: RegressionLoss;
  /** The quantile that the quantile loss predicts. Giving it selects that loss. Default 0.5. */
  readonly quantile?: number;
  /** The error at which Huber's loss turns linear. Giving it selects that loss. Default: from the response's spread. */
  readonly delta?: number;
  /** The share of the rows that each round draws, without replacement. Default 1. */
  readonly rowShare?: number;
  /** The share of the predictors that each tree may split on. Default 1. */
  readonly featureShare?: number;
  /** Numeric predictors in which the prediction may only rise, or only fall. */
  readonly monotone?: Readonly<Record<string, Trend>>;
  /** The most bins for a numeric predictor. Default: a third of the rows, from 64 to 255. */
  readonly bins?: number;
  /** Early stopping ends after this many rounds without progress. Default: 2 / `learningRate`, at least 10. */
  readonly patience?: number;
}

const MOST_TREES = 100_000;
const MOST_LEAVES = 4096;
export const MOST_BINS = 255;
export const DEFAULT_LEAVES = 31;
export const DEFAULT_LEARNING_RATE = 0.1;

function isTrends(value: unknown): boolean {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  return Object.values(value).every((trend) => trend === "increasing" || trend === "decreasing");
}

export const boostOptions: OptionSchemas<BoostOptions> = {
  trees: wholeNumber(1, MOST_TREES),
  leaves: wholeNumber(2, MOST_LEAVES),
  learningRate: positiveNumber(1),
  minLeaf: wholeNumber(1),
  maxDepth: wholeNumber(1),
  l2: numberIn(0, 1e12),
  loss: oneOf("squared", "absolute", "huber", "quantile", "poisson"),
  quantile: v.custom<number>((value) => typeof value === "number" && value > 0 && value < 1, "between 0 and 1"),
  delta: positiveNumber(),
  rowShare: positiveNumber(1),
  featureShare: positiveNumber(1),
  monotone: v.pipe(
    v.custom<Record<string, Trend>>(isTrends, 'an object such as { age: "increasing", price: "decreasing" }'),
    v.transform((trends) => ({ ...trends })),
  ),
  bins: wholeNumber(2, MOST_BINS),
  patience: wholeNumber(1, MOST_TREES),
};

/** The options that shape each tree, with their defaults filled in. */
export interface Settings {
  readonly leaves: number;
  readonly learningRate: number;
  readonly minLeaf: number;
  readonly maxDepth: number;
  readonly bins: number;
  readonly l2: number;
  readonly rowShare: number;
  readonly featureShare: number;
  /** For each feature: 1 where the score may only rise, −1 where it may only fall, or 0. */
  readonly directions: Int8Array;
}

export function refuse(message: string): never {
  throw new FoldwiseError("bad-option", message);
}

/** The regression loss that the options name or imply. */
export function lossOf({ loss, quantile, delta }: BoostOptions): RegressionLoss | undefined {
  const chosen = loss ?? (quantile !== undefined ? "quantile" : delta !== undefined ? "huber" : undefined);
  if (quantile !== undefined && chosen !== "quantile")
    refuse('The "quantile" option of boost needs the quantile loss.');
  if (delta !== undefined && chosen !== "huber") refuse('The "delta" option of boost needs the huber loss.');
  return chosen;
}

function constrainedFeature(features: readonly Feature[], name: string): number {
  const index = features.findIndex((feature) => feature.name === name || feature.name === `\`${name}\``);
  if (index < 0) {
    const names = features.map((feature) => feature.name);
    refuse(`The "monotone" option of boost names ${quote(name)}, which is no predictor.${didYouMean(name, names)}`);
  }
  if (features[index].kind !== "numeric") refuse(`${quote(name)} is a category, so it cannot be monotone.`);
  return index;
}

function directionsOf({ frame, target }: Training, monotone: BoostOptions["monotone"] = {}): Int8Array {
  const { features } = frame.layout;
  const directions = new Int8Array(features.length);
  for (const [name, trend] of Object.entries(monotone)) {
    if (target.classes.length > 2) refuse('The "monotone" option of boost needs a numeric response or two classes.');
    directions[constrainedFeature(features, name)] = trend === "increasing" ? 1 : -1;
  }
  const constrained = new Set(features.flatMap((feature, index) => (directions[index] === 0 ? [] : feature.sources)));
  for (const [index, { name, sources }] of features.entries()) {
    const column = directions[index] === 0 ? sources.find((source) => constrained.has(source)) : undefined;
    if (column === undefined) continue;
    refuse(`${quote(name)} would undo the monotone effect of ${quote(column)}. Constrain it too, or leave it out.`);
  }
  return directions;
}

export function settingsOf(training: Training, options: BoostOptions): Settings {
  const rowCount = training.rows.length;
  const minLeaf = options.minLeaf ?? Math.max(1, Math.min(20, Math.floor(rowCount / 10)));
  const maxDepth = options.maxDepth ?? Infinity;
  return {
    leaves: Math.max(1, Math.min(options.leaves ?? DEFAULT_LEAVES, 2 ** maxDepth, Math.floor(rowCount / minLeaf))),
    learningRate: options.learningRate ?? DEFAULT_LEARNING_RATE,
    minLeaf,
    maxDepth,
    bins: options.bins ?? Math.max(64, Math.min(MOST_BINS, Math.ceil(rowCount / 3))),
    l2: options.l2 ?? 1,
    rowShare: options.rowShare ?? 1,
    featureShare: options.featureShare ?? 1,
    directions: directionsOf(training, options.monotone),
  };
}
