import type { Training } from "../../learner/index.ts";
import { blockSize, largestAt, Walker } from "../tree/index.ts";
import { Bag } from "./bag.ts";
import type { ForestOptions } from "./options.ts";
import { eachTree, type ForestState, type OutOfBagRecord, treeCount } from "./state.ts";

type Rescale = (values: Float64Array) => Float64Array;

/** Each training row's running prediction from the trees that left it out. */
class Tally {
  readonly sums: Float64Array;
  readonly counts: Int32Array;
  /** For each row: its mean so far, or the class in the lead. */
  readonly leaders: Float64Array;
  /** After each tree: the weighted loss of the rows that have a prediction, and their weight. */
  readonly losses: Float64Array;
  readonly weights: Float64Array;
  private readonly classCount: number;

  constructor(rowCount: number, classCount: number, treeCount: number) {
    this.classCount = classCount;
    this.sums = new Float64Array(rowCount * Math.max(1, classCount));
    this.counts = new Int32Array(rowCount);
    this.leaders = new Float64Array(rowCount);
    this.losses = new Float64Array(treeCount);
    this.weights = new Float64Array(treeCount);
  }

  add(values: Float64Array, ends: Int32Array, leftOut: Int32Array, start: number): void {
    const { sums, counts, leaders, classCount } = this;
    for (let place = 0; place < leftOut.length; place++) {
      const index = start + leftOut[place];
      const value = values[ends[place]];
      counts[index]++;
      if (classCount === 0) {
        sums[index] += value;
        leaders[index] = sums[index] / counts[index];
      } else {
        sums[index * classCount + (value | 0)]++;
        leaders[index] = largestAt(sums, index * classCount, classCount);
      }
    }
  }

  /** Scores the rows from `start` on, by squared error or misclassification. */
  score(tree: number, start: number, predicted: Float64Array, actual: Float64Array, weights?: Float64Array): void {
    const { counts, classCount } = this;
    let total = 0;
    let loss = 0;
    for (let place = 0, index = start; place < predicted.length; place++, index++) {
      if (counts[index] === 0) continue;
      const weight = weights === undefined ? 1 : weights[index];
      const miss = actual[index] - predicted[place];
      total += weight;
      loss += weight * (classCount === 0 ? miss * miss : +(miss !== 0));
    }
    this.losses[tree] += loss;
    this.weights[tree] += total;
  }

  variance(actual: Float64Array, weights: Float64Array | undefined): number {
    const total = this.weights[this.weights.length - 1];
    const average = (term: (value: number) => number): number =>
      actual.reduce((sum, value, index) => sum + (this.counts[index] && (weights?.[index] ?? 1) * term(value)), 0) /
      total;
    const mean = average((value) => value);
    return average((value) => (value - mean) ** 2);
  }
}

/** Predicts each training row from the trees that did not draw it. Errors are on the scale that `rescale` gives. */
export function scoreOutOfBag(
  state: ForestState,
  options: ForestOptions,
  { frame, rows, response, weights, target }: Training,
  rescale?: Rescale,
): OutOfBagRecord {
  const classCount = target.classes.length;
  const scaled = (values: Float64Array): Float64Array => (rescale && classCount === 0 ? rescale(values) : values);
  const actual = scaled(response);
  const bag = new Bag(rows.length, options, state.seed);
  const tally = new Tally(rows.length, classCount, treeCount(state));
  // Each block draws the bags again, so the blocks are as large as they can be.
  const size = blockSize(state.groves, frame, rows.length, rows.length);
  const walker = new Walker(state.groves, frame, size);
  const room = new Int32Array(size);
  for (let start = 0; start < rows.length; start += size) {
    const end = Math.min(rows.length, start + size);
    const leaders = tally.leaders.subarray(start, end);
    walker.load(rows.subarray(start, end));
    for (const [trees, tree, position] of eachTree(state)) {
      bag.draw(position);
      const leftOut = bag.listLeftOut(room, start, end);
      walker.select(leftOut);
      tally.add(trees.values, walker.find(trees, tree, leftOut.length), leftOut, start);
      tally.score(position, start, scaled(leaders), actual, weights);
    }
  }
  const confusion = new Int32Array(classCount ** 2);
  for (let index = 0; classCount > 0 && index < rows.length; index++) {
    if (tally.counts[index] > 0) confusion[response[index] * classCount + tally.leaders[index]]++;
  }
  return {
    values: tally.sums.map((sum, place) => sum / tally.counts[Math.floor(place / Math.max(1, classCount))]),
    errors: tally.losses.map((loss, tree) => loss / tally.weights[tree]),
    variance: classCount === 0 ? tally.variance(actual, weights) : Number.NaN,
    confusion,
  };
}
