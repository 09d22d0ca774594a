import type { Nearest } from "./nearest.ts";
import { MISMATCH, type Space, squaredDistance } from "./space.ts";

const LEAF_POINTS = 12;
/** How many of a node's points are looked at to choose its axis. */
const SAMPLED_POINTS = 32;

/** Reorders `keys` and `order` alike, so that no key before `middle` is above it and none after is below (Hoare's FIND). */
function select(keys: Float64Array, order: Int32Array, start: number, end: number, middle: number): void {
  for (let low = start, high = end - 1; low < high; ) {
    const pivot = keys[middle];
    let left = low;
    let right = high;
    while (left <= right) {
      while (keys[left] < pivot) left++;
      while (keys[right] > pivot) right--;
      if (left > right) break;
      const key = keys[left];
      const point = order[left];
      keys[left] = keys[right];
      order[left++] = order[right];
      keys[right] = key;
      order[right--] = point;
    }
    if (right < middle) low = left;
    if (middle < left) high = right;
  }
}

/**
 * A k-d tree split at medians, searched by the distance to each cell as in Arya and Mount (1993).
 * Node i has the children 2i and 2i + 1, which each hold half of its points.
 */
export class KdTree {
  /** How many distances all searches so far have worked out. */
  visited = 0;
  private readonly space: Space;
  private readonly order: Int32Array;
  /** In the tree's order, so that a leaf is one stretch of memory. */
  private readonly coordinates: Float64Array;
  private readonly axes: Int32Array;
  private readonly cuts: Float64Array;
  /** For each axis, what it adds to the squared distance from the query to the current cell. */
  private readonly gaps: Float64Array;
  private readonly query: Float64Array;

  constructor(space: Space, coordinates: Float64Array) {
    const { dimensions } = space;
    const count = coordinates.length / dimensions;
    this.space = space;
    this.order = new Int32Array(count).map((_zero, point) => point);
    this.axes = new Int32Array(2 * Math.ceil(count / LEAF_POINTS) + 2);
    this.cuts = new Float64Array(this.axes.length);
    this.gaps = new Float64Array(dimensions);
    this.query = new Float64Array(dimensions);
    this.divide(coordinates, new Float64Array(count), 1, 0, count);
    this.coordinates = new Float64Array(coordinates.length);
    for (let index = 0; index < count; index++) {
      const from = this.order[index] * dimensions;
      for (let axis = 0; axis < dimensions; axis++)
        this.coordinates[index * dimensions + axis] = coordinates[from + axis];
    }
  }

  /** Offers `nearest` every point that could be among the nearest to the query that starts at `from`. */
  search(queries: Float64Array, from: number, nearest: Nearest): void {
    for (let axis = 0; axis < this.query.length; axis++) this.query[axis] = queries[from + axis];
    this.descend(1, 0, this.order.length, nearest);
  }

  private divide(coordinates: Float64Array, keys: Float64Array, node: number, start: number, end: number): void {
    if (end - start <= LEAF_POINTS) return;
    const { order } = this;
    const { dimensions } = this.space;
    const axis = this.widestAxis(coordinates, start, end);
    const middle = (start + end) >> 1;
    for (let index = start; index < end; index++) keys[index] = coordinates[order[index] * dimensions + axis];
    select(keys, order, start, end, middle);
    this.axes[node] = axis;
    this.cuts[node] = keys[middle];
    this.divide(coordinates, keys, 2 * node, start, middle);
    this.divide(coordinates, keys, 2 * node + 1, middle, end);
  }

  /** By the mean squared distance between sampled points, which unlike the range is not ruled by one outlier. */
  private widestAxis(coordinates: Float64Array, start: number, end: number): number {
    const { order } = this;
    const { dimensions } = this.space;
    const step = Math.ceil((end - start) / SAMPLED_POINTS);
    let widest = 0;
    let most = 0;
    for (let axis = 0; axis < dimensions; axis++) {
      let spread = 0;
      let previous = coordinates[order[end - 1] * dimensions + axis];
      for (let index = start; index < end; index += step) {
        const value = coordinates[order[index] * dimensions + axis];
        spread += this.squaredGap(axis, value - previous);
        previous = value;
      }
      if (spread <= most) continue;
      widest = axis;
      most = spread;
    }
    return widest;
  }

  private squaredGap(axis: number, gap: number): number {
    return axis < this.space.numericCount || gap === 0 ? gap * gap : MISMATCH;
  }

  private descend(node: number, start: number, end: number, nearest: Nearest): void {
    if (end - start <= LEAF_POINTS) {
      this.offerLeaf(start, end, nearest);
      return;
    }
    const { gaps } = this;
    const middle = (start + end) >> 1;
    const axis = this.axes[node];
    const gap = this.query[axis] - this.cuts[node];
    if (gap < 0) this.descend(2 * node, start, middle, nearest);
    else this.descend(2 * node + 1, middle, end, nearest);

    const before = gaps[axis];
    gaps[axis] = this.squaredGap(axis, gap);
    let cellDistance = 0;
    for (let other = 0; other < gaps.length; other++) cellDistance += gaps[other];
    if (cellDistance <= nearest.bound) {
      if (gap < 0) this.descend(2 * node + 1, middle, end, nearest);
      else this.descend(2 * node, start, middle, nearest);
    }
    gaps[axis] = before;
  }

  private offerLeaf(start: number, end: number, nearest: Nearest): void {
    const { space, coordinates, query } = this;
    for (let index = start; index < end; index++) {
      const distance = squaredDistance(space, query, 0, coordinates, index * space.dimensions);
      if (distance <= nearest.bound) nearest.add(this.order[index], distance);
    }
    this.visited += end - start;
  }
}
