import * as v from "valibot";
import { type StoredSchema, storedNumber } from "../../common/index.ts";
import type { Layout } from "../../formula/index.ts";
import type { Target } from "../../learner/index.ts";
import { type FlatTrees, flatTreesSchema, LEAF, sourceColumns } from "../tree/index.ts";

/** What the trees say of the training rows that they did not see. NaN stands for none. */
export interface OutOfBagRecord {
  /** For each training row: the mean on the formula's scale, or each class's share of the votes. */
  readonly values: Float64Array;
  /** The error of the first tree, of the first two, and so on. */
  readonly errors: Float64Array;
  /** In regression: the variance of the responses that have a prediction. */
  readonly variance: number;
  /** For classes: the rows of each actual class, by the class predicted. */
  readonly confusion: Int32Array;
}

/** For each source column: the mean rise of a tree's out-of-bag error when it is shuffled, and its standard error. */
export interface PermutationRecord {
  readonly means: Float64Array;
  readonly errors: Float64Array;
}

export interface ForestState {
  /** The trees in order, a few to each entry. A leaf holds a mean, or the position of the class that it votes for. */
  readonly groves: readonly FlatTrees[];
  /** For each feature: the impurity that it removes from a tree, on average. */
  readonly gains: Float64Array;
  readonly seed: number;
  /** These two are worked out from the training rows when first asked for. */
  readonly outOfBag?: OutOfBagRecord;
  readonly permutation?: PermutationRecord;
}

export function treeCount({ groves }: ForestState): number {
  return groves.reduce((count, trees) => count + trees.roots.length, 0);
}

/** Each tree as its grove, its place there, and its place in the forest. */
export function* eachTree({ groves }: ForestState): Generator<[trees: FlatTrees, tree: number, position: number]> {
  let position = 0;
  for (const trees of groves) for (let tree = 0; tree < trees.roots.length; tree++) yield [trees, tree, position++];
}

function votesAreClasses({ splits, values }: FlatTrees, classCount: number): boolean {
  for (let node = 0; node < splits.length; node++) {
    if (splits[node] === LEAF && (values[node] >>> 0 !== values[node] || values[node] >= classCount)) return false;
  }
  return true;
}

export function forestStateSchema(layout: Layout, target: Target): StoredSchema<ForestState> {
  const doubles = v.instance(Float64Array);
  const shape = v.object({
    groves: v.array(flatTreesSchema(layout)),
    gains: doubles,
    seed: v.number(),
    outOfBag: v.object({
      values: doubles,
      errors: doubles,
      variance: storedNumber(),
      confusion: v.instance(Int32Array),
    }),
    permutation: v.object({ means: doubles, errors: doubles }),
  });
  const classCount = target.classes.length;
  const isSound = (state: v.InferOutput<typeof shape>): boolean =>
    treeCount(state) > 0 &&
    (classCount === 0 || state.groves.every((trees) => votesAreClasses(trees, classCount))) &&
    state.gains.length === layout.features.length &&
    state.outOfBag.errors.length === treeCount(state) &&
    state.outOfBag.values.length % Math.max(1, classCount) === 0 &&
    state.outOfBag.confusion.length === classCount ** 2 &&
    Object.values(state.permutation).every((values) => values.length === sourceColumns(layout).length);
  return v.pipe(shape, v.check(isSound, "a whole forest"));
}
