import { checkOptions, FoldwiseError, formatCount, printable } from "../common/index.ts";
import { binomialInterval, binomialUpper, chiSquaredUpper } from "../math/index.ts";
import type { Label } from "../table/index.ts";
import { printConfusion } from "./confusion-print.ts";
import { classesOfResult, type HasScored, hasScored, labelOption, type PredictedValues, scoredOf } from "./inputs.ts";
import { type Interval, levelOption } from "./interval.ts";
import { effectiveCount, type Scored } from "./scored.ts";
import { accuracy, type ClassRates, classRates, kappa, overallRates, tally } from "./tally.ts";

/** The options of `confusionMatrix`. */
export interface ConfusionOptions {
  readonly positive?: Label;
  /** Of the interval for accuracy. Default 0.95. */
  readonly level?: number;
}

/** Counts of predicted against actual classes. Its rates are the positive class's or, without one, means over classes. */
export interface ConfusionMatrix extends ClassRates {
  readonly kind: "confusionMatrix";
  readonly classes: readonly Label[];
  readonly positive: Label | null;
  /** Indexed `[predicted][actual]`. With weights, sums of weights. */
  readonly counts: readonly (readonly number[])[];
  readonly rowCount: number;
  /** Rows with no actual class, no prediction or no weight. */
  readonly rowsLeftOut: number;
  readonly accuracy: number;
  /** Exact, by Clopper and Pearson's method. */
  readonly accuracyInterval: Interval;
  /** The accuracy of always naming the commonest class. */
  readonly noInformationRate: number;
  /** One-sided, that accuracy is above the no-information rate. */
  readonly accuracyP: number;
  readonly kappa: number;
  /** McNemar's test that mistakes go both ways equally often; Bowker's for more than two classes. */
  readonly mcnemarP: number;
  readonly byClass: readonly (ClassRates & { readonly class: Label })[];
}

const MOST_CLASSES = 1000;

/** Predicted against actual classes, with all the statistics that caret prints. */
export function confusionMatrix(source: PredictedValues | HasScored, options?: ConfusionOptions): ConfusionMatrix {
  const owner = "confusionMatrix";
  const schemas = { positive: labelOption(), level: levelOption() };
  const { positive, level = 0.95 } = checkOptions<ConfusionOptions>(owner, schemas, options);
  const scored = hasScored(source)
    ? classesOfResult(owner, source, positive)
    : scoredOf(owner, positive === undefined ? source : { ...source, positive }, "classification");
  const { classes } = scored;
  const counts = crossTabulate(scored);
  const margins = tally(scored);
  const rowCount = scored.actual.length;
  const size = effectiveCount(rowCount, scored.weights);
  const correct = scored.weights ? accuracy(margins) * size : Math.round(accuracy(margins) * size);
  const noInformationRate = Math.max(...margins.actual) / margins.total;
  const matrix: ConfusionMatrix = {
    kind: "confusionMatrix",
    classes,
    positive: classes[scored.positive] ?? null,
    counts,
    rowCount,
    rowsLeftOut: (hasScored(source) ? source.scored : source).actual.length - rowCount,
    accuracy: accuracy(margins),
    accuracyInterval: { ...binomialInterval(correct, size, level), level },
    noInformationRate,
    accuracyP: binomialUpper(correct, size, noInformationRate),
    kappa: kappa(margins),
    mcnemarP: symmetryP(counts, size / margins.total),
    ...overallRates(margins, scored.positive),
    byClass: classes.map((label, position) => ({ class: label, ...classRates(margins, position) })),
  };
  return printable(matrix, printConfusion);
}

function crossTabulate({ actual, predicted, classes, weights }: Scored): number[][] {
  if (classes.length > MOST_CLASSES) {
    const sizes = `${formatCount(MOST_CLASSES)} classes, and these rows have ${formatCount(classes.length)}`;
    throw new FoldwiseError("limit-exceeded", `confusionMatrix takes up to ${sizes}. Are the values classes?`);
  }
  const counts = classes.map(() => classes.map(() => 0));
  for (let row = 0; row < actual.length; row++) counts[predicted[row]][actual[row]] += weights ? weights[row] : 1;
  return counts;
}

/** Pairs of classes that are never confused say nothing about symmetry, and add no degree of freedom. */
function symmetryP(counts: readonly (readonly number[])[], rowsPerWeight: number): number {
  const continuity = counts.length === 2 ? 1 : 0;
  let statistic = 0;
  let degrees = 0;
  for (let first = 0; first < counts.length; first++) {
    for (let second = 0; second < first; second++) {
      const [oneWay, otherWay] = [counts[first][second] * rowsPerWeight, counts[second][first] * rowsPerWeight];
      if (oneWay + otherWay === 0) continue;
      statistic += Math.max(0, Math.abs(oneWay - otherWay) - continuity) ** 2 / (oneWay + otherWay);
      degrees++;
    }
  }
  return degrees === 0 ? NaN : chiSquaredUpper(statistic, degrees);
}
