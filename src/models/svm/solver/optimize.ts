import type { Context } from "../../../execution/index.ts";
import { releaseWorkspace } from "../../../math/index.ts";
import type { Dual } from "./dual.ts";

const STEPS_BETWEEN_SHRINKS = 200;
const FEWEST_TO_SHRINK = 100;
/** Shrinking pays once no more than this share of the points still moves. */
const MOST_KEPT_SHARE = 0.4;
/** Points that were set aside get another look when the gap has fallen by this factor. */
const GAP_FACTOR = 30;

/** Gives some points new coefficients. */
export async function moveAll(
  dual: Dual,
  points: ArrayLike<number>,
  coefficients: ArrayLike<number>,
  context: Context,
): Promise<void> {
  for (let index = 0; index < points.length; index++) {
    if (coefficients[index] === dual.coefficients[points[index]]) continue;
    dual.move(points[index], coefficients[index]);
    if (context.due()) await context.pause();
  }
}

/** Takes up to `allowance` steps of sequential minimal optimisation, and returns how many are left. */
async function descend(dual: Dual, tolerance: number, allowance: number, context: Context): Promise<number> {
  const count = dual.coefficients.length;
  let left = allowance;
  for (let taken = 1; left > 0 && dual.step(tolerance); taken++) {
    left--;
    if ((count > 1000 || taken % 16 === 0) && context.due()) await context.pause();
    if (taken % STEPS_BETWEEN_SHRINKS > 0 || count < FEWEST_TO_SHRINK) continue;
    const kept = dual.unsettled();
    if (kept.length < 2 || kept.length > MOST_KEPT_SHARE * count) continue;
    const part = dual.part(kept);
    left = await descend(part, Math.max(tolerance, dual.gap / GAP_FACTOR), left, context);
    releaseWorkspace(part.gram.workspace);
    await moveAll(dual, kept, part.coefficients, context);
  }
  return left;
}

/** Solves the problem from where it stands. Returns whether it reached the tolerance within its limit of steps. */
export async function optimize(dual: Dual, tolerance: number, context: Context): Promise<boolean> {
  return (await descend(dual, tolerance, Math.max(1e7, 100 * dual.coefficients.length), context)) > 0;
}
