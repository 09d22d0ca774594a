import type { PlannedPoints } from "./points.ts";
import { createSpace, padded, type Space } from "./space.ts";

type ClusterPart = "centers" | "sums" | "sizes" | "clusters" | "within";
type BoundPart = "margins" | "uppers" | "lowers" | "travels" | "groupTravels" | "losses";
type ScratchPart = "list" | "panels" | "squares" | "gaps";

/**
 * The points of k-means in kernel memory, with all that its runs work on. A point's upper bound is on the distance to
 * its own centre, its lower bounds on those to the others, group by group, and its margin on the difference. Travels
 * are how far a centre, or any of a group, has gone in all.
 */
export interface CenterSpace extends Space<ClusterPart | BoundPart | ScratchPart> {
  readonly k: number;
  /** How many centres in a row share a lower bound. */
  readonly groupSize: number;
  readonly groups: number;
  /** How many points are made into panels at a time. */
  readonly block: number;
}

/** How many points are assigned at a time. */
export const BATCH_POINTS = 512;
/** A block of panels then stays in the first-level cache. */
const BLOCK_DOUBLES = 2048;
const MOST_BLOCK_POINTS = 128;
/** The kernel keeps a bit for each. */
const MOST_GROUPS = 64;
/** Beyond this many, the lower bounds take about half the memory of the points. */
const FREE_BOUNDS = 2 ** 23;

export function centerSpace(points: PlannedPoints, k: number): CenterSpace {
  const { count, width } = points;
  const block = Math.min(MOST_BLOCK_POINTS, padded(BLOCK_DOUBLES / width));
  const groupSize = Math.ceil(k / Math.min(MOST_GROUPS, Math.ceil(Math.max(width / 2, FREE_BOUNDS / count))));
  const groups = 2 * Math.ceil(k / groupSize / 2);
  const space = createSpace(points, {
    centers: k * width,
    sums: k * width,
    sizes: k / 2,
    clusters: count / 2,
    within: k,
    margins: count,
    uppers: count,
    lowers: count * groups,
    travels: k,
    groupTravels: groups,
    losses: k,
    list: count / 2 + 1,
    panels: block * width,
    squares: Math.max(BATCH_POINTS, block * k),
    gaps: count + 1,
  });
  const { at } = space;
  space.setShape(width, k, groupSize, groups);
  space.placeClusters(at.centers, at.sums, at.sizes, at.clusters);
  space.placeBounds(at.margins, at.uppers, at.lowers, at.travels, at.groupTravels);
  space.placeScratch(at.list, at.panels, at.squares, block);
  return { ...space, k, groupSize, groups, block };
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
