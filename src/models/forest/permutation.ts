import type { Training } from "../../learner/index.ts";
import { drawDistinct, type FastRandom } from "../../math/index.ts";
import { DetourWalker, type FlatTrees, sourceColumns } from "../tree/index.ts";
import { Bag } from "./bag.ts";
import type { ForestOptions } from "./options.ts";
import { eachTree, type ForestState, type PermutationRecord } from "./state.ts";

const MOST_CELLS = 1 << 21;

/**
 * Breiman's importance: how a tree's out-of-bag error rises when one column is shuffled among those rows. The rows are
 * put in a random ring, and each takes the column from the next.
 */
class Shuffler {
  /** For each column: the rise in the latest tree. */
  readonly rises: Float64Array;
  private readonly training: Training;
  private readonly featuresOf: readonly number[][];
  private readonly walker: DetourWalker;
  /** The block's rows of the frame, in their own order, which is far quicker to read, and the place of each. */
  private readonly rows: Int32Array;
  private readonly places: Int32Array;
  /** For each place: its response, its weight, and its loss before any shuffle. */
  private readonly responses: Float64Array;
  private readonly weights: Float64Array;
  private readonly losses: Float64Array;
  private readonly isRegression: boolean;

  constructor(training: Training, groves: readonly FlatTrees[]) {
    const { frame, rows, target } = training;
    const featuresOf = new Map(sourceColumns(frame.layout).map((name): [string, number[]] => [name, []]));
    for (const [feature, { sources }] of frame.layout.features.entries()) {
      for (const name of new Set(sources)) featuresOf.get(name)?.push(feature);
    }
    const size = Math.ceil(Math.min(rows.length / 2, MOST_CELLS / (frame.values.length + 1)));
    this.training = training;
    this.featuresOf = [...featuresOf.values()];
    this.rises = new Float64Array(featuresOf.size);
    this.walker = new DetourWalker(groves, frame, size);
    this.rows = new Int32Array(size + 1);
    this.places = new Int32Array(size + 1);
    this.responses = new Float64Array(size);
    this.weights = new Float64Array(size);
    this.losses = new Float64Array(size);
    this.isRegression = target.classes.length === 0;
  }

  measure(trees: FlatTrees, tree: number, leftOut: Int32Array, random: FastRandom): void {
    const ring = drawDistinct(random, leftOut.length);
    const { rises, walker, featuresOf } = this;
    let total = 0;
    rises.fill(0);
    for (let start = 0; start < ring.length; start += this.losses.length) {
      const count = Math.min(ring.length - start, this.losses.length);
      total += this.load(leftOut, ring, start, count);
      const leaves = walker.survey(trees, tree, count);
      for (let place = 0; place < count; place++) this.losses[place] = this.loss(place, trees.values[leaves[place]]);
      for (let column = 0; column < rises.length; column++) {
        rises[column] += this.rise(trees.values, walker.detour(trees, tree, count, featuresOf[column]));
      }
    }
    for (let column = 0; column < rises.length; column++) rises[column] /= total;
  }

  /** Loads the rows whose places in the ring run from `start`, and the next as the lender. Returns their weight. */
  private load(leftOut: Int32Array, ring: Int32Array, start: number, count: number): number {
    const { rows, response, weights } = this.training;
    const lender = (start + count) % ring.length;
    let total = 0;
    let size = 0;
    for (let entry = 0; entry < ring.length; entry++) {
      const index = leftOut[entry];
      const place = ring[entry] - start;
      if (ring[entry] === lender) this.rows[count] = rows[index];
      if (place < 0 || place >= count) continue;
      this.rows[size] = rows[index];
      this.places[size++] = place;
      this.responses[place] = response[index];
      this.weights[place] = weights === undefined ? 1 : weights[index];
      total += this.weights[place];
    }
    this.places[count] = count;
    this.walker.load(this.rows.subarray(0, count + 1), this.places);
    return total;
  }

  private loss(place: number, predicted: number): number {
    const miss = this.responses[place] - predicted;
    return this.isRegression ? miss * miss : +(miss !== 0);
  }

  private rise(values: Float64Array, ends: Int32Array): number {
    const { weights, losses } = this;
    const { places } = this.walker;
    let sum = 0;
    for (let index = 0; index < ends.length; index++) {
      const place = places[index];
      sum += weights[place] * (this.loss(place, values[ends[index]]) - losses[place]);
    }
    return sum;
  }
}

export function permuteOutOfBag(state: ForestState, options: ForestOptions, training: Training): PermutationRecord {
  const bag = new Bag(training.rows.length, options, state.seed);
  const room = new Int32Array(training.rows.length);
  const shuffler = new Shuffler(training, state.groves);
  const means = new Float64Array(shuffler.rises.length);
  const squares = new Float64Array(means.length);
  let count = 0;
  for (const [trees, tree, position] of eachTree(state)) {
    const random = bag.draw(position);
    const leftOut = bag.listLeftOut(room);
    if (leftOut.length === 0) continue;
    shuffler.measure(trees, tree, leftOut, random);
    count++;
    for (let column = 0; column < means.length; column++) {
      const step = shuffler.rises[column] - means[column];
      means[column] += step / count;
      squares[column] += step * (shuffler.rises[column] - means[column]);
    }
  }
  return { means, errors: squares.map((sum) => Math.sqrt(sum) / Math.max(1, count)) };
}
