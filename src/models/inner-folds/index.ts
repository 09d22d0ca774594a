import type { Training } from "../../learner/index.ts";
import { drawDistinct, fastRandom, hashSeed } from "../../math/index.ts";

/**
 * A fold for each training row, for a fit that holds some of its own rows out. Classes are dealt out evenly, and the
 * copies of a repeated row stay together.
 */
export function dealFolds({ rows, response, target, frame }: Training, folds: number, seed: number): Uint8Array {
  const foldOfRow = new Uint8Array(frame.rowCount).fill(folds);
  const dealt = new Int32Array(Math.max(1, target.classes.length));
  for (const index of drawDistinct(fastRandom(hashSeed(seed)), rows.length)) {
    if (foldOfRow[rows[index]] < folds) continue;
    const stratum = target.task === "regression" ? 0 : response[index];
    // The last fold gets a class's first row, so a class with a single row is never the first to be held out.
    foldOfRow[rows[index]] = folds - 1 - (dealt[stratum]++ % folds);
  }
  return new Uint8Array(rows.length).map((_zero, index) => foldOfRow[rows[index]]);
}
