import type { Points } from "./points.ts";
import { createSpace, padded, type Space } from "./space.ts";

/** The points of k-means in kernel memory, with all that its runs work on. */
export interface CenterSpace
  extends Space<"centers" | "sums" | "list" | "panels" | "squares" | "nearest" | "margins" | "gaps"> {
  readonly k: number;
  /** How many points are measured at a time. */
  readonly block: number;
}

/** A block of panels then stays in the first-level cache. */
const BLOCK_DOUBLES = 2048;
const MOST_BLOCK_POINTS = 128;

export function centerSpace(points: Points, k: number): CenterSpace {
  const { count, width } = points;
  const block = Math.min(MOST_BLOCK_POINTS, padded(BLOCK_DOUBLES / width));
  const sizes = {
    centers: k * width,
    sums: k * width,
    list: count / 2 + 1,
    panels: block * width,
    squares: block * k,
    nearest: block,
    margins: block,
    gaps: count + 1,
  };
  return { ...createSpace(points, sizes), k, block };
}

/** The list of points to measure, set to all of them. */
export function listAll({ at, count, integers }: CenterSpace): Int32Array {
  const list = integers.subarray(2 * at.list, 2 * at.list + count + 1);
  for (let point = 0; point < count; point++) list[point] = point;
  return list;
}

/** Makes panels of the block of the list that starts at `first` and stops by `end`, and returns its size. */
export function gatherBlock({ at, width, block, gatherPanels }: CenterSpace, first: number, end: number): number {
  const size = Math.min(block, end - first);
  gatherPanels(0, width, at.list + first / 2, size, at.panels);
  return size;
}

/** Writes `nearest` and `margins` for such a block, and returns its size. */
export function findNearest(space: CenterSpace, first: number, end: number): number {
  const { at, width, block, k, squaredDistances, nearestTwo } = space;
  const size = gatherBlock(space, first, end);
  for (let center = 0; center < k; center++) {
    squaredDistances(at.centers + center * width, at.panels, width, size, at.squares + center * block);
  }
  nearestTwo(at.squares, block, k, size, at.nearest, at.margins);
  return size;
}
