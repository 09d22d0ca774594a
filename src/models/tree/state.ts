import * as v from "valibot";
import type { StoredSchema } from "../../common/index.ts";
import type { Layout } from "../../formula/index.ts";
import type { Target } from "../../learner/index.ts";
import { flatTreesSchema } from "./flat/stored.ts";
import type { FlatTrees } from "./flat/trees.ts";
import type { PruningMeasure } from "./options.ts";

/** One tree with what is known of each node. */
export interface Grown {
  readonly trees: FlatTrees;
  readonly counts: Int32Array;
  readonly weights: Float64Array;
  /** Node after node: the mean response, or the probability of each class. */
  readonly outputs: Float64Array;
  readonly deviances: Float64Array;
  /** The weight outside the node's class. In regression, the deviance. */
  readonly losses: Float64Array;
  /** The impurity that the node's split removes. */
  readonly gains: Float64Array;
  /** 1 where the second child is shown on the left, as rpart shows the one with the lower mean. */
  readonly flips: Int32Array;
  /** For each surrogate: the share of the majority rule's mistakes that it avoids. */
  readonly agreements: Float64Array;
}

/** A pruned tree. */
export interface TreeState extends Grown {
  readonly measure: PruningMeasure;
  /** For each split: the `cp` at which it is pruned. It never rises on the way down. */
  readonly complexities: Float64Array;
  /** The `cp` at which the tree was pruned. */
  readonly cp: number;
}

export function errorsOf(tree: Grown, measure: PruningMeasure): Float64Array {
  return measure === "deviance" ? tree.deviances : tree.losses;
}

/** The numbers in `outputs` for each node. */
export function outputWidth(tree: Grown): number {
  return tree.outputs.length / tree.counts.length;
}

/** The outputs of the given nodes, one after another. */
export function outputsAt(tree: Grown, nodes: Int32Array): Float64Array {
  const width = outputWidth(tree);
  const values = new Float64Array(nodes.length * width);
  for (let index = 0; index < nodes.length; index++) {
    for (let output = 0; output < width; output++) {
      values[index * width + output] = tree.outputs[nodes[index] * width + output];
    }
  }
  return values;
}

export function leafCount(tree: Grown): number {
  return (tree.counts.length + 1) / 2;
}

export function treeStateSchema(layout: Layout, target: Target): StoredSchema<TreeState> {
  const integers = v.instance(Int32Array);
  const doubles = v.pipe(
    v.instance(Float64Array),
    v.check((values) => values.every(Number.isFinite), "finite numbers"),
  );
  const shape: StoredSchema<TreeState> = v.object({
    trees: flatTreesSchema(layout, true),
    counts: integers,
    weights: doubles,
    outputs: doubles,
    deviances: doubles,
    losses: doubles,
    gains: doubles,
    flips: integers,
    agreements: doubles,
    measure: v.picklist(["deviance", "misclassification"]),
    complexities: doubles,
    cp: v.number(),
  });
  const isSound = (state: TreeState): boolean => {
    const { trees, counts, weights, deviances, losses, gains, flips, complexities } = state;
    const nodeCount = trees.splits.length;
    return (
      trees.roots.length === 1 &&
      [counts, weights, deviances, losses, gains, flips, complexities].every((field) => field.length === nodeCount) &&
      flips.every((flip) => flip === 0 || flip === 1) &&
      state.outputs.length === nodeCount * Math.max(1, target.classes.length) &&
      state.agreements.length === (trees.surrogates?.splits.length ?? 0)
    );
  };
  return v.pipe(shape, v.check(isSound, "one entry for each node"));
}
