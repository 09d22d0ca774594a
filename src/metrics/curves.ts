import { alignColumns, checkOptions, formatNumber, printable, quote } from "../common/index.ts";
import type { Label } from "../table/index.ts";
import { formatRate } from "./confusion-print.ts";
import { type ClassScores, type HasScored, labelOption, oneClassOf } from "./inputs.ts";
import { areaUnderRoc, averagePrecision, type Ranking, rank } from "./ranking.ts";

/** The options of `rocCurve` and `precisionRecallCurve`. */
export interface CurveOptions {
  readonly positive?: Label;
}

/** One point for each distinct score, highest first. A row counts as positive when it scores at least the threshold. */
export interface RocCurve {
  readonly kind: "rocCurve";
  readonly positive: Label;
  readonly auc: number;
  /** Starts at infinity, where no row is positive. */
  readonly thresholds: Float64Array;
  readonly sensitivity: Float64Array;
  readonly specificity: Float64Array;
}

/** One point for each distinct score, highest first. */
export interface PrecisionRecallCurve {
  readonly kind: "precisionRecallCurve";
  readonly positive: Label;
  readonly averagePrecision: number;
  /** The precision of guessing. */
  readonly prevalence: number;
  readonly thresholds: Float64Array;
  readonly precision: Float64Array;
  readonly recall: Float64Array;
}

const PRINTED_POINTS = 11;

function ranked(owner: string, source: ClassScores | HasScored, options: unknown): [Ranking, Label] {
  const { positive } = checkOptions<CurveOptions>(owner, { positive: labelOption() }, options);
  const rows = oneClassOf(owner, source, positive);
  return [rank(rows), rows.positive];
}

function startingWith(first: number, rest: Float64Array): Float64Array {
  const values = new Float64Array(rest.length + 1).fill(first, 0, 1);
  values.set(rest, 1);
  return values;
}

function printPoints(heading: string, thresholds: Float64Array, rates: Record<string, Float64Array>): string {
  const count = Math.min(PRINTED_POINTS, thresholds.length);
  const rows = Array.from({ length: count }, (_, index) => {
    const point = Math.round((index * (thresholds.length - 1)) / Math.max(1, count - 1));
    return [formatNumber(thresholds[point]), ...Object.values(rates).map((values) => formatRate(values[point]))];
  });
  const rest = count < thresholds.length ? `\n(${count} of ${thresholds.length} points)` : "";
  return `${heading}\n\n${alignColumns([["threshold", ...Object.keys(rates)], ...rows], "r")}${rest}`;
}

/** Sensitivity against specificity at every threshold, and the area under that curve. It is never flipped. */
export function rocCurve(source: ClassScores | HasScored, options?: CurveOptions): RocCurve {
  const [ranking, positive] = ranked("rocCurve", source, options);
  const curve: RocCurve = {
    kind: "rocCurve",
    positive,
    auc: areaUnderRoc(ranking),
    thresholds: startingWith(Infinity, ranking.thresholds),
    sensitivity: startingWith(0, ranking.truePositives).map((weight) => weight / ranking.positives),
    specificity: startingWith(0, ranking.falsePositives).map((weight) => 1 - weight / ranking.negatives),
  };
  return printable(curve, ({ auc, thresholds, sensitivity, specificity }) =>
    printPoints(`ROC curve of ${quote(positive)}: AUC ${formatRate(auc)}`, thresholds, { sensitivity, specificity }),
  );
}

/** Precision against recall at every threshold, and the average precision. */
export function precisionRecallCurve(source: ClassScores | HasScored, options?: CurveOptions): PrecisionRecallCurve {
  const [ranking, positive] = ranked("precisionRecallCurve", source, options);
  const { thresholds, truePositives, falsePositives, positives, negatives } = ranking;
  const curve: PrecisionRecallCurve = {
    kind: "precisionRecallCurve",
    positive,
    averagePrecision: averagePrecision(ranking),
    prevalence: positives / (positives + negatives),
    thresholds,
    precision: truePositives.map((weight, point) => weight / (weight + falsePositives[point])),
    recall: truePositives.map((weight) => weight / positives),
  };
  const figures = `average precision ${formatRate(curve.averagePrecision)}, prevalence ${formatRate(curve.prevalence)}`;
  return printable(curve, ({ precision, recall }) =>
    printPoints(`Precision-recall curve of ${quote(positive)}: ${figures}`, thresholds, { precision, recall }),
  );
}
