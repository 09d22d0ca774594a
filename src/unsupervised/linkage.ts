import type { Context } from "../execution/index.ts";
import { type Points, pointAt, squaredDistances } from "./points.ts";

export type Linkage = "single" | "complete" | "average" | "ward";

/** The clusters that hold the points `first` and `second` join at this height. */
export interface Join {
  readonly first: number;
  readonly second: number;
  readonly height: number;
}

/** Single linkage is the minimum spanning tree. Prim's algorithm grows it without a matrix of distances. */
export async function spanningTree(given: Points, context: Context): Promise<Join[]> {
  // The points outside the tree are kept at the front of these arrays.
  const points = { ...given, values: Float64Array.from(given.values) };
  const names = Int32Array.from({ length: points.count }, (_, point) => point);
  const gaps = new Float64Array(points.count).fill(Infinity);
  const neighbours = new Int32Array(points.count);
  const distances = new Float64Array(points.count);
  const joins: Join[] = [];
  for (let outside = points.count - 1, joined = 0; outside > 0; outside--) {
    const name = names[joined];
    points.values.set(pointAt(points, outside), joined * points.width);
    for (const array of [names, gaps, neighbours]) array[joined] = array[outside];
    squaredDistances(pointAt(given, name), points, 0, outside, distances, 0);
    joined = narrowGaps(gaps, neighbours, distances.subarray(0, outside), name);
    joins.push({ first: neighbours[joined], second: names[joined], height: Math.sqrt(gaps[joined]) });
    if (context.due()) await context.pause();
  }
  return joins;
}

/** Takes the distances to the tree's newest point into account, and returns the place of the smallest gap. */
function narrowGaps(gaps: Float64Array, neighbours: Int32Array, distances: Float64Array, newest: number): number {
  let nearest = 0;
  let least = Infinity;
  for (let place = 0; place < distances.length; place++) {
    if (distances[place] < gaps[place]) {
      gaps[place] = distances[place];
      neighbours[place] = newest;
    }
    if (gaps[place] < least) {
      least = gaps[place];
      nearest = place;
    }
  }
  return nearest;
}

/** The distances between the clusters that remain, each named by its first point. Ward's are squared. */
class Clusters {
  /** Rising. */
  remaining: Int32Array;
  private readonly linkage: Linkage;
  /** The distance from `low` to a higher `high` is at `starts[low] + high`. */
  private readonly distances: Float64Array;
  private readonly starts: Int32Array;
  private readonly sizes: Float64Array;

  constructor(count: number, linkage: Linkage) {
    this.linkage = linkage;
    this.remaining = Int32Array.from({ length: count }, (_, point) => point);
    this.starts = this.remaining.map((low) => low * count - ((low + 1) * (low + 2)) / 2);
    this.distances = new Float64Array((count * (count - 1)) / 2);
    this.sizes = new Float64Array(count).fill(1);
  }

  measure(points: Points, low: number): void {
    const { distances } = this;
    const [from, to] = [this.starts[low] + low + 1, this.starts[low] + points.count];
    squaredDistances(pointAt(points, low), points, low + 1, points.count, distances, from);
    // Going through the root makes distances tie exactly where R's do.
    if (this.linkage === "ward") for (let at = from; at < to; at++) distances[at] = Math.sqrt(distances[at]) ** 2;
    else for (let at = from; at < to; at++) distances[at] = Math.sqrt(distances[at]);
  }

  /** The first of the nearest clusters. */
  nearest(cluster: number): number {
    const { remaining, distances, starts } = this;
    let best = -1;
    let least = Infinity;
    for (let place = 0; place < remaining.length; place++) {
      const other = remaining[place];
      if (other === cluster) continue;
      const distance = distances[other < cluster ? starts[other] + cluster : starts[cluster] + other];
      if (distance >= least) continue;
      least = distance;
      best = other;
    }
    return best;
  }

  /** Lance and Williams' (1967) update. `first` is the lower, and names the union. */
  join(first: number, second: number): Join {
    const { remaining, distances, starts, sizes } = this;
    const [isComplete, isWard] = [this.linkage === "complete", this.linkage === "ward"];
    const [between, firstSize, secondSize] = [distances[starts[first] + second], sizes[first], sizes[second]];
    for (let place = 0; place < remaining.length; place++) {
      const other = remaining[place];
      if (other === first || other === second) continue;
      const at = other < first ? starts[other] + first : starts[first] + other;
      const toFirst = distances[at];
      const toSecond = distances[other < second ? starts[other] + second : starts[second] + other];
      const size = isWard ? sizes[other] : 0;
      distances[at] = isComplete
        ? Math.max(toFirst, toSecond)
        : ((firstSize + size) * toFirst + (secondSize + size) * toSecond - size * between) /
          (firstSize + secondSize + size);
    }
    sizes[first] += secondSize;
    const gone = remaining.indexOf(second);
    this.remaining = remaining.copyWithin(gone, gone + 1).subarray(0, -1);
    return { first, second, height: isWard ? Math.sqrt(Math.max(0, between)) : between };
  }
}

/** The nearest-neighbour chain (Murtagh, 1983): follow nearest clusters until two are each other's, and join them. */
export async function neighbourChain(points: Points, linkage: Linkage, context: Context): Promise<Join[]> {
  const clusters = new Clusters(points.count, linkage);
  for (let point = 0; point < points.count; point++) {
    clusters.measure(points, point);
    if (context.due()) await context.pause();
  }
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
