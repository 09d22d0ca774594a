import type { Scored } from "./scored.ts";

/** For each distinct score, highest first, the weight of the positive and negative rows that score at least that. */
export interface Ranking {
  readonly thresholds: Float64Array;
  readonly truePositives: Float64Array;
  readonly falsePositives: Float64Array;
  readonly positives: number;
  readonly negatives: number;
}

/** One class against the rest, with a score that should be high for that class. */
export interface OneClass {
  readonly isPositive: Uint8Array;
  readonly scores: Float64Array;
  readonly weights?: Float64Array;
}

/** The class at `position`, scored by its probability. Without probabilities it has no rows. */
export function oneClass({ actual, probabilities, classes, weights }: Scored, position: number): OneClass {
  const scores = new Float64Array(probabilities === undefined ? 0 : actual.length);
  const isPositive = new Uint8Array(scores.length);
  for (let row = 0; probabilities && row < scores.length; row++) {
    scores[row] = probabilities[row * classes.length + position];
    isPositive[row] = Number(actual[row] === position);
  }
  return { isPositive, scores, weights };
}

export function rank({ isPositive, scores, weights }: OneClass): Ranking {
  const thresholds = distinctDescending(scores);
  const truePositives = new Float64Array(thresholds.length);
  const falsePositives = new Float64Array(thresholds.length);
  for (let row = 0; row < scores.length; row++) {
    const side = isPositive[row] ? truePositives : falsePositives;
    side[placeAmong(thresholds, scores[row])] += weights === undefined ? 1 : weights[row];
  }
  const [positives, negatives] = [accumulate(truePositives), accumulate(falsePositives)];
  return { thresholds, truePositives, falsePositives, positives, negatives };
}

function distinctDescending(scores: Float64Array): Float64Array {
  const sorted = scores.toSorted().reverse();
  let count = 0;
  for (let index = 0; index < sorted.length; index++) {
    if (count === 0 || sorted[index] !== sorted[count - 1]) sorted[count++] = sorted[index];
  }
  return sorted.subarray(0, count);
}

/** The position of the last value that is at least `score`. */
export function placeAmong(descending: Float64Array, score: number): number {
  let low = 0;
  for (let span = descending.length; span > 1; span -= span >> 1) {
    // Multiplying instead of branching, since the comparison is a coin toss.
    low += (span >> 1) * Number(descending[low + (span >> 1)] >= score);
  }
  return low;
}

/** Turns the values into running sums, and returns the last. */
function accumulate(values: Float64Array): number {
  for (let index = 1; index < values.length; index++) values[index] += values[index - 1];
  return values.at(-1) ?? 0;
}

/** The chance that a positive row outscores a negative one, ties counting half. */
export function areaUnderRoc({ truePositives, falsePositives, positives, negatives }: Ranking): number {
  let doubled = truePositives.length === 0 ? 0 : falsePositives[0] * truePositives[0];
  for (let step = 1; step < truePositives.length; step++) {
    doubled += (falsePositives[step] - falsePositives[step - 1]) * (truePositives[step] + truePositives[step - 1]);
  }
  return doubled / (2 * positives * negatives);
}

/** Precision averaged over the steps of recall. Interpolating between them would flatter the curve. */
export function averagePrecision({ truePositives, falsePositives, positives }: Ranking): number {
  let sum = 0;
  let found = 0;
  for (let step = 0; step < truePositives.length; step++) {
    sum += ((truePositives[step] - found) * truePositives[step]) / (truePositives[step] + falsePositives[step]);
    found = truePositives[step];
  }
  return sum / positives;
}
