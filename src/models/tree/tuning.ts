import type { FitContext, Output, Training } from "../../learner/index.ts";
import { pruningSequence } from "./complexity.ts";
import { findNodes } from "./flat/predict.ts";
import { growTree } from "./grow-tree.ts";
import { cpOf, measureFor, sizeLimits, type TreeOptions } from "./options.ts";
import { findCut, standIns } from "./prune.ts";
import { errorsOf, outputsAt } from "./state.ts";

const MOST_CANDIDATES = 40;

/** Grows one tree, sends the held-out rows down it once, and reads each candidate's pruning off the result. */
export async function predictPrunings(
  training: Training,
  candidates: readonly TreeOptions[],
  heldOut: Int32Array,
  context: FitContext,
): Promise<Output[]> {
  const [options] = candidates;
  const tree = await growTree(training, { options, prunings: candidates, staysInFrame: true }, context);
  const reached = findNodes(tree.trees, training.frame, heldOut);
  const outputs: Output[] = [];
  for (const candidate of candidates) {
    const standIn = standIns(tree.trees, findCut(tree, candidate, measureFor(options, training.target)));
    outputs.push({
      values: outputsAt(
        tree,
        reached.map((node) => standIn[node]),
      ),
    });
    if (context.due()) await context.pause();
  }
  return outputs;
}

/** Positions in a long sequence: all of its start, and ever fewer towards its end. */
function spreadPositions(length: number): number[] {
  const positions: number[] = [];
  for (let position = 0, left = MOST_CANDIDATES - 1; position < length; left--) {
    positions.push(position);
    position = Math.max(
      position + 1,
      left > 0 ? Math.round(position * ((length - 1) / (position || 1)) ** (1 / left)) : length,
    );
  }
  return positions;
}

/**
 * One candidate for each subtree, at the geometric middle of its range of `cp`. A `cp` that is given stays as the
 * floor, and the candidates set `alpha`, which is how rpart cross-validates its table.
 */
export async function pruningGrid(
  training: Training,
  options: TreeOptions,
  context: FitContext,
): Promise<TreeOptions[]> {
  if ((options.alpha ?? options.leafCost ?? options.leaves) !== undefined) return [{}];
  const mildest = { ...options, cp: options.cp ?? 0 };
  const tree = await growTree(training, { options, prunings: [mildest], staysInFrame: true }, context);
  const { measure, complexities, cp } = findCut(tree, mildest, measureFor(options, training.target));
  const errors = errorsOf(tree, measure);
  const sequence = pruningSequence(tree, errors, complexities, cp);
  return spreadPositions(sequence.length).map((position) => {
    const middle = position === 0 ? 10 * sequence[0].cp : Math.sqrt(sequence[position - 1].cp * sequence[position].cp);
    return options.cp === undefined ? { cp: Math.min(1, middle) } : { alpha: (middle * errors[0]) / tree.weights[0] };
  });
}

/** Larger numbers make a smaller tree, and earlier ones matter more. */
function restraints(options: TreeOptions): number[] {
  const { minSplit, minLeaf, maxDepth, minGain } = sizeLimits(options);
  const cp = cpOf(options, 0, 0);
  return [
    -(options.leaves ?? Infinity),
    cp,
    options.alpha ?? 0,
    options.leafCost ?? 0,
    -maxDepth,
    minGain,
    minLeaf,
    minSplit,
  ];
}

/** Negative when the first list is the more restrained at the first place where they differ. */
export function compareRestraints(first: readonly number[], second: readonly number[]): number {
  const place = first.findIndex((restraint, index) => restraint !== second[index]);
  return place === -1 ? 0 : Math.sign(second[place] - first[place]);
}

export function compareTrees(first: TreeOptions, second: TreeOptions): number {
  return compareRestraints(restraints(first), restraints(second));
}
