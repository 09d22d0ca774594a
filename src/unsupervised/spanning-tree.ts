import type { Context } from "../execution/index.ts";
import type { Join } from "./dendrogram.ts";
import type { Points } from "./points.ts";
import { Distances } from "./space.ts";

/** Takes the distances to the tree's newest point into account, and returns the place of the smallest gap. */
function narrowGaps(gaps: Float64Array, neighbours: Int32Array, squares: Float64Array, newest: number): number {
  let nearest = 0;
  let least = Infinity;
  for (let place = 0; place < squares.length; place++) {
    let gap = gaps[place];
    if (squares[place] < gap) {
      gap = gaps[place] = squares[place];
      neighbours[place] = newest;
    }
    if (gap < least) {
      least = gap;
      nearest = place;
    }
  }
  return nearest;
}

/** Single linkage is the minimum spanning tree. Prim's algorithm grows it without a matrix of distances. */
export async function spanningTree(points: Points, context: Context): Promise<Join[]> {
  const outsiders = new Distances(points);
  const { targets } = outsiders;
  const gaps = new Float64Array(points.count).fill(Infinity);
  const neighbours = new Int32Array(points.count);
  const joins: Join[] = [];
  for (let outside = points.count - 1, joined = 0; outside > 0; outside--) {
    const newest = targets[joined];
    outsiders.remove(joined);
    gaps[joined] = gaps[outside];
    neighbours[joined] = neighbours[outside];
    joined = narrowGaps(gaps, neighbours, outsiders.squaredFrom(newest), newest);
    joins.push({ first: neighbours[joined], second: targets[joined], height: Math.sqrt(gaps[joined]) });
    if (context.due()) await context.pause();
  }
  return joins;
}
