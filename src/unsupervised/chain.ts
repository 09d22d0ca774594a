import { allRows } from "../common/index.ts";
import type { Context } from "../execution/index.ts";
import type { Join } from "./dendrogram.ts";
import type { Points } from "./points.ts";
import { Distances } from "./space.ts";

export type Linkage = "single" | "complete" | "average" | "ward";

/**
 * The clusters that remain, each named by its first point. A cluster gets its row of distances to all the others only
 * when the chain reaches it, and gives it up when it is joined. So few rows exist at once, and each is read in order.
 */
class Clusters {
  /** Rising. */
  remaining: Int32Array;
  private readonly linkage: Linkage;
  private readonly sizes: Float64Array;
  /** By cluster. Ward's distances are squared, and a cluster's distance to itself is infinite. */
  private readonly rows = new Map<number, Float64Array>();
  private readonly spareRows: Float64Array[] = [];
  /** The points that the chain has not reached. */
  private readonly unreached: Distances;

  constructor(points: Points, linkage: Linkage) {
    this.linkage = linkage;
    this.remaining = allRows(points.count);
    this.sizes = new Float64Array(points.count).fill(1);
    this.unreached = new Distances(points);
  }

  private rowOf(cluster: number): Float64Array {
    return this.rows.get(cluster) ?? this.reach(cluster);
  }

  private reach(point: number): Float64Array {
    const row = this.spareRows.pop() ?? new Float64Array(this.sizes.length);
    const { targets } = this.unreached;
    this.unreached.remove(targets.indexOf(point));
    const found = this.unreached.from(point);
    // Squaring the roots makes Ward's distances tie exactly where R's do.
    const isWard = this.linkage === "ward";
    for (let place = 0; place < found.length; place++)
      row[targets[place]] = isWard ? found[place] * found[place] : found[place];
    this.rows.forEach((otherRow, other) => {
      row[other] = otherRow[point];
    });
    row[point] = Infinity;
    this.rows.set(point, row);
    return row;
  }

  /** The first of the nearest clusters. */
  nearest(cluster: number): number {
    const { remaining } = this;
    const row = this.rowOf(cluster);
    let best = -1;
    let least = Infinity;
    for (let place = 0; place < remaining.length; place++) {
      if (row[remaining[place]] >= least) continue;
      best = remaining[place];
      least = row[best];
    }
    return best;
  }

  /** Lance and Williams' (1967) update of the row of `first`. */
  private update(first: number, second: number): void {
    const { remaining, sizes } = this;
    const [row, secondRow] = [this.rowOf(first), this.rowOf(second)];
    const [isComplete, isWard] = [this.linkage === "complete", this.linkage === "ward"];
    const [between, firstSize, secondSize] = [row[second], sizes[first], sizes[second]];
    for (let place = 0; place < remaining.length; place++) {
      const other = remaining[place];
      const toFirst = row[other];
      const toSecond = secondRow[other];
      const size = isWard ? sizes[other] : 0;
      // The larger of the two is picked without a branch, which would be unpredictable.
      row[other] = isComplete
        ? toFirst * +(toFirst >= toSecond) + toSecond * +(toFirst < toSecond)
        : ((firstSize + size) * toFirst + (secondSize + size) * toSecond - size * between) /
          (firstSize + secondSize + size);
    }
    row[first] = Infinity;
  }

  /** `first` is the lower, and names the union. */
  join(first: number, second: number): Join {
    const row = this.rowOf(first);
    const between = row[second];
    const gone = this.remaining.indexOf(second);
    this.remaining = this.remaining.copyWithin(gone, gone + 1).subarray(0, -1);
    this.update(first, second);
    this.sizes[first] += this.sizes[second];
    this.spareRows.push(this.rowOf(second));
    this.rows.delete(second);
    this.rows.forEach((otherRow, other) => {
      otherRow[first] = row[other];
    });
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
