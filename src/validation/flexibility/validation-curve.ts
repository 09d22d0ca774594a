import { alignColumns, checkOptions, formatNumber, printable } from "../../common/index.ts";
import { type Learner, type LearnerSpec, specOf } from "../../learner/index.ts";
import { type Metric, metricOption } from "../../metrics/index.ts";
import { describePlan } from "../../resampling/index.ts";
import type { TableLike } from "../../table/index.ts";
import { assessmentNotes } from "../cross-validate.ts";
import { assess, trainingScores } from "../engine/assess.ts";
import { chooseMetrics, type MetricChoice } from "../engine/metrics.ts";
import type { Score } from "../engine/score.ts";
import { preparer, settingOf } from "../engine/setting.ts";
import { openRun, type ResamplingOptions, resamplingSchemas } from "../run.ts";
import { candidateSpec, listCandidates, searchOver } from "../tuning/candidates.ts";
import { choose } from "../tuning/choose.ts";
import { type Candidate, type Grid, gridSchema } from "../tuning/grid.ts";
import { failureNotes, foldJob } from "../tuning/tune.ts";
import { candidateCells } from "../tuning/tuning.ts";

/** The options of `validationCurve`. */
export interface ValidationCurveOptions<Options = Record<string, unknown>>
  extends ResamplingOptions,
    Pick<MetricChoice, "metric"> {
  /** The candidates. By default those that `tuned` would try. */
  readonly grid?: Grid<Options>;
}

/** Training against held-out scores, over candidates of varying flexibility. */
export interface ValidationCurve<Options = Record<string, unknown>> {
  readonly kind: "validationCurve";
  readonly metric: string;
  readonly direction: Metric["direction"];
  /** The plan, in words. */
  readonly resampling: string;
  /** In the order of the grid. `training` scores a fit to all rows on those same rows. */
  readonly points: readonly {
    readonly options: Candidate<Options>;
    readonly training: number;
    readonly heldOut: Score;
  }[];
  /** The position of the best held-out score. */
  readonly best: number;
  /** The position of the simplest candidate within one standard error of the best. */
  readonly oneSE: number;
  readonly notes: readonly string[];
}

/** Scores each candidate on its own training rows and on held-out ones, which shows where overfitting sets in. */
export async function validationCurve<Options extends object>(
  learner: Learner<Options>,
  data: TableLike,
  options?: ValidationCurveOptions<NoInfer<Options>>,
): Promise<ValidationCurve<Options>> {
  const spec: LearnerSpec = specOf(learner, "validationCurve");
  const schemas = { ...resamplingSchemas(), grid: gridSchema(), metric: metricOption() };
  const checked = checkOptions<ValidationCurveOptions>("validationCurve", schemas, options);
  const { scope, protocol, context } = openRun([spec], data, checked);
  const prepare = preparer(scope);
  const candidates = await listCandidates(spec, searchOver(spec, { grid: checked.grid }), prepare, context);
  const specs = candidates.map((candidate) => candidateSpec(spec, candidate));
  const contest = { specs, setting: settingOf(specs, scope, prepare), job: foldJob, stage: "Validation curve" };
  const metrics = chooseMetrics(checked, contest.setting.target).slice(0, 1);
  const assessment = await assess(contest, { ...protocol, metrics }, context);
  const { finishers, scorings, plan } = assessment;
  const finished = finishers.map((index) => specs[index]);
  const [training] = await trainingScores({ ...contest, specs: finished }, metrics, context);
  const curve: ValidationCurve = {
    kind: "validationCurve",
    metric: metrics[0].name,
    direction: metrics[0].direction,
    resampling: describePlan(plan),
    points: scorings[0].scores.map((heldOut, at) => ({
      options: candidates[finishers[at]],
      training: training[at],
      heldOut,
    })),
    ...choose(finished, scorings[0]),
    notes: [...assessmentNotes(assessment), ...failureNotes(assessment, candidates)],
  };
  return printable(curve, curveText) as ValidationCurve<Options>;
}

function curveText({ metric, resampling, points, best, notes }: ValidationCurve): string {
  const [names, ...cells] = candidateCells(points);
  const lines = points.map(({ training, heldOut }, index) => [
    ...cells[index],
    ...[training, heldOut.mean, heldOut.se].map((figure) => formatNumber(figure)),
    index === best ? "<- best" : "",
  ]);
  const table = alignColumns([[...names, "Training", "Held out", "SE"], ...lines], "l".repeat(names.length));
  return [`${metric} by ${resampling}`, table, ...notes.map((note) => `Note: ${note}`)].join("\n");
}
