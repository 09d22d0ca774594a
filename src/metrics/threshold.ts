import * as v from "valibot";
import {
  alignColumns,
  checkOptions,
  FoldwiseError,
  formatNumber,
  numberIn,
  type OptionSchemas,
  oneOf,
  positiveNumber,
  printable,
  quote,
} from "../common/index.ts";
import type { Label } from "../table/index.ts";
import { formatRate } from "./confusion-print.ts";
import { type ClassScores, type HasScored, labelOption, oneClassOf } from "./inputs.ts";
import { type Ranking, rank } from "./ranking.ts";
import { accuracy, classRates, kappa, matthewsCorrelation, type Tally } from "./tally.ts";

const criteria = {
  balancedAccuracy: (counts: Tally): number => classRates(counts, 1).balancedAccuracy,
  f1: (counts: Tally): number => classRates(counts, 1).f1,
  accuracy,
  kappa,
  mcc: matthewsCorrelation,
};
const FLOORS = ["sensitivity", "specificity", "precision"] as const;

/** The options of `chooseThreshold`. Give `metric` or `costs`, not both. */
export interface ThresholdOptions {
  readonly positive?: Label;
  /** What to maximise. Default "balancedAccuracy", which picks as Youden's index does. */
  readonly metric?: keyof typeof criteria;
  /** What each kind of mistake costs. The mean cost of a row is minimised. */
  readonly costs?: { readonly falsePositive: number; readonly falseNegative: number };
  /** Only thresholds that reach these rates are considered. */
  readonly atLeast?: { readonly [Rate in (typeof FLOORS)[number]]?: number };
}

/** A threshold, and how the rows that chose it fare under it. */
export interface ThresholdChoice {
  readonly kind: "threshold";
  readonly positive: Label;
  /** Call a row positive when it scores at least this. Infinite when all rows, or none, should be. */
  readonly threshold: number;
  /** A metric's name, or "cost". */
  readonly criterion: string;
  readonly value: number;
  readonly sensitivity: number;
  readonly specificity: number;
  readonly precision: number;
  readonly accuracy: number;
}

function checkedOptions(options: unknown): ThresholdOptions {
  const floor = v.optional(numberIn(0, 1));
  const costs = { falsePositive: positiveNumber(), falseNegative: positiveNumber() };
  const schemas: OptionSchemas<ThresholdOptions> = {
    positive: labelOption(),
    metric: oneOf(...(Object.keys(criteria) as (keyof typeof criteria)[])),
    costs: v.strictObject(costs, "{ falsePositive, falseNegative }"),
    atLeast: v.strictObject(
      { sensitivity: floor, specificity: floor, precision: floor },
      `any of ${FLOORS.join(", ")}`,
    ),
  };
  const checked = checkOptions("chooseThreshold", schemas, options);
  if (!(checked.metric && checked.costs)) return checked;
  throw new FoldwiseError("bad-option", 'chooseThreshold takes "metric" or "costs", not both.');
}

/** Gives the counts when the first `taken` distinct scores are called positive. Each call overwrites the last. */
function tallies({ truePositives, falsePositives, positives, negatives }: Ranking): (taken: number) => Tally {
  const [predicted, correct] = [new Float64Array(2), new Float64Array(2)];
  const counts = { actual: Float64Array.of(negatives, positives), predicted, correct, total: positives + negatives };
  return (taken) => {
    const falseAlarms = taken === 0 ? 0 : falsePositives[taken - 1];
    correct[1] = taken === 0 ? 0 : truePositives[taken - 1];
    correct[0] = negatives - falseAlarms;
    predicted[1] = correct[1] + falseAlarms;
    predicted[0] = correct[0] + (positives - correct[1]);
    return counts;
  };
}

/** Higher is better, so a cost is negated. NaN for counts that miss a floor. */
function meritOf({ metric = "balancedAccuracy", costs, atLeast }: ThresholdOptions): (counts: Tally) => number {
  return (counts) => {
    const rates = atLeast && classRates(counts, 1);
    if (rates && FLOORS.some((rate) => atLeast[rate] && !(rates[rate] >= atLeast[rate]))) return NaN;
    if (costs === undefined) return criteria[metric](counts);
    const { actual, correct, total } = counts;
    return -(costs.falsePositive * (actual[0] - correct[0]) + costs.falseNegative * (actual[1] - correct[1])) / total;
  };
}

/** Midway between the last score taken and the first one left. */
function thresholdAt(scores: Float64Array, taken: number): number {
  if (taken === 0 || taken === scores.length) return taken === 0 ? Infinity : -Infinity;
  const middle = scores[taken - 1] / 2 + scores[taken] / 2;
  return middle > scores[taken] ? middle : scores[taken - 1];
}

/** The best threshold for held-out predictions, such as those of `crossValidate`. Of equal ones, the highest. */
export function chooseThreshold(source: ClassScores | HasScored, options?: ThresholdOptions): ThresholdChoice {
  const checked = checkedOptions(options);
  const rows = oneClassOf("chooseThreshold", source, checked.positive);
  if ("isTrainingError" in source && source.isTrainingError) {
    const advice = "Pass the result of crossValidate, or evaluate the model on rows it has not seen.";
    throw new FoldwiseError("bad-data", `chooseThreshold was given predictions of training rows. ${advice}`);
  }
  const ranking = rank(rows);
  const [countsAt, merit] = [tallies(ranking), meritOf(checked)];
  let [best, most] = [-1, -Infinity];
  for (let taken = 0; taken <= ranking.thresholds.length; taken++) {
    const value = merit(countsAt(taken));
    if (value > most) [best, most] = [taken, value];
  }
  const criterion = checked.costs ? "cost" : (checked.metric ?? "balancedAccuracy");
  if (best < 0) {
    const wanted = checked.atLeast ? `reaches ${JSON.stringify(checked.atLeast)}` : `has a defined ${criterion}`;
    throw new FoldwiseError(
      "too-little-data",
      `No threshold ${wanted} on these rows. See rocCurve for what can be had.`,
    );
  }
  const { sensitivity, specificity, precision } = classRates(countsAt(best), 1);
  const choice: ThresholdChoice = {
    kind: "threshold",
    positive: rows.positive,
    threshold: thresholdAt(ranking.thresholds, best),
    criterion,
    value: checked.costs ? Math.abs(most) : most,
    sensitivity,
    specificity,
    precision,
    accuracy: accuracy(countsAt(best)),
  };
  return printable(choice, printChoice);
}

function printChoice(choice: ThresholdChoice): string {
  const rates = [...FLOORS, "accuracy" as const].filter((rate) => rate !== choice.criterion);
  const rows = [[choice.criterion, formatRate(choice.value)], ...rates.map((rate) => [rate, formatRate(choice[rate])])];
  return [
    `Predict ${quote(choice.positive)} from a score of ${formatNumber(choice.threshold)}`,
    alignColumns(rows),
    "These figures come from the rows that chose the threshold, so expect a little less on new rows.",
  ].join("\n\n");
}
