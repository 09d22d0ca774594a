/** The entry of `splits` for a node that has none. */
export const LEAF = -1;

/** Where a split sends a row: to its first child, to its second, or nowhere, so that the row stays at the node. */
export type Side = 0 | 1 | 2;
export const FIRST = 0;
export const SECOND = 1;
export const NEITHER = 2;

// A split is one integer: its feature, whether that is categorical, and the side that missing values take.
export const FEATURE_SHIFT = 3;
export const CATEGORICAL = 4;
export const SIDE_MASK = 3;

/** Splits that stand in, in order, for a node's own when its value is missing. */
export interface Surrogates {
  /** Those of a node run from `starts[node]` to `starts[node + 1]`. */
  readonly starts: Int32Array;
  /** Packed as a node's split is, but with the side that values below the threshold take. */
  readonly splits: Int32Array;
  readonly values: Float64Array;
}

/** One or more trees as plain data, at 20 bytes a node. A tree's nodes are contiguous, and children follow parents. */
export interface FlatTrees {
  /** Each tree's first node. */
  readonly roots: Int32Array;
  /** For each node: `LEAF`, or its packed split. */
  readonly splits: Int32Array;
  /** For each split: its first child. The second is the next node. */
  readonly children: Int32Array;
  /** A leaf's prediction, the threshold below which numbers go to the first child, or an offset into `levelLists`. */
  readonly values: Float64Array;
  /** For each node: the training weight that reached it. Only the ratio between siblings is used. */
  readonly weights: Float32Array;
  /** For each categorical split: a count, then `2 * level + side` in rising order. Other levels count as missing. */
  readonly levelLists: Int32Array;
  readonly surrogates?: Surrogates;
}

export function packSplit(feature: number, isCategorical: boolean, side: Side): number {
  return (feature << FEATURE_SHIFT) | (isCategorical ? CATEGORICAL : 0) | side;
}

/** One past the last node of a tree. */
export function treeEnd(trees: FlatTrees, tree: number): number {
  return tree + 1 < trees.roots.length ? trees.roots[tree + 1] : trees.splits.length;
}

/** A threshold that `lower` is below and `upper` is not, also for neighbouring or huge doubles. */
export function thresholdBetween(lower: number, upper: number): number {
  const middle = lower / 2 + upper / 2;
  return middle > lower ? middle : upper;
}

/** The side that the list at `offset` gives a level, or `NEITHER`. */
export function sideOfLevel(levelLists: Int32Array, offset: number, level: number): number {
  let low = offset + 1;
  let high = offset + levelLists[offset];
  while (low <= high) {
    const middle = (low + high) >>> 1;
    const entry = levelLists[middle];
    if (entry >> 1 === level) return entry & 1;
    if (entry >> 1 < level) low = middle + 1;
    else high = middle - 1;
  }
  return NEITHER;
}

/** The levels that the list at `offset` sends to one side. */
export function levelsOnSide(levelLists: Int32Array, offset: number, side: number): number[] {
  const entries = Array.from(levelLists.subarray(offset + 1, offset + 1 + levelLists[offset]));
  return entries.filter((entry) => (entry & 1) === side).map((entry) => entry >> 1);
}
