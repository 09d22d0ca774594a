import type { Context } from "../../../execution/index.ts";
import type { Dual } from "./dual.ts";
import { moveAll, optimize } from "./optimize.ts";

export const FOLDS = 5;
/** Two parameters need no more held-out rows of each class than this, so a large table needs only one fold. */
const ENOUGH_OF_A_CLASS = 500;
/** Held-out values only place a sigmoid, so they need fewer digits than the fit. */
const LOOSENING = 10;

/** Takes points out of the problem, and as much out of the opposite side as keeps the coefficients' sum at 0. */
async function withdraw(dual: Dual, points: readonly number[], context: Context): Promise<void> {
  const { coefficients, lower, upper } = dual;
  let excess = 0;
  for (const point of points) {
    excess -= coefficients[point];
    lower[point] = 0;
    upper[point] = 0;
  }
  await moveAll(dual, points, new Float64Array(points.length), context);
  for (let point = 0; point < coefficients.length && excess !== 0; point++) {
    if (Math.sign(coefficients[point]) !== Math.sign(excess)) continue;
    const taken = Math.abs(coefficients[point]) < Math.abs(excess) ? coefficients[point] : excess;
    dual.move(point, coefficients[point] - taken);
    excess -= taken;
  }
  // This also applies the new bounds to the points whose coefficients were 0 already.
  dual.restart(dual);
}

/**
 * Each point's decision value from the machine fitted without its fold, or NaN where enough others have one. Every
 * fold starts from the solution in `dual` and shares its cache.
 */
export async function heldOutDecisions(
  dual: Dual,
  signs: Float64Array,
  foldOfPoint: Uint8Array,
  context: Context,
): Promise<Float64Array> {
  const [coefficients, lower, upper, gradient] = [dual.coefficients, dual.lower, dual.upper, dual.gradient].map(
    (values) => values.slice(),
  );
  const decisions = new Float64Array(signs.length).fill(Number.NaN);
  const counts = [0, 0];
  for (let fold = 0; fold < FOLDS && Math.min(...counts) < ENOUGH_OF_A_CLASS; fold++) {
    const points: number[] = [];
    for (let point = 0; point < signs.length; point++) if (foldOfPoint[point] === fold) points.push(point);
    dual.restart({ coefficients, lower, upper, gradient });
    await withdraw(dual, points, context);
    await optimize(dual, LOOSENING * dual.gram.settings.tolerance, context);
    const intercept = dual.intercept();
    for (const point of points) {
      decisions[point] = signs[point] - dual.gradient[point] + intercept;
      counts[+(signs[point] > 0)]++;
    }
  }
  return decisions;
}
