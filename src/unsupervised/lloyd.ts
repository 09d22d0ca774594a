import { FoldwiseError } from "../common/index.ts";
import type { Context } from "../execution/index.ts";
import { type CenterSpace, findNearest, listAll } from "./centers.ts";
import { type Points, squaredDistance } from "./points.ts";

/** Where one run of k-means ended. */
export interface Partition {
  readonly clusters: Int32Array;
  readonly centers: Points;
  readonly sizes: Int32Array;
  readonly withinSquares: Float64Array;
  readonly iterations: number;
  readonly converged: boolean;
}

const UNASSIGNED = -1;
const BLOCKS_PER_PAUSE = 64;
/** Keeps rounding from making a margin look larger than it is. */
const CAUTION = 1 + 1e-9;

/**
 * Lloyd's iteration with Hamerly's (2010) bounds, which skip the points that cannot have changed cluster.
 * `margins[point]` never exceeds the point's distance to the second nearest centre less that to its own.
 */
class Lloyd {
  readonly clusters: Int32Array;
  readonly centers: Points;
  readonly sizes: Int32Array;
  /** Points that changed cluster since the centres last moved. */
  moved = 0;
  private readonly space: CenterSpace;
  private readonly sums: Float64Array;
  private readonly margins: Float64Array;
  private readonly doubtful: Int32Array;

  constructor(space: CenterSpace, start: Points) {
    const { at, count, values } = space;
    values.set(start.values, at.centers);
    this.space = space;
    this.centers = { ...start, values: values.subarray(at.centers, at.centers + start.values.length) };
    this.sums = values.subarray(at.sums, at.sums + start.values.length).fill(0);
    this.margins = values.subarray(at.gaps, at.gaps + count);
    this.doubtful = listAll(space);
    this.clusters = new Int32Array(count).fill(UNASSIGNED);
    this.sizes = new Int32Array(start.count);
  }

  /** Gives the doubtful points `start` … `end − 1` their nearest centres. */
  assign(start: number, end: number): void {
    const { space, clusters, margins, doubtful } = this;
    const { nearest, margins: found } = space.at;
    const { values } = space;
    for (let first = start; first < end; first += space.block) {
      const size = findNearest(space, first, end);
      for (let index = 0; index < size; index++) {
        const point = doubtful[first + index];
        margins[point] = values[found + index];
        if (values[nearest + index] !== clusters[point]) this.move(point, values[nearest + index] | 0);
      }
    }
  }

  private move(point: number, to: number): void {
    const { at, width, addPoint } = this.space;
    const from = this.clusters[point];
    addPoint(point * width, width, 1, at.sums + to * width);
    this.sizes[to]++;
    this.clusters[point] = to;
    this.moved++;
    if (from === UNASSIGNED) return;
    addPoint(point * width, width, -1, at.sums + from * width);
    this.sizes[from]--;
  }

  /** An empty cluster takes the point that lies farthest from its centre. */
  fillEmpty(): void {
    const { space, centers, clusters, sizes } = this;
    for (let empty = sizes.indexOf(0); empty >= 0; empty = sizes.indexOf(0)) {
      let [farthest, most] = [-1, 0];
      for (let point = 0; point < space.count; point++) {
        const distance = sizes[clusters[point]] > 1 ? squaredDistance(space, point, centers, clusters[point]) : 0;
        if (distance > most) [farthest, most] = [point, distance];
      }
      if (farthest < 0)
        throw new FoldwiseError("too-little-data", `The rows are too alike to form ${centers.count} clusters.`);
      this.move(farthest, empty);
      this.margins[farthest] = -Infinity;
    }
  }

  /** Moves each centre to its cluster's mean, and returns how far each went. */
  moveCenters(): Float64Array {
    const { width, values } = this.centers;
    this.moved = 0;
    return Float64Array.from(this.sizes, (size, center) => {
      let squares = 0;
      for (let at = center * width; at < (center + 1) * width; at++) {
        squares += (this.sums[at] / size - values[at]) ** 2;
        values[at] = this.sums[at] / size;
      }
      return Math.sqrt(squares);
    });
  }

  /** Lists the points whose margin the centres' shifts have used up, and returns how many they are. */
  listDoubtful(shifts: Float64Array): number {
    const { clusters, margins, doubtful } = this;
    const [largest, next = 0] = shifts.toSorted().reverse();
    const losses = shifts.map((shift) => CAUTION * (shift + (shift === largest ? next : largest)));
    let count = 0;
    for (let point = 0; point < clusters.length; point++) {
      const margin = margins[point] - losses[clusters[point]];
      margins[point] = margin;
      doubtful[count] = point;
      count += +(margin <= 0);
    }
    return count;
  }

  /** Sums afresh, free of the rounding that moving points in and out has left. Returns each cluster's sum of squares. */
  finish(): Float64Array {
    const { space, centers, clusters } = this;
    const { at, count, width, addPoint } = space;
    this.sums.fill(0);
    for (let point = 0; point < count; point++) addPoint(point * width, width, 1, at.sums + clusters[point] * width);
    this.moveCenters();
    const within = new Float64Array(centers.count);
    for (let point = 0; point < count; point++)
      within[clusters[point]] += squaredDistance(space, point, centers, clusters[point]);
    return within;
  }
}

/** Alternates between nearest centres and cluster means until no point moves. */
export async function lloyd(
  space: CenterSpace,
  start: Points,
  maxIterations: number,
  context: Context,
): Promise<Partition> {
  const run = new Lloyd(space, start);
  const step = BLOCKS_PER_PAUSE * space.block;
  let doubtfulCount = space.count;
  let iterations = 0;
  let converged = false;
  while (!converged && iterations < maxIterations) {
    for (let first = 0; first < doubtfulCount; first += step) {
      run.assign(first, Math.min(doubtfulCount, first + step));
      if (context.due()) await context.pause();
    }
    run.fillEmpty();
    iterations++;
    converged = run.moved === 0;
    if (!converged) doubtfulCount = run.listDoubtful(run.moveCenters());
  }
  const withinSquares = run.finish();
  const centers = { ...run.centers, values: run.centers.values.slice() };
  return { clusters: run.clusters, centers, sizes: run.sizes, withinSquares, iterations, converged };
}
