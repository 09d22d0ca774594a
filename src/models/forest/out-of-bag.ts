import type { Training } from "../../learner/index.ts";
import { type FlatTrees, LeafFinder, largestAt } from "../tree/index.ts";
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
  private readonly classCount: number;
  private readonly rows: Int32Array;
  private readonly frameRows: Int32Array;
  private readonly finder: LeafFinder;

  constructor({ frame, rows, target }: Training) {
    this.classCount = target.classes.length;
    this.sums = new Float64Array(rows.length * Math.max(1, this.classCount));
    this.counts = new Int32Array(rows.length);
    this.leaders = new Float64Array(rows.length);
    this.rows = rows;
    this.frameRows = new Int32Array(rows.length);
    this.finder = new LeafFinder(frame, rows.length);
  }

  add(trees: FlatTrees, tree: number, leftOut: Int32Array): void {
    const { sums, counts, leaders, classCount, rows, frameRows } = this;
    for (let place = 0; place < leftOut.length; place++) frameRows[place] = rows[leftOut[place]];
    const nodeOfRow = this.finder.find(trees, tree, frameRows.subarray(0, leftOut.length));
    for (let place = 0; place < leftOut.length; place++) {
      const index = leftOut[place];
      const value = trees.values[nodeOfRow[frameRows[place]]];
      counts[index]++;
      if (classCount === 0) {
        sums[index] += value;
        leaders[index] = sums[index] / counts[index];
      } else {
        sums[index * classCount + value]++;
        leaders[index] = largestAt(sums, index * classCount, classCount);
      }
    }
  }

  /** The weighted mean squared error or error rate over the rows that have a prediction. */
  error(actual: Float64Array, predicted: Float64Array, weights: Float64Array | undefined): number {
    const { counts, classCount } = this;
    let total = 0;
    let sum = 0;
    for (let index = 0; index < counts.length; index++) {
      if (counts[index] === 0) continue;
      const weight = weights === undefined ? 1 : weights[index];
      const miss = actual[index] - predicted[index];
      total += weight;
      sum += weight * (classCount === 0 ? miss * miss : +(miss !== 0));
    }
    return sum / total;
  }

  variance(actual: Float64Array, weights: Float64Array | undefined): number {
    const weightOf = (index: number): number => (this.counts[index] === 0 ? 0 : (weights?.[index] ?? 1));
    const total = actual.reduce((sum, _value, index) => sum + weightOf(index), 0);
    const mean = actual.reduce((sum, value, index) => sum + weightOf(index) * value, 0) / total;
    return this.error(actual, new Float64Array(actual.length).fill(mean), weights);
  }
}

/** Predicts each training row from the trees that did not draw it. Errors are on the scale that `rescale` gives. */
export function scoreOutOfBag(
  state: ForestState,
  options: ForestOptions,
  training: Training,
  rescale: Rescale = (values: Float64Array): Float64Array => values,
): OutOfBagRecord {
  const { rows, response, weights, target } = training;
  const classCount = target.classes.length;
  const scaled = (values: Float64Array): Float64Array => (classCount === 0 ? rescale(values) : values);
  const actual = scaled(response);
  const bag = new Bag(rows.length, options, state.seed);
  const tally = new Tally(training);
  const leftOut = new Int32Array(rows.length);
  const errors = new Float64Array(treeCount(state));
  for (const [trees, tree, position] of eachTree(state)) {
    bag.draw(position);
    tally.add(trees, tree, bag.listLeftOut(leftOut));
    errors[position] = tally.error(actual, scaled(tally.leaders), weights);
  }
  const confusion = new Int32Array(classCount ** 2);
  for (let index = 0; classCount > 0 && index < rows.length; index++) {
    if (tally.counts[index] > 0) confusion[response[index] * classCount + tally.leaders[index]]++;
  }
  const values = tally.sums.map((sum, place) => sum / tally.counts[Math.floor(place / Math.max(1, classCount))]);
  return { values, errors, variance: classCount === 0 ? tally.variance(actual, weights) : Number.NaN, confusion };
}
