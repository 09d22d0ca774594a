import { allRows } from "../common/index.ts";
import type { Context } from "../execution/index.ts";
import type { Join } from "./dendrogram.ts";
import type { Points } from "./points.ts";
import { Distances } from "./space.ts";

/** How the distance between two clusters is measured. */
export type Linkage = "single" | "complete" | "average" | "ward";

const NO_ROW = -1;
/** Room is first made for this share of the rows. */
const USUAL_SHARE_OF_ROWS = 1 / 3;

/**
 * The clusters that remain, each named by its first point. A cluster gets its row of distances to all the others only
 * when the chain reaches it, and gives it up when it is joined. So few rows exist at once, and each is read in order.
 */
class Clusters {
  /** Rising. */
  remaining: Int32Array;
  private readonly linkage: Linkage;
  private readonly sizes: Float64Array;
  /** Row after row, each indexed by cluster. Ward's are squared, and a cluster's distance to itself is infinite. */
  private distances: Float64Array;
  /** Where each cluster's row starts, or `NO_ROW`. */
  private readonly starts: Int32Array;
  /** The clusters that have a row. */
  private readonly reached: number[] = [];
  private readonly spareStarts: number[] = [];
  private readonly unreached: Distances;

  constructor(points: Points, linkage: Linkage) {
    const { count } = points;
    this.linkage = linkage;
    this.remaining = allRows(count);
    this.sizes = new Float64Array(count).fill(1);
    this.distances = new Float64Array(Math.ceil(count * USUAL_SHARE_OF_ROWS) * count);
    this.starts = new Int32Array(count).fill(NO_ROW);
    this.unreached = new Distances(points);
  }

  private newStart(): number {
    const count = this.sizes.length;
    const start = this.spareStarts.pop() ?? this.reached.length * count;
    if (start === this.distances.length) {
      const larger = new Float64Array(Math.min(2 * start, count * count));
      larger.set(this.distances);
      this.distances = larger;
    }
    return start;
  }

  private reach(point: number): void {
    const start = this.newStart();
    const { distances, starts, reached, unreached } = this;
    const { targets } = unreached;
    unreached.remove(targets.indexOf(point));
    const found = unreached.from(point);
    // Squaring the roots makes Ward's distances tie exactly where R's do.
    const isWard = this.linkage === "ward";
    for (let place = 0; place < found.length; place++)
      distances[start + targets[place]] = isWard ? found[place] * found[place] : found[place];
    for (let place = 0; place < reached.length; place++)
      distances[start + reached[place]] = distances[starts[reached[place]] + point];
    distances[start + point] = Infinity;
    starts[point] = start;
    reached.push(point);
  }

  /** The first of the nearest clusters. */
  nearest(cluster: number): number {
    if (this.starts[cluster] === NO_ROW) this.reach(cluster);
    const { remaining, distances } = this;
    const start = this.starts[cluster];
    let best = -1;
    let least = Infinity;
    for (let place = 0; place < remaining.length; place++) {
      if (distances[start + remaining[place]] >= least) continue;
      best = remaining[place];
      least = distances[start + best];
    }
    return best;
  }

  /** Lance and Williams' (1967) update of the row of `first`. */
  private update(first: number, second: number, between: number): void {
    const { remaining, distances, starts, sizes } = this;
    const isComplete = this.linkage === "complete";
    const isWard = this.linkage === "ward";
    const start = starts[first];
    const secondStart = starts[second];
    const firstSize = sizes[first];
    const secondSize = sizes[second];
    for (let place = 0; place < remaining.length; place++) {
      const other = remaining[place];
      const toFirst = distances[start + other];
      const toSecond = distances[secondStart + other];
      const size = isWard ? sizes[other] : 0;
      // The larger of the two is picked without a branch, which would be unpredictable.
      distances[start + other] = isComplete
        ? toFirst * +(toFirst >= toSecond) + toSecond * +(toFirst < toSecond)
        : ((firstSize + size) * toFirst + (secondSize + size) * toSecond - size * between) /
          (firstSize + secondSize + size);
    }
    distances[start + first] = Infinity;
    sizes[first] += secondSize;
  }

  /** Both have a row. `first` is the lower, and names the union. */
  join(first: number, second: number): Join {
    const { distances, starts, reached } = this;
    const start = starts[first];
    const between = distances[start + second];
    const gone = this.remaining.indexOf(second);
    this.remaining = this.remaining.copyWithin(gone, gone + 1).subarray(0, -1);
    this.update(first, second, between);
    this.spareStarts.push(starts[second]);
    reached.splice(reached.indexOf(second), 1);
    for (let place = 0; place < reached.length; place++)
      distances[starts[reached[place]] + first] = distances[start + reached[place]];
    return { first, second, height: this.linkage === "ward" ? Math.sqrt(Math.max(0, between)) : between };
  }
}

/** The nearest-neighbour chain (Murtagh, 1983): follow nearest clusters until two are each other's, and join them. */
export async function neighbourChain(points: Points, linkage: Linkage, context: Context): Promise<Join[]> {
  const clusters = new Clusters(points, linkage);
  const joins: Join[] = [];
  const chain: number[] = [];
  while (clusters.remaining.length > 1) {
    if (chain.length === 0) chain.push(clusters.remaining[0]);
    const last = chain[chain.length - 1];
    const nearest = clusters.nearest(last);
    const place = chain.lastIndexOf(nearest);
    if (place < 0) chain.push(nearest);
    // Only rounding among tied distances can lead back further than one link.
    else if (place < chain.length - 2) chain.length = place + 1;
    else {
      chain.length = place;
      joins.push(clusters.join(Math.min(last, nearest), Math.max(last, nearest)));
    }
    if (context.due()) await context.pause();
  }
  return joins;
}
