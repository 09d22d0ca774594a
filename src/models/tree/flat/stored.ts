import * as v from "valibot";
import type { StoredSchema } from "../../../common/index.ts";
import type { Layout } from "../../../formula/index.ts";
import { CATEGORICAL, FEATURE_SHIFT, type FlatTrees, LEAF, NEITHER, SECOND, SIDE_MASK, treeEnd } from "./trees.ts";

/** For each offset that starts a well-formed list: the number of levels that its feature needs at least. */
function levelsNeeded(levelLists: Int32Array): Int32Array {
  const needed = new Int32Array(levelLists.length).fill(-1);
  for (let offset = 0; offset < levelLists.length; offset += 1 + levelLists[offset]) {
    const end = offset + 1 + levelLists[offset];
    if (end <= offset || end > levelLists.length) break;
    let level = -1;
    for (let at = offset + 1; at < end; at++) {
      if (levelLists[at] >> 1 <= level) return needed;
      level = levelLists[at] >> 1;
    }
    needed[offset] = level + 1;
  }
  return needed;
}

type SplitCheck = (split: number, value: number, lastSide: number) => boolean;

function splitCheck(trees: FlatTrees, layout: Layout): SplitCheck {
  const needed = levelsNeeded(trees.levelLists);
  const levelCounts = Int32Array.from(layout.features, (feature) =>
    feature.kind === "categorical" ? feature.levels.length : -1,
  );
  return (split: number, value: number, lastSide: number): boolean => {
    const levelCount = levelCounts[split >> FEATURE_SHIFT];
    if ((split & SIDE_MASK) > lastSide) return false;
    if (split & CATEGORICAL) return needed[value] >= 0 && needed[value] <= levelCount;
    return levelCount === -1 && !Number.isNaN(value);
  };
}

/** Every node but a root has exactly one parent, earlier in the same tree, so each walk ends and none repeats. */
function nodesAreSound(trees: FlatTrees, isSplit: SplitCheck, lastSide: number): boolean {
  const { roots, splits, children, values, weights } = trees;
  if ([children, values, weights].some((field) => field.length !== splits.length)) return false;
  if ((roots[0] ?? splits.length) !== 0) return false;
  const isReached = new Uint8Array(splits.length);
  for (let tree = 0; tree < roots.length; tree++) {
    const end = treeEnd(trees, tree);
    if (end <= roots[tree] || end > splits.length) return false;
    isReached[roots[tree]] = 1;
    for (let node = roots[tree]; node < end; node++) {
      if (!isReached[node] || !(weights[node] >= 0 && weights[node] < Infinity)) return false;
      if (splits[node] === LEAF) {
        if (!Number.isFinite(values[node])) return false;
        continue;
      }
      const first = children[node];
      if (first <= node || first + 1 >= end || isReached[first] || isReached[first + 1]) return false;
      if (!isSplit(splits[node], values[node], lastSide)) return false;
      isReached[first] = 1;
      isReached[first + 1] = 1;
    }
  }
  return true;
}

function surrogatesAreSound(trees: FlatTrees, isSplit: SplitCheck): boolean {
  if (trees.surrogates === undefined) return true;
  const { starts, splits, values } = trees.surrogates;
  return (
    starts.length === trees.splits.length + 1 &&
    starts.every((start, node) => start >= (starts[node - 1] ?? 0) && start <= splits.length) &&
    values.length === splits.length &&
    splits.every((split, index) => isSplit(split, values[index], SECOND))
  );
}

/** Accepts only trees that can be walked with this layout. Unless `mayStop`, every row must reach a leaf. */
export function flatTreesSchema(layout: Layout, mayStop = false): StoredSchema<FlatTrees> {
  const integers = v.instance(Int32Array);
  const doubles = v.instance(Float64Array);
  const shape: StoredSchema<FlatTrees> = v.object({
    roots: integers,
    splits: integers,
    children: integers,
    values: doubles,
    weights: v.instance(Float32Array),
    levelLists: integers,
    surrogates: v.optional(v.object({ starts: integers, splits: integers, values: doubles })),
  });
  const isSound = (trees: FlatTrees): boolean => {
    const isSplit = splitCheck(trees, layout);
    return nodesAreSound(trees, isSplit, mayStop ? NEITHER : SECOND) && surrogatesAreSound(trees, isSplit);
  };
  return v.pipe(shape, v.check(isSound, "well-formed trees"));
}
