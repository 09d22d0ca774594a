import type { Frame } from "../../../formula/index.ts";
import {
  CATEGORICAL,
  FEATURE_SHIFT,
  FIRST,
  type FlatTrees,
  LEAF,
  NEITHER,
  SECOND,
  SIDE_MASK,
  sideOfLevel,
} from "./trees.ts";

export type Columns = Frame["values"];

/** The side that one packed split gives a row, or `NEITHER` where the row's value says nothing. */
export function sideByValue(
  levelLists: Int32Array,
  split: number,
  value: number,
  columns: Columns,
  row: number,
): number {
  const cell = columns[split >> FEATURE_SHIFT][row];
  if (split & CATEGORICAL) return sideOfLevel(levelLists, value, cell);
  if (cell < value) return FIRST;
  return cell >= value ? SECOND : NEITHER;
}

/** The side that a row takes at a node: by its value, else by the first surrogate that can tell, else by default. */
export function sideAt(trees: FlatTrees, node: number, columns: Columns, row: number): number {
  const { levelLists, surrogates } = trees;
  const side = sideByValue(levelLists, trees.splits[node], trees.values[node], columns, row);
  if (side !== NEITHER) return side;
  if (surrogates !== undefined) {
    for (let index = surrogates.starts[node]; index < surrogates.starts[node + 1]; index++) {
      const split = surrogates.splits[index];
      const standIn = sideByValue(levelLists, split, surrogates.values[index], columns, row);
      if (standIn !== NEITHER) return standIn ^ (split & SIDE_MASK);
    }
  }
  return trees.splits[node] & SIDE_MASK;
}

/** The node at which a row ends, going down from `start`: a leaf, or a split that sends it nowhere. */
export function descend(trees: FlatTrees, start: number, columns: Columns, row: number): number {
  const { splits, children, values } = trees;
  let node = start;
  for (let split = splits[node]; split !== LEAF; split = splits[node]) {
    if ((split & CATEGORICAL) === 0) {
      const cell = (columns[split >> FEATURE_SHIFT] as Float64Array)[row];
      if (!Number.isNaN(cell)) {
        node = children[node] + +(cell >= values[node]);
        continue;
      }
    }
    const side = sideAt(trees, node, columns, row);
    if (side === NEITHER) break;
    node = children[node] + side;
  }
  return node;
}
