import type { Frame } from "../../../formula/index.ts";
import { descend } from "./route.ts";
import type { FlatTrees } from "./trees.ts";
import { blockSize, Walker } from "./walker.ts";

/** Copying a tree to the kernel costs about as much as walking this many rows, and one more for so many nodes. */
const ROWS_PER_COPY = 12;
const NODES_PER_ROW = 256;

/** For each entry of `rows`: the node of the first tree at which it ends. */
export function findNodes(trees: FlatTrees, frame: Frame, rows: Int32Array): Int32Array {
  const nodes = new Int32Array(rows.length);
  for (let index = 0; index < rows.length; index++) nodes[index] = descend(trees, 0, frame.values, rows[index]);
  return nodes;
}

/** Which trees count, and where their leaves go. */
export interface Tally {
  /** The trees from `from` up to `to`, counting through all that are given. Default: all. */
  readonly from?: number;
  readonly to?: number;
  /** The sums that each row has. Tree `t` adds to number `t % outputs`. Default 1. */
  readonly outputs?: number;
  /** A leaf's value is instead the position of the sum to which it adds 1. */
  readonly votes?: boolean;
}

type Visit = (trees: FlatTrees, tree: number, output: number) => void;

function visitTrees(groves: readonly FlatTrees[], { from = 0, to = Infinity, outputs = 1 }: Tally, visit: Visit): void {
  let first = 0;
  for (const trees of groves) {
    const last = Math.min(trees.roots.length, to - first);
    for (let tree = Math.max(0, from - first); tree < last; tree++) visit(trees, tree, (first + tree) % outputs);
    first += trees.roots.length;
  }
}

function addValues(values: Float64Array, ends: Int32Array, sums: Float64Array, first: number, stride: number): void {
  for (let index = 0, place = first; place < sums.length; index++, place += stride) sums[place] += values[ends[index]];
}

function addVotes(values: Float64Array, ends: Int32Array, sums: Float64Array, stride: number): void {
  for (let index = 0, place = 0; place < sums.length; index++, place += stride)
    sums[place + (values[ends[index]] | 0)]++;
}

/**
 * Adds each tree's leaf to `sums`, which holds `outputs` numbers for each entry of `rows`. Trees add in order, so a
 * row's sum is the same alone as in a batch. Every split must have a side for missing values.
 */
export function addLeaves(
  ensemble: FlatTrees | readonly FlatTrees[],
  frame: Frame,
  rows: Int32Array,
  sums: Float64Array,
  tally: Tally = {},
): void {
  const groves = "roots" in ensemble ? [ensemble] : ensemble;
  const { outputs = 1, votes = false } = tally;
  const [{ roots, splits, surrogates }] = groves;
  if (surrogates || rows.length < ROWS_PER_COPY + splits.length / Math.max(1, roots.length) / NODES_PER_ROW) {
    visitTrees(groves, tally, (trees: FlatTrees, tree: number, output: number): void => {
      for (let index = 0; index < rows.length; index++) {
        const value = trees.values[descend(trees, trees.roots[tree], frame.values, rows[index])];
        sums[index * outputs + (votes ? value | 0 : output)] += votes ? 1 : value;
      }
    });
    return;
  }
  const size = blockSize(groves, frame, rows.length);
  const walker = new Walker(groves, frame, size);
  for (let start = 0; start < rows.length; start += size) {
    const block = rows.subarray(start, start + size);
    const blockSums = sums.subarray(start * outputs, (start + block.length) * outputs);
    walker.load(block);
    visitTrees(groves, tally, (trees: FlatTrees, tree: number, output: number): void => {
      const ends = walker.find(trees, tree, block.length);
      if (votes) addVotes(trees.values, ends, blockSums, outputs);
      else addValues(trees.values, ends, blockSums, output, outputs);
    });
  }
}
