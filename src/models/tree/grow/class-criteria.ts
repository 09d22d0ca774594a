import type { Arena } from "./arena.ts";
import { Criterion, Variance } from "./criterion.ts";
import type { Lineup, Sample } from "./items.ts";

export type CriterionName = "gini" | "entropy" | "deviance";

/** The position of the first largest value. */
export function largestAt(values: ArrayLike<number>, start = 0, count = values.length): number {
  let largest = 0;
  for (let index = 1; index < count; index++) if (values[start + index] > values[start + largest]) largest = index;
  return largest;
}

/** An impurity that depends on the weight in each class. */
export abstract class ClassCriterion extends Criterion {
  /** The class weights on the two sides of the split being tried. */
  readonly firstSide: Float64Array;
  readonly secondSide: Float64Array;

  constructor(classCount: number) {
    super(classCount, true);
    this.firstSide = new Float64Array(classCount);
    this.secondSide = new Float64Array(classCount);
  }

  abstract impurityOf(classWeights: Float64Array): number;

  describe(sample: Sample, start: number, end: number): void {
    const { counts, weights, responses, values } = sample;
    const { classWeights } = this;
    for (let label = 0; label < classWeights.length; label++) classWeights[label] = 0;
    let count = 0;
    let weight = 0;
    for (let at = start; at < end; at++) {
      count += counts[at];
      values[at] = responses[at];
      classWeights[responses[at] | 0] += weights[at];
      weight += weights[at];
    }
    this.count = count;
    this.weight = weight;
    this.prediction = largestAt(classWeights);
    this.impurity = classWeights[this.prediction] === weight ? 0 : this.impurityOf(classWeights);
  }

  /** Puts the node on the second side, less the items before `from`, and returns that side's weight. */
  startSides(lineup: Lineup, from: number): number {
    const { firstSide, secondSide, classWeights } = this;
    const { weights, values } = lineup.items;
    for (let label = 0; label < classWeights.length; label++) {
      firstSide[label] = 0;
      secondSide[label] = classWeights[label];
    }
    let total = this.weight;
    for (let index = lineup.start; index < from; index++) {
      const item = lineup.order[index];
      secondSide[values[item] | 0] -= weights[item];
      total -= weights[item];
    }
    return total;
  }
}

function sumOfSquares(values: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index] * values[index];
  return sum;
}

/** W − Σ w² / W, for class weights w that total W. */
class Gini extends ClassCriterion {
  impurityOf(classWeights: Float64Array): number {
    let total = 0;
    for (let label = 0; label < classWeights.length; label++) total += classWeights[label];
    return total > 0 ? total - sumOfSquares(classWeights) / total : 0;
  }

  scan(lineup: Lineup, from: number, first: number, last: number, leavesOut: boolean): number {
    const { firstSide, secondSide } = this;
    const { order } = lineup;
    const { weights, values } = lineup.items;
    const total = this.startSides(lineup, leavesOut ? from : lineup.start);
    let firstSquares = 0;
    let secondSquares = sumOfSquares(secondSide);
    const unsplit = secondSquares / total;
    let bar = this.bar + unsplit;
    let best = -1;
    let weight = 0;
    for (let index = from; index <= last; index++) {
      const item = order[index];
      const label = values[item] | 0;
      const moved = weights[item];
      firstSquares += moved * (2 * firstSide[label] + moved);
      secondSquares -= moved * (2 * secondSide[label] - moved);
      firstSide[label] += moved;
      secondSide[label] -= moved;
      weight += moved;
      const spread = weight * (total - weight);
      const purity = firstSquares * (total - weight) + secondSquares * weight;
      if (purity > bar * spread && index >= first && spread > 0 && lineup.changesAfter(index)) {
        this.raiseBar(purity / spread - unsplit);
        bar = this.bar + unsplit;
        best = index;
      }
    }
    return best;
  }
}

/** The multinomial deviance, −2 Σ w log(w / W), which is twice the weighted entropy. */
export function devianceOf(classWeights: Float64Array): number {
  let total = 0;
  for (let label = 0; label < classWeights.length; label++) total += classWeights[label];
  let sum = 0;
  for (let label = 0; label < classWeights.length; label++) {
    const weight = classWeights[label];
    if (weight > 0 && weight < total) sum -= weight * Math.log(weight / total);
  }
  return 2 * sum;
}

class Entropy extends ClassCriterion {
  private readonly factor: number;

  constructor(classCount: number, factor: number) {
    super(classCount);
    this.factor = factor;
  }

  impurityOf(classWeights: Float64Array): number {
    return this.factor * devianceOf(classWeights);
  }

  /** Logarithms are slow, so they are taken only where a cheap bound allows a better split. */
  scan(lineup: Lineup, from: number, first: number, last: number, leavesOut: boolean): number {
    const { firstSide, secondSide } = this;
    const { order } = lineup;
    const { weights, values } = lineup.items;
    const total = this.startSides(lineup, leavesOut ? from : lineup.start);
    const unsplit = this.impurityOf(secondSide);
    let best = -1;
    let weight = 0;
    for (let index = from; index <= last; index++) {
      const item = order[index];
      firstSide[values[item] | 0] += weights[item];
      secondSide[values[item] | 0] -= weights[item];
      weight += weights[item];
      if (index < first || this.ceiling(weight, total) <= this.bar || !lineup.changesAfter(index)) continue;
      const gain = unsplit - this.impurityOf(firstSide) - this.impurityOf(secondSide);
      if (gain > this.bar) {
        this.raiseBar(gain);
        best = index;
      }
    }
    return best;
  }

  /** The deviance that a split removes is at most twice Pearson's χ², since log x ≤ x − 1. */
  private ceiling(weight: number, total: number): number {
    const { firstSide, secondSide } = this;
    let sum = 0;
    for (let label = 0; label < firstSide.length; label++) {
      const both = firstSide[label] + secondSide[label];
      const excess = firstSide[label] * total - both * weight;
      if (both > 0) sum += (excess * excess) / both;
    }
    return (2 * this.factor * sum) / (weight * (total - weight));
  }
}

/** The classes that a criterion's items are kept apart by. The Gini impurity of two is a sum of squares, and needs none. */
export function classesKeptApart(name: CriterionName, classCount: number): number {
  return name === "gini" && classCount === 2 ? 0 : classCount;
}

/** The criterion for a number of classes, which is 0 in regression. */
export function createCriterion(name: CriterionName, classCount: number, arena: Arena): Criterion {
  if (classesKeptApart(name, classCount) === 0) return new Variance(classCount === 2, arena);
  if (name === "gini") return new Gini(classCount);
  return new Entropy(classCount, name === "deviance" ? 1 : 0.5);
}
