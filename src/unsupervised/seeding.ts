import { allRows } from "../common/index.ts";
import type { Context } from "../execution/index.ts";
import { fastRandom } from "../math/index.ts";
import { type Points, pickPoints } from "./points.ts";
import { type Cloud, type ScannedBlock, scan } from "./scan.ts";

/** The point at which the running total of `weights` passes `target`. */
function pointAtTotal(weights: Float64Array, target: number): number {
  let point = 0;
  for (let total = weights[0]; total <= target && point < weights.length - 1; ) total += weights[++point];
  return point;
}

/** What each point's squared distance to its nearest centre would be with each candidate, and the totals. */
interface Trials {
  readonly distances: Float64Array;
  readonly totals: Float64Array;
}

function tryBlock(
  { count, squares }: Cloud,
  nearest: Float64Array,
  { points, partial, at, stride }: ScannedBlock,
  { distances, totals }: Trials,
): void {
  const first = points[0];
  for (let trial = 0; trial < totals.length; trial++) {
    let total = 0;
    for (let index = 0; index < points.length; index++) {
      const distance = Math.abs(squares[first + index] + partial[at + index * stride + trial]);
      // The smaller of the two without a branch, which would be unpredictable.
      const known = nearest[first + index];
      const least = known + (distance - known) * +(distance < known);
      distances[trial * count + first + index] = least;
      total += least;
    }
    totals[trial] += total;
  }
}

/** Greedy k-means++ (Arthur and Vassilvitskii, 2007): each centre is the best of a few drawn by squared distance. */
export async function seedCenters(cloud: Cloud, k: number, seed: number, context: Context): Promise<Points> {
  const stream = fastRandom(seed);
  const trialCount = 2 + Math.floor(Math.log(k));
  const distances = new Float64Array(trialCount * cloud.count);
  const farthest = 4 * cloud.squares.reduce((most, square) => Math.max(most, square));
  const nearest = new Float64Array(cloud.count).fill(farthest);
  const all = allRows(cloud.count);
  const chosen: number[] = [];
  for (let candidates = [stream.below(cloud.count)]; chosen.length < k; ) {
    const totals = new Float64Array(candidates.length);
    scan(cloud, all, pickPoints(cloud, candidates), (block) => tryBlock(cloud, nearest, block, { distances, totals }));
    const best = totals.indexOf(Math.min(...totals));
    chosen.push(candidates[best]);
    nearest.set(distances.subarray(best * cloud.count, (best + 1) * cloud.count));
    candidates = Array.from({ length: trialCount }, () => pointAtTotal(nearest, stream.uniform() * totals[best]));
    if (context.due()) await context.pause();
  }
  return pickPoints(cloud, chosen);
}
