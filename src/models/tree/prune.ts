import { findComplexities, pruningSequence, survives } from "./complexity.ts";
import { TreeBuilder } from "./flat/builder.ts";
import { CATEGORICAL, type FlatTrees, LEAF } from "./flat/trees.ts";
import { largestAt } from "./grow/class-criteria.ts";
import { cpOf, type PruneOptions, type PruningMeasure, type TreeOptions } from "./options.ts";
import { errorsOf, type Grown, outputWidth, type TreeState } from "./state.ts";

/** Where a tree is cut: the splits stay whose complexity survives `cp`. */
export type Cut = Pick<TreeState, "measure" | "complexities" | "cp">;

/** Raises a cut to the subtree with a number of leaves, or the next larger. */
function cutToLeaves(tree: Grown, cut: Cut, leaves: number | undefined): Cut {
  if (leaves === undefined) return cut;
  const sequence = pruningSequence(tree, errorsOf(tree, cut.measure), cut.complexities, cut.cp);
  return { ...cut, cp: sequence.find((row) => row.splits + 1 >= leaves)?.cp ?? cut.cp };
}

export function findCut(tree: Grown, options: TreeOptions, measure: PruningMeasure): Cut {
  const errors = errorsOf(tree, measure);
  const cp = cpOf(options, errors[0], tree.weights[0]);
  const complexities = findComplexities(tree, errors, cp, options.sequence === "optimal");
  return cutToLeaves(tree, { measure, complexities, cp }, options.leaves);
}

/** A cut further up a pruned tree's own sequence. */
export function raiseCut(state: TreeState, limits: PruneOptions): Cut {
  const { measure, complexities } = state;
  const cp = Math.max(state.cp, cpOf(limits, errorsOf(state, measure)[0], state.weights[0]));
  return cutToLeaves(state, { measure, complexities, cp }, limits.leaves);
}

/** For each node: itself if it stays after the cut, or else the leaf that takes its rows. */
export function standIns({ splits, children }: FlatTrees, cut: Cut): Int32Array {
  const standIn = new Int32Array(splits.length);
  for (let node = 0; node < splits.length; node++) {
    if (splits[node] === LEAF) continue;
    const stays = survives(cut.complexities[node], cut.cp);
    for (let child = children[node]; child <= children[node] + 1; child++)
      standIn[child] = stays ? child : standIn[node];
  }
  return standIn;
}

function pick<Values extends Float64Array | Int32Array>(values: Values, positions: number[], width = 1): Values {
  const picked = values.slice(0, positions.length * width) as Values;
  for (let index = 0; index < picked.length; index++) {
    picked[index] = values[positions[Math.floor(index / width)] * width + (index % width)];
  }
  return picked;
}

/** A compact copy of the tree above the cut. */
export function applyCut(tree: Grown, cut: Cut): TreeState {
  const { splits, children, values, weights, levelLists, surrogates } = tree.trees;
  const builder = new TreeBuilder();
  const copyRule = (split: number, value: number): number =>
    split & CATEGORICAL ? builder.addLevelList(levelLists.subarray(value + 1, value + 1 + levelLists[value])) : value;
  const width = outputWidth(tree);
  const kept = [builder.addTree()];
  const keptSurrogates: number[] = [];
  const starts = [0];
  for (const [copy, node] of kept.entries()) {
    const prediction = width === 1 ? tree.outputs[node] : largestAt(tree.outputs, node * width, width);
    builder.setNode(copy, prediction, weights[node]);
    if (splits[node] !== LEAF && survives(cut.complexities[node], cut.cp)) {
      builder.split(copy, splits[node], copyRule(splits[node], values[node]));
      kept.push(children[node], children[node] + 1);
      const [from, to] = [surrogates?.starts[node] ?? 0, surrogates?.starts[node + 1] ?? 0];
      for (let index = from; index < to; index++) keptSurrogates.push(index);
    }
    starts.push(keptSurrogates.length);
  }
  const standInSplits = surrogates && pick(surrogates.splits, keptSurrogates);
  const copies = standInSplits && {
    starts: new Int32Array(starts),
    splits: standInSplits,
    values: pick(surrogates.values, keptSurrogates).map((value, index) => copyRule(standInSplits[index], value)),
  };
  return {
    trees: { ...builder.finish(), surrogates: copies },
    counts: pick(tree.counts, kept),
    weights: pick(tree.weights, kept),
    outputs: pick(tree.outputs, kept, width),
    deviances: pick(tree.deviances, kept),
    losses: pick(tree.losses, kept),
    gains: pick(tree.gains, kept),
    flips: pick(tree.flips, kept),
    agreements: pick(tree.agreements, keptSurrogates),
    measure: cut.measure,
    complexities: pick(cut.complexities, kept).map((value) => (survives(value, cut.cp) ? value : 0)),
    cp: cut.cp,
  };
}
