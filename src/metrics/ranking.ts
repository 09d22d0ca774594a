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

/** The scores of the positive or of the negative rows, highest first. Of equal scores, the last holds all their weight. */
function sortSide({ isPositive, scores, weights }: OneClass, side: number): Omit<OneClass, "isPositive"> {
  const own = new Float64Array(scores.length);
  let count = 0;
  for (let row = 0; row < scores.length; row++) {
    own[count] = scores[row];
    count += 1 ^ isPositive[row] ^ side;
  }
  const sorted = own.subarray(0, count).sort().reverse();
  if (weights === undefined) return { scores: sorted };
  const sums = new Float64Array(count);
  for (let row = 0; row < scores.length; row++) {
    if (isPositive[row] === side) sums[placeAmong(sorted, scores[row])] += weights[row];
  }
  return { scores: sorted, weights: sums };
}

/** Merges the two sides, which spares sorting the rows by an index. */
export function rank(rows: OneClass): Ranking {
  const [no, yes] = [sortSide(rows, 0), sortSide(rows, 1)];
  const [thresholds, truePositives, falsePositives] = [0, 1, 2].map(() => new Float64Array(rows.scores.length));
  let [nextYes, nextNo, positives, negatives, count] = [0, 0, 0, 0, 0];
  while (count < thresholds.length && nextYes + nextNo < thresholds.length) {
    const score = Math.max(yes.scores[nextYes] ?? -Infinity, no.scores[nextNo] ?? -Infinity);
    for (; yes.scores[nextYes] === score; nextYes++) positives += yes.weights ? yes.weights[nextYes] : 1;
    for (; no.scores[nextNo] === score; nextNo++) negatives += no.weights ? no.weights[nextNo] : 1;
    thresholds[count] = score;
    truePositives[count] = positives;
    falsePositives[count++] = negatives;
  }
  return {
    thresholds: thresholds.subarray(0, count),
    truePositives: truePositives.subarray(0, count),
    falsePositives: falsePositives.subarray(0, count),
    positives,
    negatives,
  };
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
