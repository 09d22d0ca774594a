import { allRows, FoldwiseError } from "../common/index.ts";
import type { Context } from "../execution/index.ts";
import { type Points, pointAt, squaredDistance, squaredDistances } from "./points.ts";
import { type Cloud, roundingOf, type ScannedBlock, scan } from "./scan.ts";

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
/** Products to form between two chances to pause. */
const WORK_PER_SCAN = 2 ** 25;

/** The first of the nearest centres, by exact distances. */
export function nearestCenter(point: Float64Array, centers: Points, scratch: Float64Array): number {
  squaredDistances(point, centers, 0, centers.count, scratch, 0);
  let best = 0;
  for (let center = 1; center < centers.count; center++) if (scratch[center] < scratch[best]) best = center;
  return best;
}

/**
 * Lloyd's iteration with Hamerly's (2010) bounds, which skip the points that cannot have changed cluster.
 * `slack[point]` never exceeds the point's distance to the second nearest centre less that to its own.
 */
class Lloyd {
  readonly clusters: Int32Array;
  readonly centers: Points;
  readonly sizes: Int32Array;
  /** Points that changed cluster since the centres last moved. */
  moved = 0;
  private readonly cloud: Cloud;
  private readonly sums: Float64Array;
  private readonly slack: Float64Array;
  private readonly doubtful: Int32Array;
  private readonly scratch: Float64Array;

  constructor(cloud: Cloud, start: Points) {
    this.cloud = cloud;
    this.centers = { ...start, values: Float64Array.from(start.values) };
    this.clusters = new Int32Array(cloud.count).fill(UNASSIGNED);
    this.sizes = new Int32Array(start.count);
    this.sums = new Float64Array(start.values.length);
    this.slack = new Float64Array(cloud.count);
    this.doubtful = new Int32Array(cloud.count + 1);
    this.scratch = new Float64Array(start.count);
  }

  assignBlock({ points, partial, at, stride, largestSquare }: ScannedBlock): void {
    const { cloud, centers, slack, clusters } = this;
    const rounding = roundingOf(cloud.width);
    for (let index = 0; index < points.length; index++) {
      const point = points[index];
      const from = at + index * stride;
      // Starting from the point's own centre makes the comparisons predictable.
      const own = Math.max(0, clusters[point]);
      let best = own;
      let least = partial[from + own];
      let second = Infinity;
      partial[from + own] = Infinity;
      for (let center = 0; center < centers.count; center++) {
        const value = partial[from + center];
        if (value >= second) continue;
        second = Math.max(value, least);
        if (value >= least) continue;
        best = center;
        least = value;
      }
      const square = cloud.squares[point];
      const error = rounding * (square + largestSquare);
      slack[point] = Math.sqrt(Math.max(0, square + second - error)) - Math.sqrt(square + least + error);
      if (!(slack[point] > 0)) best = nearestCenter(pointAt(cloud, point), centers, this.scratch);
      if (best !== clusters[point]) this.move(point, best);
    }
  }

  private move(point: number, to: number): void {
    const { sums, sizes } = this;
    const { width, values } = this.cloud;
    const from = this.clusters[point];
    for (let axis = 0; axis < width; axis++) sums[to * width + axis] += values[point * width + axis];
    sizes[to]++;
    this.clusters[point] = to;
    this.moved++;
    if (from === UNASSIGNED) return;
    for (let axis = 0; axis < width; axis++) sums[from * width + axis] -= values[point * width + axis];
    sizes[from]--;
  }

  /** An empty cluster takes the point that lies farthest from its centre. */
  fillEmpty(): void {
    const { cloud, centers, clusters, sizes } = this;
    for (let empty = sizes.indexOf(0); empty >= 0; empty = sizes.indexOf(0)) {
      let [farthest, most] = [-1, 0];
      for (let point = 0; point < cloud.count; point++) {
        const distance = sizes[clusters[point]] > 1 ? squaredDistance(cloud, point, centers, clusters[point]) : 0;
        if (distance > most) [farthest, most] = [point, distance];
      }
      if (farthest < 0)
        throw new FoldwiseError("too-little-data", `The rows are too alike to form ${centers.count} clusters.`);
      this.move(farthest, empty);
      this.slack[farthest] = -Infinity;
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

  /** The points whose slack the centres' shifts have used up. */
  doubtfulPoints(shifts: Float64Array): Int32Array {
    const { clusters, slack, doubtful } = this;
    const [largest, next = 0] = shifts.toSorted().reverse();
    const losses = shifts.map((shift) => shift + (shift === largest ? next : largest));
    let count = 0;
    for (let point = 0; point < clusters.length; point++) {
      slack[point] -= losses[clusters[point]];
      doubtful[count] = point;
      count += +(slack[point] <= 0);
    }
    return doubtful.subarray(0, count);
  }

  /** Sums afresh, free of the rounding that moving points in and out has left. */
  finish(): Float64Array {
    const { cloud, centers, clusters, sums } = this;
    const { width, values } = cloud;
    sums.fill(0);
    for (let point = 0; point < cloud.count; point++) {
      for (let axis = 0, to = clusters[point] * width; axis < width; axis++)
        sums[to + axis] += values[point * width + axis];
    }
    this.moveCenters();
    const within = new Float64Array(centers.count);
    for (let point = 0; point < cloud.count; point++)
      within[clusters[point]] += squaredDistance(cloud, point, centers, clusters[point]);
    return within;
  }
}

/** Alternates between nearest centres and cluster means until no point moves. */
export async function lloyd(cloud: Cloud, start: Points, maxIterations: number, context: Context): Promise<Partition> {
  const run = new Lloyd(cloud, start);
  const step = Math.ceil(WORK_PER_SCAN / start.values.length);
  let doubtful = allRows(cloud.count);
  let iterations = 0;
  let converged = false;
  while (!converged && iterations < maxIterations) {
    for (let first = 0; first < doubtful.length; first += step) {
      scan(cloud, doubtful.subarray(first, first + step), run.centers, (block) => run.assignBlock(block));
      if (context.due()) await context.pause();
    }
    run.fillEmpty();
    iterations++;
    converged = run.moved === 0;
    if (!converged) doubtful = run.doubtfulPoints(run.moveCenters());
  }
  const withinSquares = run.finish();
  return { clusters: run.clusters, centers: run.centers, sizes: run.sizes, withinSquares, iterations, converged };
}
