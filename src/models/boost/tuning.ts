import type { FitContext, Output, Problem, Training } from "../../learner/index.ts";
import { fitEnsemble } from "./ensemble.ts";
import { type BoostOptions, DEFAULT_LEARNING_RATE, DEFAULT_LEAVES } from "./options.ts";
import { type BoostFit, boostPredictor, predictStages } from "./predict.ts";

/** Rounds times the learning rate, which is what sets how far a fit gets. */
const GRID_TRAVELS = [1, 2, 3.5, 5, 7.5, 10, 15, 20, 30, 50];
const GRID_LEAVES = [2, 4, 10, DEFAULT_LEAVES];
const MOST_GRID_TREES = 10_000;
const SUGGESTED_TREES = [10, 20, 35, 50, 75, 100, 150, 200];
const FEWEST_SUGGESTED_ROWS = 30;
const SMALL_TABLE_ROWS = 600;
const LARGE_TABLE_ROWS = 3000;
/** Each class has trees of its own. */
const MOST_SUGGESTED_CLASSES = 20;
/** What early stopping counts as, when candidates are put in order. */
const USUAL_TREES = 100;

export function boostGrid({ trees, leaves, learningRate = DEFAULT_LEARNING_RATE }: BoostOptions): BoostOptions[] {
  const counts = new Set(GRID_TRAVELS.map((travel) => Math.min(MOST_GRID_TREES, Math.round(travel / learningRate))));
  const lengths = trees === undefined ? Array.from(counts, (count) => ({ trees: count })) : [{}];
  const sizes = leaves === undefined ? GRID_LEAVES.map((count) => ({ leaves: count })) : [{}];
  return sizes.flatMap((size) => lengths.map((length) => ({ ...size, ...length })));
}

/**
 * Small tables want small trees, and their tree count is best read from the tuner's own folds. From a few thousand rows
 * on, one held-out part settles it, and the default tree size is seldom beaten by enough to pay for a search.
 */
export function suggestBoost({ rowCount, classCount }: Problem): BoostOptions[] | undefined {
  if (rowCount < FEWEST_SUGGESTED_ROWS || classCount > MOST_SUGGESTED_CLASSES) return undefined;
  if (rowCount >= LARGE_TABLE_ROWS) return [{}];
  const sizes = rowCount < SMALL_TABLE_ROWS ? [4] : [4, 20];
  return sizes.flatMap((leaves) => SUGGESTED_TREES.map((trees) => ({ leaves, trees })));
}

/** Fewer splits in all is simpler, and then a lower learning rate and a stronger penalty. */
export function compareSimplicity(first: BoostOptions, second: BoostOptions): number {
  const splits = ({ trees = USUAL_TREES, leaves = DEFAULT_LEAVES, maxDepth = Infinity }: BoostOptions): number =>
    trees * (Math.min(leaves, 2 ** maxDepth) - 1);
  const rate = (options: BoostOptions): number => options.learningRate ?? DEFAULT_LEARNING_RATE;
  return splits(first) - splits(second) || rate(first) - rate(second) || (second.l2 ?? 1) - (first.l2 ?? 1);
}

/** A shorter fit is the start of a longer one, so the longest scores every tree count. */
export async function predictPath(
  training: Training,
  candidates: readonly BoostOptions[],
  heldOut: Int32Array,
  context: FitContext,
): Promise<Output[]> {
  const { frame, target } = training;
  const fitWith = async (trees: number | undefined): Promise<BoostFit> => {
    const options = { ...candidates[0], trees };
    return { options, state: await fitEnsemble(training, options, context), layout: frame.layout, target };
  };
  const stages = candidates.flatMap(({ trees }) => trees ?? []);
  const longest = stages.reduce((most, trees) => Math.max(most, trees), 0);
  const outputs = new Map<number | undefined, Output>(
    longest > 0 ? predictStages(await fitWith(longest), frame, heldOut, stages) : [],
  );
  if (stages.length < candidates.length)
    outputs.set(undefined, boostPredictor(await fitWith(undefined))(frame, heldOut));
  return candidates.map(({ trees }) => outputs.get(trees) as Output);
}
