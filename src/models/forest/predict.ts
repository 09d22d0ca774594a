import type { Frame } from "../../formula/index.ts";
import type { Contributions, Fit, FitContext, Output, Target, Training } from "../../learner/index.ts";
import { addLeaves, addShapleyValues, type Credit, leafCredit } from "../tree/index.ts";
import { growForest } from "./grow.ts";
import { DEFAULT_TREES, type ForestOptions } from "./options.ts";
import { type ForestState, treeCount } from "./state.ts";

/** The predictions of the first so many trees, for each of the rising `sizes`. */
export function predictBySize(
  state: ForestState,
  target: Target,
  frame: Frame,
  rows: Int32Array,
  sizes: readonly number[],
): Output[] {
  const votes = target.task === "classification";
  const outputs = votes ? target.classes.length : 1;
  const sums = new Float64Array(rows.length * outputs);
  return sizes.map((to, index) => {
    addLeaves(state.groves, frame, rows, sums, { from: sizes[index - 1] ?? 0, to, outputs, votes });
    return { values: sums.map((sum) => sum / to) };
  });
}

/** Grows the largest of the candidates, and scores the others on the way through it. */
export async function predictSizes(
  training: Training,
  candidates: readonly ForestOptions[],
  heldOut: Int32Array,
  context: FitContext,
): Promise<Output[]> {
  const wanted = candidates.map(({ trees = DEFAULT_TREES }) => trees);
  const sizes = [...new Set(wanted)].sort((first, second) => first - second);
  const state = await growForest(training, { ...candidates[0], trees: sizes.at(-1) }, context);
  const outputs = predictBySize(state, training.target, training.frame, heldOut, sizes);
  return wanted.map((size) => outputs[sizes.indexOf(size)]);
}

export function contributions(
  { state, target }: Fit<ForestOptions, ForestState>,
  frame: Frame,
  rows: Int32Array,
): Contributions {
  const isRegression = target.task === "regression";
  const width = isRegression ? 1 : target.classes.length;
  const into = {
    baseline: new Float64Array(width),
    values: new Float64Array(rows.length * width * frame.values.length),
  };
  const scale = 1 / treeCount(state);
  for (const trees of state.groves) {
    const vote: Credit = (_tree, node, share, sums, place, stride): void => {
      sums[place + trees.values[node] * stride] += share * scale;
    };
    addShapleyValues(trees, frame, rows, isRegression ? leafCredit(trees, 1, scale) : vote, into);
  }
  return { scale: isRegression ? "response" : "probability", ...into };
}
