import { crewBytes } from "../execution/index.ts";
import type { PlannedPoints } from "./points.ts";
import { createSite, openSpace, padded, type Site, type Space } from "./space.ts";

type ClusterPart = "centers" | "sums" | "sizes" | "clusters" | "choices" | "within";
type BoundPart = "margins" | "uppers" | "lowers" | "travels" | "groupTravels" | "losses";
type ScratchPart = "list" | "panels" | "squares" | "gaps";
type Part = ClusterPart | BoundPart | ScratchPart | "crew" | "round";

/**
 * The points of k-means in kernel memory, with all that its runs work on. A point's upper bound is on the distance to
 * its own centre, its lower bounds on those to the others, group by group, and its margin on the difference. Travels
 * are how far a centre, or any of a group, has gone in all.
 */
export interface CenterSpace extends Space<Part>, Shape {}

export interface CenterSite extends Site<Part>, Shape {}

interface Shape {
  readonly threads: number;
  readonly k: number;
  /** How many centres in a row share a lower bound. */
  readonly groupSize: number;
  readonly groups: number;
  /** How many points are made into panels at a time. */
  readonly block: number;
}

/** How many points are assigned at a time. */
export const BATCH_POINTS = 512;
/** How many batches the threads share between two pauses, at most. */
export const MOST_BATCHES = 256;
/** A block of panels then stays in the first-level cache. */
const BLOCK_DOUBLES = 2048;
const MOST_BLOCK_POINTS = 128;
/** The kernel keeps a bit for each. */
const MOST_GROUPS = 64;
/** Beyond this many, the lower bounds take about half the memory of the points. */
const FREE_BOUNDS = 2 ** 23;
/** With fewer centres or coordinates, measuring them all is quicker than reading their bounds. */
const LEAST_BOUNDED_CENTERS = 12;
const LEAST_BOUNDED_COORDINATES = 640;

function groupSizeOf({ count, width }: PlannedPoints, k: number): number {
  if (k < LEAST_BOUNDED_CENTERS || k * width < LEAST_BOUNDED_COORDINATES) return k;
  return Math.ceil(k / Math.min(MOST_GROUPS, Math.ceil(Math.max(width / 2, FREE_BOUNDS / count))));
}

export function centerSite(points: PlannedPoints, k: number, threads: number): CenterSite {
  const { count, width } = points;
  const block = Math.min(MOST_BLOCK_POINTS, padded(BLOCK_DOUBLES / width));
  const groupSize = groupSizeOf(points, k);
  const groups = 2 * Math.ceil(k / groupSize / 2);
  const sizes = {
    centers: k * width,
    sums: k * width,
    sizes: k / 2,
    clusters: count / 2,
    choices: count / 2,
    within: k,
    margins: count,
    uppers: count,
    lowers: count * groups,
    travels: k,
    groupTravels: groups,
    losses: k,
    list: Math.max(count / 2 + 1, threads * BATCH_POINTS),
    panels: threads * block * width,
    squares: threads * Math.max(BATCH_POINTS, block * k),
    gaps: count + 1,
    crew: crewBytes(MOST_BATCHES, threads) / Float64Array.BYTES_PER_ELEMENT,
    round: 1,
  };
  return { ...createSite(points, sizes, threads > 1), threads, k, groupSize, groups, block };
}

/** One thread's view of a site, with scratch parts of its own. */
export function centerSpace(site: CenterSite, member: number): CenterSpace {
  const { at, width, k, groupSize, groups, block } = site;
  const space = openSpace(site);
  const squares = at.squares + member * Math.max(BATCH_POINTS, block * k);
  space.setShape(width, k, groupSize, groups);
  space.placeClusters(at.centers, at.sums, at.sizes, at.clusters, at.choices);
  space.placeBounds(at.margins, at.uppers, at.lowers, at.travels, at.groupTravels);
  space.placeScratch(at.list + member * BATCH_POINTS, at.panels + member * block * width, squares, block);
  return { ...site, ...space };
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
