import type { Context } from "../../execution/index.ts";
import { drawDistinct, fastRandom, hashSeed } from "../../math/index.ts";
import type { Course, Objective } from "./objective.ts";
import type { Settings } from "./options.ts";

/** The two moments. */
export const ADAM_VECTORS = 2;
/** A pass makes progress when it lowers the held-out loss by this share. */
const PROGRESS = 1e-4;
/** The rate halves after this many passes in a row without progress. */
const PASSES_BEFORE_SLOWING = 3;

/** Returns what makes one pass over the rows, in a new order each time. */
function passMaker(
  objective: Objective,
  rows: Int32Array,
  batchSize: number,
  context: Context,
): (rate: number) => Promise<void> {
  const { routines, at, length } = objective.team.network;
  const stream = fastRandom(hashSeed(context.seed, 2));
  const ridge = objective.ridge / rows.length;
  // Batches of nearly equal size, since a last one of a few rows would take a full step on little evidence.
  const batches = Math.ceil(rows.length / batchSize);
  const boundary = (batch: number): number => Math.floor((batch * rows.length) / batches);
  let steps = 0;
  return async (rate) => {
    const order = drawDistinct(stream, rows.length);
    for (let index = 0; index < order.length; index++) order[index] = rows[order[index]];
    for (let batch = 0; batch < batches; batch++) {
      const members = order.subarray(boundary(batch), boundary(batch + 1));
      await objective.team.sweep(members, true, context);
      steps++;
      const corrected = (rate * Math.sqrt(1 - 0.999 ** steps)) / (1 - 0.9 ** steps);
      routines.adam(at.weights, at.gradient, at.spare, length, 1 / members.length, ridge, corrected);
    }
  };
}

/** Mini-batch steps. Given folds, it holds out the first, and ends on the weights that predicted it best. */
export async function runAdam(
  objective: Objective,
  folds: Uint8Array | undefined,
  settings: Settings,
  context: Context,
): Promise<Course> {
  const { weights } = objective.team.network;
  const all = objective.rows;
  const heldOut = all.filter((row) => folds?.[row] === 0);
  const pass = passMaker(
    objective,
    all.filter((row) => folds?.[row] !== 0),
    settings.batchSize,
    context,
  );
  let rate = settings.learningRate;
  if (heldOut.length === 0) {
    for (let passes = 0; passes < settings.iterations; passes++) await pass(rate);
    return { iterations: settings.iterations, converged: false };
  }
  let best = { loss: Infinity, passes: 0, weights };
  let idle = 0;
  for (let passes = 1; passes <= settings.iterations && idle < settings.patience; passes++) {
    await pass(rate);
    const loss = await objective.team.sweep(heldOut, false, context);
    idle = loss < (1 - PROGRESS) * best.loss ? 0 : idle + 1;
    if (loss < best.loss) best = { loss, passes, weights: weights.slice() };
    if (idle > 0 && idle % PASSES_BEFORE_SLOWING === 0) rate /= 2;
  }
  weights.set(best.weights);
  return { iterations: best.passes, converged: idle >= settings.patience };
}
