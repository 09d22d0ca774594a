import { dotProduct } from "../math/index.ts";
import { meanOfDefined, type Scored } from "./scored.ts";

/** The margins and diagonal of a confusion matrix: for each class, the weight of the rows that are so. */
export interface Tally {
  readonly actual: Float64Array;
  readonly predicted: Float64Array;
  readonly correct: Float64Array;
  readonly total: number;
}

/** How one class fares against all the others. A rate with nothing to divide by is NaN. */
export interface ClassRates {
  readonly sensitivity: number;
  readonly specificity: number;
  readonly positivePredictiveValue: number;
  readonly negativePredictiveValue: number;
  /** The positive predictive value under its other name. */
  readonly precision: number;
  /** Sensitivity under its other name. */
  readonly recall: number;
  readonly f1: number;
  readonly prevalence: number;
  readonly detectionRate: number;
  readonly detectionPrevalence: number;
  readonly balancedAccuracy: number;
}

const sum = (values: Float64Array): number => values.reduce((total, value) => total + value, 0);

export function tally(scored: Scored): Tally {
  const [actual, predicted, correct] = [0, 1, 2].map(() => new Float64Array(scored.classes.length));
  for (let row = 0; row < scored.actual.length; row++) {
    const weight = scored.weights === undefined ? 1 : scored.weights[row];
    actual[scored.actual[row]] += weight;
    predicted[scored.predicted[row]] += weight;
    if (scored.actual[row] === scored.predicted[row]) correct[scored.actual[row]] += weight;
  }
  return { actual, predicted, correct, total: sum(actual) };
}

export function accuracy({ correct, total }: Tally): number {
  return sum(correct) / total;
}

export function errorRate({ correct, total }: Tally): number {
  return (total - sum(correct)) / total;
}

/** Cohen's kappa: the agreement beyond what the margins give by chance. */
export function kappa({ actual, predicted, correct, total }: Tally): number {
  const chance = dotProduct(actual, predicted);
  return (sum(correct) * total - chance) / (total * total - chance);
}

/** Matthews' correlation, in Gorodkin's form for any number of classes. */
export function matthewsCorrelation({ actual, predicted, correct, total }: Tally): number {
  const spread = (margin: Float64Array): number => sum(margin) ** 2 - dotProduct(margin, margin);
  const scale = Math.sqrt(spread(actual) * spread(predicted));
  return scale > 0 ? (sum(correct) * total - dotProduct(actual, predicted)) / scale : NaN;
}

/** The mean sensitivity of the classes that occur. Undefined when only one does. */
export function balancedAccuracy({ actual, correct }: Tally): number {
  const sensitivities = correct.map((weight, position) => weight / actual[position]).filter((rate) => rate >= 0);
  return sensitivities.length < 2 ? NaN : sum(sensitivities) / sensitivities.length;
}

export function classRates({ actual, predicted, correct, total }: Tally, position: number): ClassRates {
  const [positives, called, hits] = [actual[position], predicted[position], correct[position]];
  const trueNegatives = Math.max(0, total - positives - (called - hits));
  const sensitivity = hits / positives;
  const specificity = total > positives ? trueNegatives / (total - positives) : NaN;
  const precision = hits / called;
  return {
    sensitivity,
    specificity,
    positivePredictiveValue: precision,
    negativePredictiveValue: called < sum(predicted) ? trueNegatives / (total - called) : NaN,
    precision,
    recall: sensitivity,
    f1: (2 * hits) / (positives + called),
    prevalence: positives / total,
    detectionRate: hits / total,
    detectionPrevalence: called / total,
    balancedAccuracy: (sensitivity + specificity) / 2,
  };
}

/** The rates of the positive class or, without one, their means over the classes for which each is defined. */
export function overallRates(counts: Tally, positive: number): ClassRates {
  if (positive >= 0) return classRates(counts, positive);
  const byClass = Array.from(counts.actual, (weight, position): ClassRates => {
    const rates = classRates(counts, position);
    // A class that occurs and is never predicted must pull the mean down, not drop out of it.
    return weight > 0 && counts.predicted[position] === 0
      ? { ...rates, precision: 0, positivePredictiveValue: 0 }
      : rates;
  });
  const means = { ...byClass[0] };
  for (const rate of Object.keys(means) as (keyof ClassRates)[]) {
    means[rate] = meanOfDefined(byClass.map((rates) => rates[rate]));
  }
  return { ...means, balancedAccuracy: balancedAccuracy(counts) };
}
