import { FoldwiseError, formatCount } from "../../common/index.ts";
import { instantiate, kernelMemory, neighboursKernel, releaseMemory } from "../../kernels/index.ts";
import type { Nearest } from "./nearest.ts";
import { type Space, squaredDistance } from "./space.ts";

/** Positions count 32-bit words. */
interface ScanKernel {
  score(
    points: number,
    norms: number,
    count: number,
    pairs: number,
    queries: number,
    queryCount: number,
    scores: number,
  ): void;
  lowScore(scores: number, count: number, wanted: number, scratch: number): number;
  collect(scores: number, count: number, above: number, upTo: number, out: number): number;
}

/** The length of the longest rounded vector. Half its square and a dot product together still fit 31 bits. */
const RADIUS = 30_000;
const LOWEST_SCORE = -(2 ** 31);
/** The score of the padding after the last point. */
const HIGHEST_SCORE = 2 ** 31 - 1;
/** Further levels share these indicators, which can only bring points nearer. */
const MOST_INDICATORS = 32;
const PANEL_POINTS = 8;
const MOST_WORDS = 2 ** 29;

/**
 * Compares queries with every point, in 16-bit integers, eight products at a time. The rounded distances are lower
 * bounds but for a known error, so they only choose the few points whose exact distances are then worked out.
 */
export class Scan {
  /** The most queries that one call of `load` takes. */
  readonly capacity: number;
  private readonly space: Space;
  private readonly coordinates: Float64Array;
  private readonly memory: WebAssembly.Memory;
  private readonly kernel: ScanKernel;
  private readonly words: Int32Array;
  private readonly halves: Int16Array;
  private readonly pairs: number;
  private readonly paddedCount: number;
  private readonly at: { norms: number; queries: number; scores: number; found: number };
  /** Rounded units in one unit of distance. */
  private readonly scale: number;
  private readonly queryNorms: Float64Array;

  constructor(space: Space, coordinates: Float64Array) {
    const count = coordinates.length / space.dimensions;
    const width = space.levelCounts.reduce(
      (sum, levels) => sum + Math.min(levels, MOST_INDICATORS),
      space.numericCount,
    );
    this.space = space;
    this.coordinates = coordinates;
    this.pairs = Math.ceil(width / 2);
    this.paddedCount = 16 * Math.ceil(count / 16);
    this.capacity = 4 * Math.min(8, Math.ceil(width / 16));
    this.queryNorms = new Float64Array(this.capacity);
    const norms = this.paddedCount * this.pairs;
    const scores = norms + this.paddedCount;
    const found = scores + this.capacity * this.paddedCount;
    this.at = { norms, scores, found, queries: found + this.paddedCount + 16 };
    const length = this.at.queries + this.capacity * this.pairs;
    if (length > MOST_WORDS) {
      const size = `${formatCount(count)} rows of ${formatCount(width)} columns`;
      throw new FoldwiseError("limit-exceeded", `knn cannot search ${size}. Use fewer rows or predictors.`);
    }
    const memory = kernelMemory(neighboursKernel, 4 * length);
    this.memory = memory;
    this.kernel = instantiate(neighboursKernel, memory);
    this.words = new Int32Array(memory.buffer);
    this.halves = new Int16Array(memory.buffer);

    let longest = 0;
    for (let point = 0; point < count; point++) longest = Math.max(longest, this.lengthOf(coordinates, point));
    this.scale = RADIUS / (longest || 1);
    this.words.fill(HIGHEST_SCORE, norms, scores);
    for (let point = 0; point < count; point++) {
      const lane = point % PANEL_POINTS;
      const norm = this.round(coordinates, point, this.scale, (point - lane) * this.pairs + lane, PANEL_POINTS);
      this.words[norms + point] = norm / 2;
    }
  }

  /** After this, the scan may not be used. */
  release(): void {
    releaseMemory(neighboursKernel, this.memory);
  }

  /** Scores `count` queries, from the one numbered `first`, against all points. */
  load(queries: Float64Array, first: number, count: number): void {
    const { at, pairs } = this;
    this.words.fill(0, at.queries, at.queries + this.capacity * pairs);
    for (let slot = 0; slot < count; slot++) {
      // Drawing a query in to the ball that holds the points takes it no farther from any of them.
      const scale = Math.min(this.scale, RADIUS / this.lengthOf(queries, first + slot));
      const lane = slot % 4;
      this.queryNorms[slot] = this.round(queries, first + slot, scale, at.queries + (slot - lane) * pairs + lane, 4);
    }
    this.kernel.score(0, at.norms, this.paddedCount, pairs, at.queries, count, at.scores);
  }

  /** Offers `nearest` every point that could be among the nearest to the loaded query, which starts at `from`. */
  search(queries: Float64Array, from: number, slot: number, nearest: Nearest): void {
    const scores = this.at.scores + slot * this.paddedCount;
    const low = Math.min(
      HIGHEST_SCORE - 1,
      this.kernel.lowScore(scores, this.paddedCount, nearest.wanted, this.at.found),
    );
    this.offer(queries, from, scores, LOWEST_SCORE, low, nearest);
    // Rounding moves each of the two vectors by at most half a unit along every axis.
    const reach = Math.sqrt(nearest.bound) * this.scale + Math.sqrt(2 * this.pairs) + 1;
    const high = Math.min(HIGHEST_SCORE - 1, Math.ceil((reach * reach - this.queryNorms[slot]) / 2));
    if (high > low) this.offer(queries, from, scores, low, high, nearest);
  }

  private offer(
    queries: Float64Array,
    from: number,
    scores: number,
    above: number,
    upTo: number,
    nearest: Nearest,
  ): void {
    const { space, coordinates, words, at } = this;
    const count = this.kernel.collect(scores, this.paddedCount, above, upTo, at.found);
    for (let index = 0; index < count; index++) {
      const point = words[at.found + index];
      const distance = squaredDistance(space, queries, from, coordinates, point * space.dimensions);
      if (distance <= nearest.bound) nearest.add(point, distance);
    }
  }

  private lengthOf(rows: Float64Array, row: number): number {
    const { dimensions, numericCount } = this.space;
    let sum = dimensions - numericCount;
    for (let from = row * dimensions, end = from + numericCount; from < end; from++) sum += rows[from] * rows[from];
    return Math.sqrt(sum);
  }

  /** Writes a row over zeros, two columns to a word and the words `step` apart, and returns its squared length. */
  private round(rows: Float64Array, row: number, scale: number, word: number, step: number): number {
    const { dimensions, numericCount, levelCounts } = this.space;
    let norm = 0;
    for (let axis = 0, firstColumn = 0; axis < dimensions; axis++) {
      const coordinate = rows[row * dimensions + axis];
      const isNumeric = axis < numericCount;
      const columns = isNumeric ? 1 : Math.min(levelCounts[axis - numericCount], MOST_INDICATORS);
      const column = isNumeric ? firstColumn : firstColumn + (Math.abs(coordinate) % columns);
      const rounded = Math.floor((isNumeric ? coordinate * scale : scale) + 0.5);
      this.halves[2 * (word + (column >> 1) * step) + (column & 1)] = rounded;
      norm += rounded * rounded;
      firstColumn += columns;
    }
    return norm;
  }
}
