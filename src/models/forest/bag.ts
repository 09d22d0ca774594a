import { drawDistinct, type FastRandom, fastRandom, hashSeed } from "../../math/index.ts";
import type { ForestOptions } from "./options.ts";

/** Keeps the trees' generators apart from those that other work derives from the same seed and an index. */
const FOREST_STREAM = 1;

/** The rows that one tree at a time learns from. The same seed draws them again, so a forest need not keep them. */
export class Bag {
  /** For each training row: how often the tree drew it. */
  readonly counts: Int32Array;
  private readonly draws: number;
  private readonly replace: boolean;
  private readonly seed: number;

  constructor(rowCount: number, { replace = true, sampleShare = replace ? 1 : 0.632 }: ForestOptions, seed: number) {
    this.counts = new Int32Array(rowCount);
    this.draws = Math.ceil(sampleShare * rowCount);
    this.replace = replace;
    this.seed = seed;
  }

  /** Draws a tree's rows, and returns its generator for whatever it draws next. */
  draw(tree: number): FastRandom {
    const { counts, draws } = this;
    const random = fastRandom(hashSeed(this.seed, FOREST_STREAM, tree));
    counts.fill(0);
    if (this.replace) for (let draw = 0; draw < draws; draw++) counts[random.below(counts.length)]++;
    else for (const index of drawDistinct(random, counts.length, draws)) counts[index] = 1;
    return random;
  }

  /** Lists the rows from `start` to `end` that were not drawn, counting from `start`, at the front of `into`. */
  listLeftOut(into: Int32Array, start = 0, end = this.counts.length): Int32Array {
    const { counts } = this;
    let size = 0;
    for (let index = start; index < end; index++) {
      into[size] = index - start;
      size += +(counts[index] === 0);
    }
    return into.subarray(0, size);
  }
}
