import { type FlatTrees, LEAF, packSplit, type Side } from "./trees.ts";

type Elements = Int32Array | Float32Array | Float64Array;

/** The array itself if it has room for `length` elements, or else a longer copy. */
export function withRoom<Values extends Elements>(values: Values, length: number): Values {
  if (length <= values.length) return values;
  const longer = new (values.constructor as new (length: number) => Values)(Math.max(length, 2 * values.length));
  longer.set(values);
  return longer;
}

/** Writes trees one after another. A node starts as a leaf, and the nodes of the latest tree split in any order. */
export class TreeBuilder {
  nodeCount = 0;
  private roots: number[] = [];
  private splits: Int32Array;
  private children: Int32Array;
  private values: Float64Array;
  private weights: Float32Array;
  private levelLists = new Int32Array(16);
  private listsLength = 0;

  /** Room for nodes costs no memory until it is written, whereas growing leaves copies behind. */
  constructor(room = 64) {
    this.splits = new Int32Array(room);
    this.children = new Int32Array(room);
    this.values = new Float64Array(room);
    this.weights = new Float32Array(room);
  }

  /** Starts a tree and returns its root. */
  addTree(): number {
    this.roots.push(this.nodeCount);
    return this.addNodes(1);
  }

  /** Gives a node its training weight and its prediction as a leaf. Call it before splitting the node. */
  setNode(node: number, value: number, weight: number): void {
    this.values[node] = value;
    this.weights[node] = weight;
  }

  /** Sends values below `threshold` to the first child, which it returns. The second child is the next node. */
  splitAtThreshold(node: number, feature: number, threshold: number, missing: Side): number {
    return this.split(node, packSplit(feature, false, missing), threshold);
  }

  /** Splits by `entries`, which are `2 * level + side` in rising order. Levels left out go the `missing` way. */
  splitByLevels(node: number, feature: number, entries: ArrayLike<number>, missing: Side): number {
    return this.split(node, packSplit(feature, true, missing), this.addLevelList(entries));
  }

  /** Stores a list of levels and returns its offset. */
  addLevelList(entries: ArrayLike<number>): number {
    const offset = this.listsLength;
    this.listsLength += 1 + entries.length;
    this.levelLists = withRoom(this.levelLists, this.listsLength);
    this.levelLists[offset] = entries.length;
    this.levelLists.set(entries, offset + 1);
    return offset;
  }

  /** Gives a node a packed split, and returns its first child. */
  split(node: number, split: number, value: number): number {
    const first = this.addNodes(2);
    this.splits[node] = split;
    this.children[node] = first;
    this.values[node] = value;
    return first;
  }

  /** A copy of the trees written so far. The builder then starts afresh. */
  finish(): FlatTrees {
    const trees = {
      roots: Int32Array.from(this.roots),
      splits: this.splits.slice(0, this.nodeCount),
      children: this.children.slice(0, this.nodeCount),
      values: this.values.slice(0, this.nodeCount),
      weights: this.weights.slice(0, this.nodeCount),
      levelLists: this.levelLists.slice(0, this.listsLength),
    };
    this.roots = [];
    this.nodeCount = 0;
    this.listsLength = 0;
    return trees;
  }

  private addNodes(count: number): number {
    const first = this.nodeCount;
    this.nodeCount += count;
    if (this.nodeCount > this.splits.length) {
      this.splits = withRoom(this.splits, this.nodeCount);
      this.children = withRoom(this.children, this.nodeCount);
      this.values = withRoom(this.values, this.nodeCount);
      this.weights = withRoom(this.weights, this.nodeCount);
    }
    for (let node = first; node < this.nodeCount; node++) {
      this.splits[node] = LEAF;
      this.children[node] = 0;
      this.setNode(node, 0, 0);
    }
    return first;
  }
}
