import type { Arena } from "./arena.ts";
import type { Lineup, Sample } from "./items.ts";

/** Gains closer than this share of the node's impurity are tied, so that rounding never picks the split. */
const TIE = 1e-11;

/** Measures the impurity of one node at a time, and finds where a lineup of its rows loses most of it. */
export abstract class Criterion {
  /** The classes that items are kept apart by, or 0 when their values add up. */
  readonly classCount: number;
  /** The node's weight in each class. Empty in regression. */
  readonly classWeights: Float64Array;
  count = 0;
  weight = Number.NaN;
  impurity = Number.NaN;
  /** The node's mean response, or its heaviest class. */
  prediction = Number.NaN;
  /** The gain of the best split so far. */
  gain = Number.NaN;
  /** What another split must gain to replace it. */
  bar = Number.NaN;

  constructor(classCount: number, keepsClassesApart: boolean) {
    this.classCount = keepsClassesApart ? classCount : 0;
    this.classWeights = new Float64Array(classCount);
  }

  /** Takes up a node: sets its count, weight, impurity and prediction, and the values of its items. */
  abstract describe(sample: Sample, start: number, end: number): void;

  /**
   * The index from `first` to `last` after which a split gains most, or −1 if none clears the bar. The first side
   * starts at `from`. Items before that belong to the second side, or to neither if `leavesOut`.
   */
  abstract scan(lineup: Lineup, from: number, first: number, last: number, leavesOut: boolean): number;

  /** Makes this the gain to beat. */
  raiseBar(gain: number): void {
    this.gain = gain;
    this.bar = gain + TIE * this.impurity;
  }
}

/** The sum of squares. For two classes coded 0 and 1, twice that is the Gini impurity. */
export class Variance extends Criterion {
  private readonly factor: number;
  private readonly arena: Arena;

  constructor(isTwoClasses: boolean, arena: Arena) {
    super(isTwoClasses ? 2 : 0, false);
    this.arena = arena;
    this.factor = isTwoClasses ? 2 : 1;
  }

  describe(sample: Sample, start: number, end: number): void {
    const { kernel, figures } = this.arena;
    // Measuring from a member keeps a constant response exact, and a large offset harmless.
    const origin = this.factor === 2 ? 0 : sample.responses[start];
    figures[0] = origin;
    this.count = kernel.describe(sample.address, start, end);
    const weight = figures[0];
    const sum = figures[1];
    this.weight = weight;
    this.prediction = origin + figures[2];
    this.impurity = this.factor * figures[3];
    if (this.factor === 2) {
      this.classWeights[0] = weight - sum;
      this.classWeights[1] = sum;
      this.prediction = +(sum > weight - sum);
    }
  }

  /** Shows the kernel the node's weight, and the bar and the margin of a tie in the units of s² / (w (W − w)). */
  lendBar(): void {
    const { figures } = this.arena;
    const unit = 1 / (this.factor * this.weight);
    figures[0] = this.weight;
    figures[1] = this.bar * unit;
    figures[2] = TIE * this.impurity * unit;
  }

  /** Takes back a bar that the kernel has raised. */
  takeBar(): void {
    const { figures } = this.arena;
    this.raiseBar((figures[1] - figures[2]) * this.factor * this.weight);
  }

  /** With residuals summing to s over a weight w of the total W, a split gains s² W / (w (W − w)). */
  scan(lineup: Lineup, from: number, first: number, last: number, leavesOut: boolean): number {
    const { order } = lineup;
    const { weights, values } = lineup.items;
    let total = this.weight;
    let mean = 0;
    if (leavesOut) {
      for (let index = lineup.start; index < from; index++) {
        total -= weights[order[index]];
        mean -= values[order[index]];
      }
      mean /= total;
    }
    const scale = this.factor * total;
    let bar = this.bar / scale;
    let best = -1;
    let weight = 0;
    let sum = 0;
    for (let index = from; index <= last; index++) {
      const item = order[index];
      weight += weights[item];
      sum += values[item];
      const excess = sum - mean * weight;
      const spread = weight * (total - weight);
      if (excess * excess > bar * spread && index >= first && spread > 0 && lineup.changesAfter(index)) {
        this.raiseBar((scale * excess * excess) / spread);
        bar = this.bar / scale;
        best = index;
      }
    }
    return best;
  }
}
