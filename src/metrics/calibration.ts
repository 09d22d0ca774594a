import { alignColumns, checkOptions, oneOf, printable, quote, wholeNumber } from "../common/index.ts";
import { binomialInterval, quantile } from "../math/index.ts";
import type { Label } from "../table/index.ts";
import { formatRate } from "./confusion-print.ts";
import { type ClassScores, checkProbabilities, type HasScored, labelOption, oneClassOf } from "./inputs.ts";
import { formatLevel, type Interval, levelOption } from "./interval.ts";
import { type OneClass, placeAmong } from "./ranking.ts";

/** The options of `calibration`. */
export interface CalibrationOptions {
  readonly positive?: Label;
  /** Default 10. */
  readonly bins?: number;
  /** Whether the bins are equal in "width" (the default) or in their "count" of rows. */
  readonly equal?: "width" | "count";
  /** Of each bin's interval. Default 0.95. */
  readonly level?: number;
}

/** The rows whose probability is above `from`, and at most `to`. The first bin includes `from`. */
export interface CalibrationBin {
  readonly from: number;
  readonly to: number;
  readonly rowCount: number;
  /** The mean probability. */
  readonly predicted: number;
  /** The share that is positive. */
  readonly observed: number;
  /** For `observed`. */
  readonly interval: Interval;
}

/** Predicted probabilities against how often the class occurred. */
export interface Calibration {
  readonly kind: "calibration";
  readonly positive: Label;
  /** Those that have rows. */
  readonly bins: readonly CalibrationBin[];
  /** The expected calibration error: the mean over the rows of their bin's gap between predicted and observed. */
  readonly error: number;
}

interface Sums {
  rowCount: number;
  weight: number;
  squaredWeight: number;
  predicted: number;
  observed: number;
}

const MOST_BINS = 1000;

/** Bins the rows by probability, to show whether 70% comes true seven times in ten. */
export function calibration(source: ClassScores | HasScored, options?: CalibrationOptions): Calibration {
  const schemas = {
    positive: labelOption(),
    bins: wholeNumber(1, MOST_BINS),
    equal: oneOf("width", "count"),
    level: levelOption(),
  };
  const {
    positive,
    bins = 10,
    equal,
    level = 0.95,
  } = checkOptions<CalibrationOptions>("calibration", schemas, options);
  const rows = oneClassOf("calibration", source, positive);
  checkProbabilities("calibration", rows.scores);
  const sorted = equal === "count" ? rows.scores.toSorted() : [0, 1];
  const edges = new Float64Array(bins + 1).map((_, edge) => quantile(sorted, edge / bins));
  const sums = sumBins(rows, edges);
  const gap = sums.reduce((total, bin) => total + Math.abs(bin.predicted - bin.observed), 0);
  const result: Calibration = {
    kind: "calibration",
    positive: rows.positive,
    bins: sums.flatMap((bin, index) => (bin.rowCount > 0 ? [binOf(bin, edges[index], edges[index + 1], level)] : [])),
    error: gap / sums.reduce((total, bin) => total + bin.weight, 0),
  };
  return printable(result, printCalibration);
}

function sumBins({ isPositive, scores, weights }: OneClass, edges: Float64Array): Sums[] {
  const tops = edges.subarray(1).toReversed();
  const sums = Array.from(tops, () => ({ rowCount: 0, weight: 0, squaredWeight: 0, predicted: 0, observed: 0 }));
  for (let row = 0; row < scores.length; row++) {
    const bin = sums[placeAmong(tops, scores[row])];
    const weight = weights === undefined ? 1 : weights[row];
    bin.rowCount++;
    bin.weight += weight;
    bin.squaredWeight += weight * weight;
    bin.predicted += weight * scores[row];
    bin.observed += weight * isPositive[row];
  }
  return sums.reverse();
}

function binOf(sums: Sums, from: number, to: number, level: number): CalibrationBin {
  const { rowCount, weight, squaredWeight } = sums;
  const observed = sums.observed / weight;
  const size = (weight * weight) / squaredWeight;
  const interval = { ...binomialInterval(observed * size, size, level), level };
  return { from, to, rowCount, predicted: sums.predicted / weight, observed, interval };
}

function printCalibration({ positive, bins, error }: Calibration): string {
  const range = (lower: number, upper: number): string => `${formatRate(lower)} to ${formatRate(upper)}`;
  const heading = ["probability", "rows", "predicted", "observed", `${formatLevel(bins[0].interval.level)} interval`];
  const rows = bins.map(({ from, to, rowCount, predicted, observed, interval }) => [
    range(from, to),
    String(rowCount),
    formatRate(predicted),
    formatRate(observed),
    range(interval.lower, interval.upper),
  ]);
  return `Calibration of ${quote(positive)}: mean gap ${formatRate(error)}\n\n${alignColumns([heading, ...rows])}`;
}
