import { alignColumns, counted, formatNumber } from "../common/index.ts";
import type { ConfusionMatrix } from "./confusion.ts";
import { formatLevel } from "./interval.ts";
import type { ClassRates } from "./tally.ts";

type Line = readonly [label: string, value: string];

const RATES: readonly (readonly [string, keyof ClassRates])[] = [
  ["Sensitivity", "sensitivity"],
  ["Specificity", "specificity"],
  ["Pos Pred Value", "positivePredictiveValue"],
  ["Neg Pred Value", "negativePredictiveValue"],
  ["F1", "f1"],
  ["Prevalence", "prevalence"],
  ["Detection Rate", "detectionRate"],
  ["Detection Prevalence", "detectionPrevalence"],
  ["Balanced Accuracy", "balancedAccuracy"],
];
const LABEL_WIDTH = 23;

/** A rate to four decimals, so that a column of them lines up. */
export function formatRate(rate: number): string {
  return Number.isNaN(rate) ? "NA" : rate.toFixed(4);
}

function block(...lines: Line[]): string {
  return lines.map(([label, value]) => `${label.padStart(LABEL_WIDTH)} : ${value}`).join("\n");
}

/** The counts alone, with labelled axes. */
export function confusionCountsText({ classes, counts }: ConfusionMatrix): string {
  const names = classes.map(String);
  const body = counts.map((row, position) => [names[position], ...row.map((count) => formatNumber(count))]);
  const indent = Math.max("Predicted".length, ...names.map((name) => name.length)) + 2;
  return `${" ".repeat(indent)}Actual\n${alignColumns([["Predicted", ...names], ...body], "r")}`;
}

function printByClass({ byClass }: ConfusionMatrix): string {
  const heading = ["", ...byClass.map((rates) => `Class: ${rates.class}`)];
  const body = RATES.map(([label, rate]) => [label, ...byClass.map((rates) => formatRate(rates[rate]))]);
  return `Statistics by Class:\n\n${alignColumns([heading, ...body])}`;
}

export function printConfusion(matrix: ConfusionMatrix): string {
  const { lower, upper, level } = matrix.accuracyInterval;
  const parts = [
    "Confusion Matrix and Statistics",
    confusionCountsText(matrix),
    block(
      ["Accuracy", formatRate(matrix.accuracy)],
      [`${formatLevel(level)} CI`, `(${formatRate(lower)}, ${formatRate(upper)})`],
      ["No Information Rate", formatRate(matrix.noInformationRate)],
      ["P-Value [Acc > NIR]", formatNumber(matrix.accuracyP)],
    ),
    block(["Kappa", formatRate(matrix.kappa)], ["Mcnemar's Test P-Value", formatNumber(matrix.mcnemarP)]),
  ];
  if (matrix.positive !== null) {
    const rates = RATES.map(([label, rate]): Line => [label, formatRate(matrix[rate])]);
    parts.push(block(...rates), block(["'Positive' Class", String(matrix.positive)]));
  }
  if (matrix.classes.length > 2) parts.push(printByClass(matrix));
  if (matrix.rowsLeftOut > 0) {
    parts.push(`Left out: ${counted(matrix.rowsLeftOut, "row")} with no actual class, no prediction or no weight.`);
  }
  return parts.join("\n\n");
}
