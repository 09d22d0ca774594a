import { renumber } from "./points.ts";

/** The clusters that hold the points `first` and `second` join at this height. */
export interface Join {
  readonly first: number;
  readonly second: number;
  readonly height: number;
}

/** With n leaves, nodes 0 … n − 1 are the leaves, and node n + m is what merge m made. */
export interface Merge {
  readonly left: number;
  readonly right: number;
  readonly height: number;
  /** How many leaves it holds. */
  readonly size: number;
}

/** One bracket of a dendrogram. Leaves stand at positions 0, 1, …, and a merge midway between its two sides. */
export interface DendrogramLink {
  readonly height: number;
  readonly left: { readonly position: number; readonly height: number };
  readonly right: { readonly position: number; readonly height: number };
}

/** What it takes to draw the tree. */
export interface Dendrogram {
  /** The table's row at each position, from left to right. */
  readonly rows: readonly number[];
  /** One for each merge. */
  readonly links: readonly DendrogramLink[];
}

/** Merges from the lowest up. As in R, a leaf or else the earlier merge goes on the left. */
export function mergesOf(joins: readonly Join[]): Merge[] {
  const leafCount = joins.length + 1;
  const parents = Int32Array.from({ length: 2 * leafCount - 1 }, (_, node) => node);
  const sizes = new Int32Array(parents.length).fill(1);
  const rootOf = (leaf: number): number => {
    let node = leaf;
    for (; parents[node] !== node; node = parents[node]) parents[node] = parents[parents[node]];
    return node;
  };
  const sorted = joins.toSorted(
    (one, other) => one.height - other.height || one.first - other.first || one.second - other.second,
  );
  return sorted.map(({ first, second, height }, index) => {
    const [left, right] = [rootOf(first), rootOf(second)].sort((one, other) => one - other);
    const node = leafCount + index;
    parents[left] = parents[right] = node;
    sizes[node] = sizes[left] + sizes[right];
    return { left, right, height, size: sizes[node] };
  });
}

/** Each leaf's cluster after the first `count` merges, numbered by first appearance. */
export function clustersAfter(merges: readonly Merge[], count: number): Int32Array {
  const leafCount = merges.length + 1;
  const tops = Int32Array.from({ length: leafCount + count }, (_, node) => node);
  for (let index = count - 1; index >= 0; index--)
    tops[merges[index].left] = tops[merges[index].right] = tops[leafCount + index];
  const clusters = tops.slice(0, leafCount);
  renumber(clusters);
  return clusters;
}

export function dendrogramOf(merges: readonly Merge[], leafRows: readonly number[]): Dendrogram {
  const leafCount = leafRows.length;
  // First the position of each node's leftmost leaf, from the top down; then its middle, from the bottom up.
  const positions = new Float64Array(2 * leafCount - 1);
  for (let index = merges.length - 1; index >= 0; index--) {
    const { left, right } = merges[index];
    positions[left] = positions[leafCount + index];
    positions[right] = positions[left] + (left < leafCount ? 1 : merges[left - leafCount].size);
  }
  const rows = [...leafRows];
  for (const [leaf, row] of leafRows.entries()) rows[positions[leaf]] = row;
  const foot = (node: number): DendrogramLink["left"] => ({
    position: positions[node],
    height: node < leafCount ? 0 : merges[node - leafCount].height,
  });
  const links = merges.map(({ left, right, height }, index) => {
    positions[leafCount + index] = (positions[left] + positions[right]) / 2;
    return { height, left: foot(left), right: foot(right) };
  });
  return { rows, links };
}
