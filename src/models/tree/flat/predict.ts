import { gather } from "../../../common/index.ts";
import type { Frame } from "../../../formula/index.ts";
import { type Columns, descend, sideAt } from "./route.ts";
import { CATEGORICAL, FEATURE_SHIFT, FIRST, type FlatTrees, LEAF, NEITHER } from "./trees.ts";

/** Fewer rows than this go down a tree one by one. */
const FEWEST_TO_PARTITION = 4;
/** Rows for each pass over small trees, so that their cells stay in cache. */
const BLOCK_ROWS = 4096;

/** Sends many rows down a tree together, by partitioning them at each node without branching on their values. */
export class LeafFinder {
  /** For each row of the frame: the node at which it ended in the latest `find`. */
  readonly nodeOfRow: Int32Array;
  private readonly columns: Columns;
  private readonly order: Int32Array;
  private readonly spare: Int32Array;
  private readonly pending: number[] = [];

  constructor(frame: Frame, mostRows: number) {
    this.columns = frame.values;
    this.nodeOfRow = new Int32Array(frame.rowCount);
    this.order = new Int32Array(mostRows);
    this.spare = new Int32Array(mostRows);
  }

  find(trees: FlatTrees, tree: number, rows: Int32Array): Int32Array {
    const { order, pending, nodeOfRow, columns } = this;
    order.set(rows);
    pending.push(trees.roots[tree], 0, rows.length);
    while (pending.length > 0) {
      const end = pending.pop() as number;
      const start = pending.pop() as number;
      const node = pending.pop() as number;
      const split = trees.splits[node];
      if (split === LEAF) {
        for (let at = start; at < end; at++) nodeOfRow[order[at]] = node;
      } else if (end - start < FEWEST_TO_PARTITION) {
        for (let at = start; at < end; at++) nodeOfRow[order[at]] = descend(trees, node, columns, order[at]);
      } else this.partition(trees, node, start, end);
    }
    return nodeOfRow;
  }

  private partition(trees: FlatTrees, node: number, start: number, end: number): void {
    const { order, spare, columns } = this;
    const split = trees.splits[node];
    let middle = start;
    let seconds = 0;
    let at = start;
    if ((split & CATEGORICAL) === 0) {
      const cells = columns[split >> FEATURE_SHIFT] as Float64Array;
      const threshold = trees.values[node];
      for (; at < end; at++) {
        const row = order[at];
        const cell = cells[row];
        if (Number.isNaN(cell)) break;
        const isBelow = +(cell < threshold);
        order[middle] = row;
        spare[seconds] = row;
        middle += isBelow;
        seconds += 1 - isBelow;
      }
    }
    for (; at < end; at++) {
      const row = order[at];
      const side = sideAt(trees, node, columns, row);
      if (side === NEITHER) this.nodeOfRow[row] = node;
      else if (side === FIRST) order[middle++] = row;
      else spare[seconds++] = row;
    }
    for (let index = 0; index < seconds; index++) order[middle + index] = spare[index];
    const first = trees.children[node];
    this.pending.push(first + 1, middle, middle + seconds, first, start, middle);
  }
}

/** For each entry of `rows`: the node of the first tree at which it ends. */
export function findNodes(trees: FlatTrees, frame: Frame, rows: Int32Array): Int32Array {
  if (rows.length < FEWEST_TO_PARTITION) return rows.map((row) => descend(trees, 0, frame.values, row));
  return gather(new LeafFinder(frame, rows.length).find(trees, 0, rows), rows);
}

/** Which trees count, and where their leaves go. */
export interface Tally {
  /** The trees from `from` up to `to`. Default: all. */
  readonly from?: number;
  readonly to?: number;
  /** The sums that each row has. Tree `t` adds to number `t % outputs`. Default 1. */
  readonly outputs?: number;
  /** A leaf's value is instead the position of the sum to which it adds 1. */
  readonly votes?: boolean;
}

/** Adds each tree's leaf to `sums`, which holds `outputs` numbers for each entry of `rows`. Trees add in order. */
export function addLeaves(
  trees: FlatTrees,
  frame: Frame,
  rows: Int32Array,
  sums: Float64Array,
  tally: Tally = {},
): void {
  const { from = 0, to = trees.roots.length, outputs = 1, votes = false } = tally;
  const { values, roots } = trees;
  if (rows.length < FEWEST_TO_PARTITION) {
    for (let index = 0; index < rows.length; index++) {
      for (let tree = from; tree < to; tree++) {
        const value = values[descend(trees, roots[tree], frame.values, rows[index])];
        sums[index * outputs + (votes ? value : tree % outputs)] += votes ? 1 : value;
      }
    }
    return;
  }
  const blockRows = Math.min(rows.length, Math.max(BLOCK_ROWS, 16 * Math.ceil(values.length / roots.length)));
  const finder = new LeafFinder(frame, blockRows);
  for (let start = 0; start < rows.length; start += blockRows) {
    const block = rows.subarray(start, start + blockRows);
    for (let tree = from; tree < to; tree++) {
      const nodeOfRow = finder.find(trees, tree, block);
      let place = start * outputs + (votes ? 0 : tree % outputs);
      for (let index = 0; index < block.length; index++, place += outputs) {
        const value = values[nodeOfRow[block[index]]];
        if (votes) sums[place + value]++;
        else sums[place] += value;
      }
    }
  }
}
