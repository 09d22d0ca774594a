import { counted } from "../../common/index.ts";
import type { Context } from "../../execution/index.ts";
import type { LearnerSpec, Target, Task } from "../../learner/index.ts";
import type { Metric, MetricName, Scored } from "../../metrics/index.ts";
import { describePlan, nestedPlan, type Resampling, resolvePlan, structureOf } from "../../resampling/index.ts";
import { type Assessment, assess, type Protocol, planOrDefault, scoresByName, sourceOf } from "../engine/assess.ts";
import { type Choice, createFoldJob, type FoldJob } from "../engine/fold-job.ts";
import { chooseMetrics, type MetricChoice } from "../engine/metrics.ts";
import { preparer, type Scope, type Setting, settingOf } from "../engine/setting.ts";
import { candidateSpec, candidateText, listCandidates, type Search } from "./candidates.ts";
import { choose, type Rule } from "./choose.ts";
import type { Candidate } from "./grid.ts";
import type { Tuning } from "./tuning.ts";

/** The `tuning` of a tuned learner's plain-data form. */
export interface TuningSpec extends Search, MetricChoice {
  readonly resampling?: Resampling;
  /** The deciding metric for each task, where `metric` is left out. */
  readonly defaultMetric?: Readonly<Partial<Record<Task, MetricName>>>;
  readonly rule?: Rule;
  readonly averageBy?: "folds" | "rows";
}

/** A choice, and for a tuned learner how it was made. */
export interface TunedChoice extends Choice {
  readonly tuning?: Tuning;
  readonly scored?: Scored;
}

/** The columns of caret's table of candidates. */
const USUAL_METRICS = { regression: ["rmse", "r2", "mae"], classification: ["accuracy", "kappa"] };

/** Runs the folds of learners that are not tuned. */
export const foldJob: FoldJob = /* @__PURE__ */ createFoldJob("validation.fold");

/** Runs the folds of any learners, tuning within each fold those that ask for it. */
export const nestedFoldJob: FoldJob = /* @__PURE__ */ createFoldJob("validation.nestedFold", (spec, scope, context) =>
  chooseSpec(spec, scope, context, { isNested: true }),
);

/** Settles the options of any learner from the rows in scope, and prepares those rows for the winner. */
export async function chooseSpec(
  spec: LearnerSpec,
  outer: Scope,
  context: Context,
  { isNested = false } = {},
): Promise<TunedChoice> {
  const tuning = spec.tuning as TuningSpec | undefined;
  if (tuning === undefined) return { winner: spec, prepared: preparer(outer)(spec) };
  const given = planOrDefault(tuning.resampling);
  const plan = nestedPlan(given.plan, outer.structure);
  const scope = { ...outer, structure: structureOf(plan, outer.structure) };
  const prepare = preparer(scope);
  const mayShrink = given.mayShrink || isNested;
  const foldsFor = (partial: LearnerSpec): Int32Array | undefined =>
    sharedFolds(partial, settingOf([partial], scope, prepare), { plan, mayShrink });
  const candidates = await listCandidates(spec, tuning, prepare, context, foldsFor);
  const specs = candidates.map((candidate) => candidateSpec(spec, candidate));
  if (isNested && specs.length === 1) return { winner: specs[0], prepared: prepare(specs[0]) };
  const setting = settingOf(specs, scope, prepare);
  // Inside a fold only the choice is kept, so only the deciding metric is worked out.
  const metrics = metricsOf(tuning, setting.target).slice(0, isNested ? 1 : undefined);
  const protocol = { plan, mayShrink, metrics, averageBy: tuning.averageBy };
  const assessment = await assess({ specs, setting, job: foldJob, stage: `Tuning ${spec.family}` }, protocol, context);
  const result = tuningOf(assessment, candidates, specs, tuning.rule ?? "best");
  const winner = specs[assessment.finishers[result.chosen]];
  return { winner, prepared: prepare(winner), tuning: result, scored: assessment.scored[result.chosen] };
}

/** The fold of each training row, if the folds can share a learner's preparation. */
function sharedFolds(
  spec: LearnerSpec,
  setting: Setting,
  protocol: Pick<Protocol, "plan" | "mayShrink">,
): Int32Array | undefined {
  const { isDataFree, training } = setting.prepare(spec);
  if (!isDataFree || training.rows.length !== setting.rows.length) return undefined;
  const resamples = resolvePlan(protocol.plan, sourceOf(setting, protocol));
  return resamples.kind === "partitions" ? resamples.repeats[0] : undefined;
}

function metricsOf({ metric, metrics, defaultMetric }: TuningSpec, target: Target): Metric[] {
  return chooseMetrics({ metric: metric ?? defaultMetric?.[target.task], metrics }, target, USUAL_METRICS[target.task]);
}

function tuningOf(
  assessment: Assessment,
  candidates: readonly Candidate[],
  specs: readonly LearnerSpec[],
  rule: Rule,
): Tuning {
  const { finishers, scorings, plan, rowCount } = assessment;
  const positions = choose(
    finishers.map((index) => specs[index]),
    scorings[0],
  );
  return {
    kind: "tuning",
    metric: scorings[0].metric.name,
    direction: scorings[0].metric.direction,
    rule,
    resampling: describePlan(plan),
    rowCount,
    candidates: finishers.map((index, finisher) => ({
      options: candidates[index],
      metrics: scoresByName(assessment, finisher),
    })),
    ...positions,
    chosen: positions[rule],
    options: candidates[finishers[positions[rule]]],
    notes: [...assessment.notes, ...failureNotes(assessment, candidates)],
  };
}

export function failureNotes({ records, finishers }: Assessment, candidates: readonly Candidate[]): string[] {
  const first = records.findIndex(({ failure }) => failure);
  if (first < 0) return [];
  const count = counted(records.length - finishers.length, "candidate");
  return [
    `${count} could not be fitted, such as ${candidateText(candidates[first])}. ${records[first].failure?.message}`,
  ];
}
