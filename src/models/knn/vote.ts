import type { Frame, Layout } from "../../formula/index.ts";
import type { Output, Target } from "../../learner/index.ts";
import { type Nearest, TIED } from "./nearest.ts";
import type { Points } from "./points.ts";
import { Search } from "./search.ts";
import { place, type Space, spaceOf } from "./space.ts";

/** Queries are placed this many at a time, so that memory does not grow with their number. */
const BATCH_ROWS = 256;
/** Among many points a batch is smaller, so that a run can be cancelled between two. */
const LEAST_BATCH_ROWS = 32;
const BATCH_COORDINATES = 2 ** 30;
/** Sums of weights this close make an even vote. */
const EVEN = 1 - 1e-12;

/** Predicts for several values of k from one search. */
export class Voter {
  private readonly points: Points;
  private readonly space: Space;
  readonly search: Search;
  /** In rising order. */
  private readonly sizes: readonly number[];
  /** For each class, its weight among the neighbours so far. Empty for regression. */
  private readonly votes: Float64Array;
  private readonly nearestOfClass: Float64Array;
  private readonly queries: Float64Array;

  constructor(points: Points, layout: Layout, target: Target, sizes: readonly number[]) {
    this.points = points;
    this.space = spaceOf(layout);
    this.search = new Search(this.space, points.coordinates, points.counts.length, sizes[sizes.length - 1]);
    this.sizes = sizes;
    this.votes = new Float64Array(target.classes.length);
    this.nearestOfClass = new Float64Array(target.classes.length);
    this.queries = new Float64Array(BATCH_ROWS * this.space.dimensions);
  }

  /** Empty outputs, one for each k, for `predictBatch` to fill. */
  begin(rowCount: number): Output[] {
    this.search.expect(rowCount);
    const classCount = this.votes.length;
    return this.sizes.map(() =>
      classCount === 0
        ? { values: new Float64Array(rowCount) }
        : { values: new Float64Array(rowCount * classCount), choices: new Int32Array(rowCount) },
    );
  }

  /** Predicts a batch of `rows` from `start` on, and returns where the next one starts. */
  predictBatch(frame: Frame, rows: Int32Array, start: number, outputs: readonly Output[]): number {
    const size = this.points.coordinates.length * BATCH_ROWS > BATCH_COORDINATES ? LEAST_BATCH_ROWS : BATCH_ROWS;
    const batch = rows.length <= size ? rows : rows.subarray(start, start + size);
    place(this.space, this.points, frame, batch, this.queries);
    this.search.run(this.queries, batch.length, (query, nearest) => this.vote(nearest, start + query, outputs));
    return start + batch.length;
  }

  /** Walks out through the neighbours. Each k takes those up to its k-th row, and all that tie with that row. */
  private vote({ distances, points: neighbours, size }: Nearest, row: number, outputs: readonly Output[]): void {
    const { counts, weights, responses } = this.points;
    const { votes, nearestOfClass, sizes } = this;
    for (let label = 0; label < votes.length; label++) votes[label] = 0;
    let taken = 0;
    let reached = 0;
    let rowsReached = 0;
    let weight = 0;
    let sum = 0;
    for (let index = 0; index < sizes.length; index++) {
      while (rowsReached < sizes[index] && reached < size) rowsReached += counts[neighbours[reached++]];
      for (const bound = distances[reached - 1] * TIED; taken < size && distances[taken] <= bound; taken++) {
        const point = neighbours[taken];
        weight += weights[point];
        sum += weights[point] * responses[point];
        if (votes.length === 0) continue;
        const label = responses[point] | 0;
        if (votes[label] === 0) nearestOfClass[label] = distances[taken];
        votes[label] += weights[point];
      }
      const { values, choices } = outputs[index];
      if (choices === undefined) values[row] = sum / weight;
      else choices[row] = this.winner();
      for (let label = 0; label < votes.length; label++) values[row * votes.length + label] = votes[label] / weight;
    }
  }

  /** An even vote goes to the class with the nearest row. */
  private winner(): number {
    const { votes, nearestOfClass } = this;
    let best = 0;
    for (let label = 1; label < votes.length; label++) {
      const isNearer = nearestOfClass[label] * TIED < nearestOfClass[best];
      if (votes[label] * EVEN > votes[best] || (votes[label] > votes[best] * EVEN && isNearer)) best = label;
    }
    return best;
  }
}
