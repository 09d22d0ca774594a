import type { Context } from "../execution/index.ts";
import { fastRandom } from "../math/index.ts";
import { type CenterSpace, gatherBlock, listAll } from "./centers.ts";
import { type Points, pickPoints } from "./points.ts";

/** The point at which the running total of `weights` passes `target`. */
function pointAtTotal(weights: Float64Array, target: number): number {
  let point = 0;
  for (let total = weights[0]; total <= target && point < weights.length - 1; ) total += weights[++point];
  return point;
}

/** For each candidate as the next centre: every point's squared distance to its nearest centre, and their total. */
function tryCandidates(space: CenterSpace, candidates: readonly number[], trials: readonly Float64Array[]): number[] {
  const { at, count, width, block, values, squaredDistances, lowerTo } = space;
  const totals = candidates.map(() => 0);
  const squares = values.subarray(at.squares, at.squares + block);
  for (let first = 0; first < count; first += block) {
    const size = gatherBlock(space, first, count);
    for (let trial = 0; trial < candidates.length; trial++) {
      squaredDistances(candidates[trial] * width, at.panels, width, size, at.squares);
      // An odd count ends on the gap after the last point, which stays 0.
      totals[trial] += lowerTo(at.squares, at.gaps + first, size);
      trials[trial].set(squares, first);
    }
  }
  return totals;
}

/** Greedy k-means++ (Arthur and Vassilvitskii, 2007): each centre is the best of a few drawn by squared distance. */
export async function seedCenters(space: CenterSpace, seed: number, context: Context): Promise<Points> {
  const { at, count, block, k, values } = space;
  const stream = fastRandom(seed);
  const trials = Array.from({ length: 2 + Math.floor(Math.log(k)) }, () => new Float64Array(count + block));
  const gaps = values.subarray(at.gaps, at.gaps + count).fill(Infinity);
  const chosen: number[] = [];
  listAll(space);
  for (let candidates = [stream.below(count)]; chosen.length < k; ) {
    const totals = tryCandidates(space, candidates, trials);
    const best = totals.indexOf(Math.min(...totals));
    chosen.push(candidates[best]);
    gaps.set(trials[best].subarray(0, count));
    candidates = trials.map(() => pointAtTotal(gaps, stream.uniform() * totals[best]));
    if (context.due()) await context.pause();
  }
  return pickPoints(space, chosen);
}
