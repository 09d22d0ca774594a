import { checkOptions, FoldwiseError } from "../../common/index.ts";
import { type Learner, type Model, specOf } from "../../learner/index.ts";
import { hashSeed } from "../../math/index.ts";
import { levelOption, resolveMetric } from "../../metrics/index.ts";
import { describePlan, resampleAt, resolvePlan } from "../../resampling/index.ts";
import type { TableLike } from "../../table/index.ts";
import { assess, sourceOf } from "../engine/assess.ts";
import { beginRun, type ResamplingOptions, resamplingSchemas } from "../run.ts";
import { fitModel } from "../tuning/tuned.ts";
import { halfWidth, type IntervalPredictor } from "./intervals.ts";

/** The options of `conformal`. */
export interface ConformalOptions extends ResamplingOptions {
  /** The share of new responses that the intervals should hold. Default 0.9. */
  readonly level?: number;
}

/** Fits a regression learner, and gives its model prediction intervals from the learner's held-out errors. */
export async function conformal<Fitted extends Model>(
  learner: Learner<object, Fitted>,
  data: TableLike,
  options?: ConformalOptions,
): Promise<Fitted & { readonly predictInterval: IntervalPredictor }> {
  const spec = specOf(learner, "conformal");
  const checked = checkOptions<ConformalOptions>(
    "conformal",
    { ...resamplingSchemas(), level: levelOption() },
    options,
  );
  const { contest, protocol, scope, context } = beginRun([spec], data, checked, "Calibrating intervals");
  if (contest.setting.target.task !== "regression") {
    throw new FoldwiseError(
      "unsupported",
      "conformal gives intervals for a numeric response. For classes, use probabilities().",
    );
  }
  const metrics = [resolveMetric("mae", "regression")];
  const { scored, rowCount, plan } = await assess(contest, { ...protocol, metrics }, context);
  const [{ actual, predicted }] = scored;
  const residuals = Float64Array.from(actual, (value, row) => Math.abs(value - predicted[row])).sort();
  const calibration = { residuals, rowCount, level: checked.level ?? 0.9, resampling: describePlan(plan) };
  halfWidth(calibration, calibration.level);
  // The guarantee of a single split is for the very fit that made the errors, so that fit is the model.
  const isSplit = plan.method === "holdout" && (plan.repeats ?? 1) === 1;
  const rows = isSplit ? resampleAt(resolvePlan(plan, sourceOf(contest.setting, protocol)), 0).train : scope.rows;
  const seed = isSplit ? hashSeed(context.seed, 0) : context.seed;
  const model = await fitModel(spec, { ...scope, rows, seed }, { ...context, seed }, { conformal: calibration });
  return model as Fitted & { readonly predictInterval: IntervalPredictor };
}
