import { KdTree } from "./kd-tree.ts";
import { Nearest } from "./nearest.ts";
import { Scan } from "./scan.ts";
import { type Space, squaredDistance } from "./space.ts";

/** Each way of searching is set up only once enough queries have come to repay it. */
const QUERIES_BEFORE_SCAN = 8;
const QUERIES_BEFORE_TREE = 400;
const MOST_TREE_DIMENSIONS = 20;
/** The scan passes about this many points while the tree visits one. */
const SCAN_ADVANTAGE = 30;

/** Finds neighbours in whichever way is quickest for these points. Every way finds the same ones. */
export class Search {
  private readonly space: Space;
  private readonly coordinates: Float64Array;
  private readonly pointCount: number;
  private readonly nearest: Nearest;
  private expected = 0;
  private treeQueries = 0;
  private treePrunes: boolean;
  private tree?: KdTree;
  private scan?: Scan;

  constructor(space: Space, coordinates: Float64Array, pointCount: number, wanted: number) {
    this.space = space;
    this.coordinates = coordinates;
    this.pointCount = pointCount;
    this.nearest = new Nearest(wanted, pointCount);
    this.treePrunes = space.dimensions <= MOST_TREE_DIMENSIONS;
  }

  /** Announces queries to come. */
  expect(count: number): void {
    this.expected += count;
  }

  /** Calls `found` with the neighbours of each of the first `count` queries. */
  run(queries: Float64Array, count: number, found: (query: number, nearest: Nearest) => void): void {
    const { dimensions } = this.space;
    const { nearest } = this;
    const isSlight = this.expected <= QUERIES_BEFORE_SCAN || dimensions === 0;
    let query = 0;
    for (; query < count && (isSlight || (this.treePrunes && this.expected > QUERIES_BEFORE_TREE)); query++) {
      nearest.clear();
      if (isSlight) this.offerAll(queries, query * dimensions);
      else this.searchTree(queries, query * dimensions);
      found(query, nearest);
    }
    while (query < count) {
      this.scan ??= new Scan(this.space, this.coordinates);
      const loaded = Math.min(this.scan.capacity, count - query);
      this.scan.load(queries, query, loaded);
      for (let slot = 0; slot < loaded; slot++, query++) {
        nearest.clear();
        this.scan.search(queries, query * dimensions, slot, nearest);
        found(query, nearest);
      }
    }
  }

  /** Gives up the scan's memory. A later query would build it again. */
  release(): void {
    this.scan?.release();
    this.scan = undefined;
  }

  private offerAll(queries: Float64Array, from: number): void {
    const { space, coordinates, nearest } = this;
    for (let point = 0; point < this.pointCount; point++) {
      const distance = squaredDistance(space, queries, from, coordinates, point * space.dimensions);
      if (distance <= nearest.bound) nearest.add(point, distance);
    }
  }

  /** Gives the tree up for good when it visits more points than the scan would be worth, after a few queries' grace. */
  private searchTree(queries: Float64Array, from: number): void {
    this.tree ??= new KdTree(this.space, this.coordinates);
    this.tree.search(queries, from, this.nearest);
    const allowance = this.pointCount / SCAN_ADVANTAGE + 2 * this.nearest.wanted + 30;
    if (this.tree.visited <= allowance * (++this.treeQueries + 64)) return;
    this.treePrunes = false;
    this.tree = undefined;
  }
}
