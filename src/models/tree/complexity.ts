import { LEAF } from "./flat/trees.ts";
import type { Grown } from "./state.ts";

/** Costs this close, as a share of their size, are one step of the pruning sequence. */
const TIE = 1e-10;
/** A gain below this share of its node's error is rounding. */
const NOISE = 1e-12;
const NONE = -1;

/** Whether a split of this complexity survives pruning at `cp`. */
export function survives(complexity: number, cp: number): boolean {
  return complexity > cp * (1 + TIE);
}

/**
 * A block is a split with those below it that are pruned in the same step. Its complexity is the error that it removes
 * for each split. The blocks next below a node wait in a skew heap, the most complex on top.
 */
class Blocks {
  readonly complexities: Float64Array;
  private readonly removed: Float64Array;
  private readonly sizes: Int32Array;
  private readonly lefts: Int32Array;
  private readonly rights: Int32Array;
  /** For each block: the heap of those next below it. */
  private readonly below: Int32Array;
  private readonly isOptimal: boolean;

  constructor(nodeCount: number, isOptimal: boolean) {
    this.complexities = new Float64Array(nodeCount);
    this.removed = new Float64Array(nodeCount);
    this.sizes = new Int32Array(nodeCount);
    this.lefts = new Int32Array(nodeCount).fill(NONE);
    this.rights = new Int32Array(nodeCount).fill(NONE);
    this.below = new Int32Array(nodeCount).fill(NONE);
    this.isOptimal = isOptimal;
  }

  /** Starts a block at a split, which absorbs the blocks below for as long as they raise its complexity. */
  add(node: number, firstChild: number, gain: number): void {
    const { complexities, removed, sizes } = this;
    const heapOf = (child: number): number => (sizes[child] > 0 ? child : NONE);
    let heap = this.merge(heapOf(firstChild), heapOf(firstChild + 1));
    removed[node] = gain;
    sizes[node] = 1;
    while (heap !== NONE && complexities[heap] >= (removed[node] / sizes[node]) * (1 - TIE)) {
      const top = heap;
      removed[node] += removed[top];
      sizes[node] += sizes[top];
      heap = this.merge(this.lefts[top], this.rights[top]);
      // rpart looks no further than the node's own children.
      if (this.isOptimal) heap = this.merge(heap, this.below[top]);
    }
    this.below[node] = heap;
    complexities[node] = removed[node] / sizes[node];
  }

  /** Takes a node's block away, as if the node were a leaf. */
  drop(node: number): void {
    this.sizes[node] = 0;
    this.complexities[node] = 0;
  }

  private merge(firstHeap: number, secondHeap: number): number {
    const { complexities, lefts, rights } = this;
    let [root, last, one, other] = [NONE, NONE, firstHeap, secondHeap];
    while (one !== NONE || other !== NONE) {
      if (one === NONE || (other !== NONE && complexities[other] > complexities[one])) [one, other] = [other, one];
      if (last === NONE) root = one;
      else lefts[last] = one;
      if (other === NONE) break;
      last = one;
      one = rights[last];
      rights[last] = lefts[last];
    }
    return root;
  }
}

/** For each node: the most error that its branch could remove, after paying for the splits above it. */
function findBudgets({ trees: { splits, children } }: Grown, errors: Float64Array, leafCost: number): Float64Array {
  const budgets = errors.slice();
  for (let node = 0; node < splits.length; node++) {
    if (splits[node] === LEAF) continue;
    for (let child = children[node]; child <= children[node] + 1; child++) {
      budgets[child] = Math.min(budgets[child], budgets[node] - leafCost);
    }
  }
  return budgets;
}

/** For each split, the `cp` at which cost-complexity pruning removes it. Those that go by `cp` get 0. */
export function findComplexities(tree: Grown, errors: Float64Array, cp: number, isOptimal: boolean): Float64Array {
  const { splits, children } = tree.trees;
  const blocks = new Blocks(splits.length, isOptimal);
  const { complexities } = blocks;
  const leafCost = errors[0] * cp;
  const budgets = findBudgets(tree, errors, leafCost);
  for (let node = splits.length - 1; node >= 0; node--) {
    // Growth at this `cp` stops where the budget runs out, so a larger tree must be pruned as if it had.
    if (splits[node] === LEAF || budgets[node] <= leafCost) continue;
    const gain = errors[node] - errors[children[node]] - errors[children[node] + 1];
    blocks.add(node, children[node], gain > NOISE * errors[node] ? gain / errors[0] : 0);
    if (!survives(complexities[node], cp)) blocks.drop(node);
  }
  for (let node = 0; node < splits.length; node++) {
    if (splits[node] === LEAF) continue;
    for (let child = children[node]; child <= children[node] + 1; child++) {
      complexities[child] = Math.min(complexities[child], complexities[node]);
    }
  }
  return complexities;
}

/** One subtree of the pruning sequence. */
export interface CpRow {
  /** The least `cp` that gives this subtree. */
  readonly cp: number;
  readonly splits: number;
  /** Its training error, as a share of the root's. */
  readonly relativeError: number;
}

/** The nested subtrees from the root alone up to the one that pruning at `cp` leaves. */
export function pruningSequence(tree: Grown, errors: Float64Array, complexities: Float64Array, cp: number): CpRow[] {
  const { children } = tree.trees;
  const nodes = [...complexities.keys()].filter((node) => survives(complexities[node], cp));
  nodes.sort((first, second) => complexities[second] - complexities[first]);
  const rows: CpRow[] = [];
  let error = errors[0];
  const addRow = (least: number, splits: number): void => {
    rows.push({ cp: least, splits, relativeError: splits === 0 ? 1 : Math.max(0, error / errors[0]) });
  };
  for (const [splits, node] of nodes.entries()) {
    if (splits === 0 || survives(rows[rows.length - 1].cp, complexities[node])) addRow(complexities[node], splits);
    error -= errors[node] - errors[children[node]] - errors[children[node] + 1];
  }
  addRow(cp, nodes.length);
  return rows;
}
