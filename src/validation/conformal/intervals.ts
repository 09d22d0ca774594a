import * as v from "valibot";
import {
  checkOptions,
  counted,
  FoldwiseError,
  formatNumber,
  type StoredSchema,
  storedCount,
} from "../../common/index.ts";
import { type Predicted, withUnseen } from "../../learner/index.ts";
import { formatLevel, levelOption } from "../../metrics/index.ts";
import type { Label, TableLike } from "../../table/index.ts";

/** The held-out errors from which a model's prediction intervals come. */
export interface Calibration {
  /** Their sizes, in rising order. */
  readonly residuals: Float64Array;
  /** The number of distinct rows behind them. */
  readonly rowCount: number;
  readonly level: number;
  readonly resampling: string;
}

/** A prediction, and the range in which the response should fall. */
export interface ConformalInterval {
  readonly prediction: number;
  readonly lower: number;
  readonly upper: number;
}

/** For each row, an interval that holds its response with probability `level`. */
export type IntervalPredictor = (
  rows: TableLike,
  options?: { readonly level?: number },
) => Predicted<ConformalInterval>;

/** A new row's error is as likely to take any of the n + 1 places among n held-out ones (Lei and others, 2018). */
export function halfWidth({ residuals, rowCount }: Calibration, level: number): number {
  const rank = Math.ceil(level * (rowCount + 1) * (1 - 1e-14));
  if (rank <= rowCount) return residuals[Math.ceil((rank * residuals.length) / rowCount) - 1];
  const needed = counted(Math.ceil((level / (1 - level)) * (1 - 1e-9)), "held-out row");
  const problem = `A ${formatLevel(level)} interval needs at least ${needed}, and there are ${rowCount}.`;
  throw new FoldwiseError("too-little-data", `${problem} Ask for a lower level, or use more rows.`);
}

export function intervalPredictor(
  calibration: Calibration,
  predict: (rows: TableLike) => Predicted<Label>,
): IntervalPredictor {
  return (rows, options) => {
    const { level = calibration.level } = checkOptions<{ level?: number }>(
      "predictInterval",
      { level: levelOption() },
      options,
    );
    const margin = halfWidth(calibration, level);
    const predictions = predict(rows);
    const intervals = predictions.map((prediction) =>
      typeof prediction === "number" ? { prediction, lower: prediction - margin, upper: prediction + margin } : null,
    );
    return withUnseen(intervals, predictions.unseen);
  };
}

export function calibrationText(calibration: Calibration): string {
  const { level, rowCount, resampling } = calibration;
  const margin = formatNumber(halfWidth(calibration, level));
  return `${formatLevel(level)} prediction interval: ± ${margin}, from ${counted(rowCount, "held-out row")} (${resampling})`;
}

export function calibrationSchema(): StoredSchema<Calibration> {
  return v.pipe(
    v.object({
      residuals: v.instance(Float64Array),
      rowCount: storedCount(),
      level: levelOption(),
      resampling: v.string(),
    }),
    v.check(({ residuals, rowCount }) => rowCount > 0 && rowCount <= residuals.length),
  );
}
