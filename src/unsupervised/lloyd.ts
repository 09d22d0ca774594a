import { FoldwiseError } from "../common/index.ts";
import type { Context } from "../execution/index.ts";
import type { CenterSpace } from "./centers.ts";
import { type Points, squaredDistance } from "./points.ts";
import type { Team } from "./team.ts";

/** Where one run of k-means ended. */
export interface Partition {
  readonly clusters: Int32Array;
  readonly centers: Points;
  readonly sizes: Int32Array;
  readonly withinSquares: Float64Array;
  readonly iterations: number;
  readonly converged: boolean;
}

/** Each step overstates a travel by this factor, which outweighs the rounding of the bounds that are stored net of it. */
const CAUTION = 1 + 1e-12;

/** Lloyd's iteration, with bounds that skip the points and centres that cannot matter. */
class Lloyd {
  readonly clusters: Int32Array;
  readonly centers: Points;
  readonly sizes: Int32Array;
  /** Points that changed cluster since the centres last moved. */
  private moved = 0;
  private readonly space: CenterSpace;
  private readonly sums: Float64Array;
  hasBounds = false;

  constructor(space: CenterSpace, start: Points) {
    const { at, count, k, integers } = space;
    this.space = space;
    this.centers = { ...start, values: this.part(at.centers, start.values.length) };
    this.centers.values.set(start.values);
    this.sums = this.part(at.sums, start.values.length).fill(0);
    this.clusters = integers.subarray(2 * at.clusters, 2 * at.clusters + count).fill(k);
    this.sizes = integers.subarray(2 * at.sizes, 2 * at.sizes + k).fill(0);
    this.dropBounds();
  }

  private part(position: number, length: number): Float64Array {
    return this.space.values.subarray(position, position + length);
  }

  private dropBounds(): void {
    const { at, k, groups } = this.space;
    this.hasBounds = false;
    this.part(at.travels, k).fill(0);
    this.part(at.groupTravels, groups).fill(0);
  }

  /** Ends an iteration, and returns whether it has converged. */
  update(): boolean {
    this.moved = this.space.followChoices(this.space.count);
    const hasEmpty = this.sizes.includes(0);
    this.fillEmpty();
    if (this.moved === 0) return true;
    const shifts = this.moveCenters();
    if (hasEmpty) this.dropBounds();
    else this.loosenBounds(shifts);
    return false;
  }

  /** An empty cluster takes the point that lies farthest from its centre. */
  private fillEmpty(): void {
    const { space, centers, clusters, sizes } = this;
    for (let empty = sizes.indexOf(0); empty >= 0; empty = sizes.indexOf(0)) {
      let [farthest, most] = [-1, 0];
      for (let point = 0; point < space.count; point++) {
        const distance = sizes[clusters[point]] > 1 ? squaredDistance(space, point, centers, clusters[point]) : 0;
        if (distance > most) [farthest, most] = [point, distance];
      }
      if (farthest < 0)
        throw new FoldwiseError("too-little-data", `The rows are too alike to form ${centers.count} clusters.`);
      this.moved += space.movePoint(farthest, empty);
    }
  }

  /** Moves each centre to its cluster's mean, and returns how far each went. */
  private moveCenters(): Float64Array {
    const { width, values } = this.centers;
    return Float64Array.from(this.sizes, (size, center) => {
      let squares = 0;
      for (let at = center * width; at < (center + 1) * width; at++) {
        squares += (this.sums[at] / size - values[at]) ** 2;
        values[at] = this.sums[at] / size;
      }
      return Math.sqrt(squares);
    });
  }

  /** Adds the centres' shifts to the travels, and works out what they cost each cluster's margins. */
  private loosenBounds(shifts: Float64Array): void {
    const { at, groups, groupSize, values } = this.space;
    const travel = (position: number, shift: number): number => {
      const before = values[position];
      values[position] = CAUTION * (before + shift);
      return values[position] - before;
    };
    for (let group = 0; group < groups; group++) {
      const shift = Math.max(0, ...shifts.subarray(group * groupSize, (group + 1) * groupSize));
      travel(at.groupTravels + group, shift);
    }
    const steps = shifts.map((shift, center) => travel(at.travels + center, shift));
    const [largest, next = 0] = steps.toSorted().reverse();
    values.set(
      steps.map((step) => step + (step === largest ? next : largest)),
      at.losses,
    );
    this.hasBounds = true;
  }

  /** Sums afresh, free of the rounding that moving points in and out has left. Returns each cluster's sum of squares. */
  finish(): Float64Array {
    const { at, count, k, sumClusters, sumSquaresWithin } = this.space;
    this.sums.fill(0);
    sumClusters(count);
    this.moveCenters();
    const within = this.part(at.within, k).fill(0);
    sumSquaresWithin(count, at.within);
    return within.slice();
  }
}

/** Alternates between nearest centres and cluster means until no point moves. */
export async function lloyd(team: Team, start: Points, maxIterations: number, context: Context): Promise<Partition> {
  const run = new Lloyd(team.space, start);
  let iterations = 0;
  let converged = false;
  while (!converged && iterations < maxIterations) {
    await team.pass(run.hasBounds ? team.phases.assignDoubtful : team.phases.assignAfresh, context);
    iterations++;
    converged = run.update();
  }
  const withinSquares = run.finish();
  const centers = { ...run.centers, values: run.centers.values.slice() };
  return { clusters: run.clusters.slice(), centers, sizes: run.sizes.slice(), withinSquares, iterations, converged };
}
