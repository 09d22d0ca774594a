import * as v from "valibot";
import {
  alignColumns,
  checkOptions,
  counted,
  FoldwiseError,
  formatCount,
  formatNumber,
  printable,
  wholeNumber,
} from "../../common/index.ts";
import type { Context } from "../../execution/index.ts";
import { type Learner, specOf } from "../../learner/index.ts";
import { type Metric, metricOption } from "../../metrics/index.ts";
import { describePlan, growthOrders, listedResamples, type Resample } from "../../resampling/index.ts";
import type { TableLike } from "../../table/index.ts";
import { assessmentNotes } from "../cross-validate.ts";
import { foldUp, sourceOf } from "../engine/assess.ts";
import { failureOf } from "../engine/forecast.ts";
import { chooseMetrics, type MetricChoice } from "../engine/metrics.ts";
import { type Contest, predictHeldOut } from "../engine/predict.ts";
import { type Score, scoreFolds } from "../engine/score.ts";
import { beginRun, type ResamplingOptions, resamplingSchemas } from "../run.ts";

/** The options of `learningCurve`. */
export interface LearningCurveOptions extends ResamplingOptions, Pick<MetricChoice, "metric"> {
  /** The numbers of training rows to try. By default six, from a tenth of a fold's training rows to all. */
  readonly sizes?: readonly number[];
}

/** The scores of fits to `size` training rows of each fold. */
export interface LearningPoint {
  readonly size: number;
  readonly training: Score;
  readonly heldOut: Score;
}

/** Training and held-out scores as the training set grows. */
export interface LearningCurve {
  readonly kind: "learningCurve";
  readonly metric: string;
  readonly direction: Metric["direction"];
  /** The plan, in words. */
  readonly resampling: string;
  readonly points: readonly LearningPoint[];
  readonly notes: readonly string[];
}

const USUAL_SHARES = [0.1, 0.2, 0.4, 0.6, 0.8, 1];
const MOST_SIZES = 100;

/** Fits a learner to more and more of each fold's training rows, which shows whether more data would help. */
export async function learningCurve(
  learner: Learner,
  data: TableLike,
  options?: LearningCurveOptions,
): Promise<LearningCurve> {
  const expected = `a list of 1 to ${MOST_SIZES} numbers of rows`;
  const sizes = v.pipe(v.array(wholeNumber(1), expected), v.minLength(1, expected), v.maxLength(MOST_SIZES, expected));
  const schemas = { ...resamplingSchemas(), metric: metricOption(), sizes };
  const checked = checkOptions<LearningCurveOptions>("learningCurve", schemas, options);
  const { contest, protocol, context } = beginRun([specOf(learner, "learningCurve")], data, checked, "Learning curve");
  const { setting } = contest;
  const [metric] = chooseMetrics(checked, setting.target);
  const folds = growthOrders(protocol.plan, sourceOf(setting, protocol));
  const points: LearningPoint[] = [];
  const notes = assessmentNotes({ setting, notes: [] });
  const tried = sizesFor(folds, checked.sizes);
  for (const size of tried) {
    try {
      points.push(await pointAt(size, folds, contest, metric, context));
    } catch (error) {
      if (points.length === 0 && size === tried.at(-1)) throw error;
      notes.push(`There is no fit to ${counted(size, "row")}. ${failureOf(error).message}`);
    }
  }
  const { name, direction } = metric;
  return printable(
    { kind: "learningCurve", metric: name, direction, resampling: describePlan(protocol.plan), points, notes },
    curveText,
  );
}

function sizesFor(folds: readonly Resample[], given: readonly number[] | undefined): number[] {
  const most = folds.reduce((least, { train }) => Math.min(least, train.length), Infinity);
  const sizes = [...new Set(given ?? USUAL_SHARES.map((share) => Math.ceil(share * most)))].sort((a, b) => a - b);
  if (sizes.every((size) => size <= most)) return sizes;
  const problem = `learningCurve cannot train on ${formatCount(sizes[sizes.length - 1])} rows`;
  throw new FoldwiseError("bad-option", `${problem}: the smallest fold has ${counted(most, "training row")}.`);
}

/** One fit a fold predicts both its held-out rows and its own training rows, which are then scored apart. */
async function pointAt(
  size: number,
  folds: readonly Resample[],
  contest: Contest,
  metric: Metric,
  context: Context,
): Promise<LearningPoint> {
  const resamples = listedResamples(
    folds.map(({ train, heldOut }) => {
      const used = train.slice(0, size).sort();
      const both = new Int32Array(size + heldOut.length);
      both.set(used);
      both.set(heldOut, size);
      return { train: used, heldOut: both };
    }),
  );
  const predictions = await predictHeldOut(contest, resamples, context);
  const { rows, starts } = predictions.heldOut;
  const isTraining = new Uint8Array(rows.length);
  for (const start of starts) isTraining.fill(1, start, start + size);
  const isHeldOut = isTraining.map((flag) => 1 - flag);
  const scoreWithout = (isLeftOut: Uint8Array): Score =>
    scoreFolds(foldUp(predictions, contest.setting, isLeftOut).folded, [metric])[0].scores[0];
  return { size, training: scoreWithout(isHeldOut), heldOut: scoreWithout(isTraining) };
}

function curveText({ metric, resampling, points, notes }: LearningCurve): string {
  const lines = points.map(({ size, training, heldOut }) => [
    formatCount(size),
    ...[training.mean, heldOut.mean, heldOut.se].map((figure) => formatNumber(figure)),
  ]);
  const table = alignColumns([["Rows", "Training", "Held out", "SE"], ...lines], "r");
  return [`${metric} by ${resampling}`, table, ...notes.map((note) => `Note: ${note}`)].join("\n");
}
