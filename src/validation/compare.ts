import { alignColumns, checkOptions, FoldwiseError, formatNumber, printable, withNotes } from "../common/index.ts";
import { formulaText } from "../formula/index.ts";
import { type Learner, type LearnerSpec, specOf } from "../learner/index.ts";
import { formatLevel, levelOption, type Metric, metricOption } from "../metrics/index.ts";
import type { TableLike } from "../table/index.ts";
import {
  assessmentNotes,
  type CrossValidation,
  crossValidationOf,
  learnerName,
  settingText,
} from "./cross-validate.ts";
import { type Difference, pairedDifference } from "./differences.ts";
import { type Assessment, assess, poolingNotes } from "./engine/assess.ts";
import type { Failure } from "./engine/forecast.ts";
import { chooseMetrics, type MetricChoice, metricsSchema } from "./engine/metrics.ts";
import { lossOf, type Score } from "./engine/score.ts";
import { groupPositions } from "./engine/teams.ts";
import { beginRun, type ResamplingOptions, resamplingSchemas } from "./run.ts";
import { undefinedMetric } from "./tuning/choose.ts";

/** The options of `compare`. */
export interface CompareOptions extends ResamplingOptions, MetricChoice {
  /** The confidence level of the differences. Default 0.95. */
  readonly level?: number;
}

/** One learner's place in a comparison, with its score by the deciding metric. */
export interface Standing extends Score {
  readonly name: string;
  /** Its position among the learners as they were given. */
  readonly index: number;
  /** Its score less the best one's. */
  readonly difference: Difference;
  readonly result: CrossValidation;
}

/** Several learners, scored on the same folds and rows. */
export interface Comparison {
  readonly kind: "comparison";
  /** The name of the metric that decided. */
  readonly metric: string;
  readonly direction: Metric["direction"];
  readonly level: number;
  /** The plan, in words. */
  readonly resampling: string;
  readonly rowCount: number;
  /** The best first. Of equals, the one given first. */
  readonly ranking: readonly Standing[];
  /** For every two learners, the score of the better one, `first`, less that of `second`. */
  readonly pairs: readonly (Difference & { readonly first: string; readonly second: string })[];
  /** The learners that could not be fitted. */
  readonly failures: readonly (Failure & { readonly name: string; readonly index: number })[];
  readonly notes: readonly string[];
}

const MOST_LEARNERS = 200;

/** Cross-validates learners on the same folds and rows, and ranks them. Pass an object to name them. */
export async function compare(
  learners: readonly Learner[] | Readonly<Record<string, Learner>>,
  data: TableLike,
  options?: CompareOptions,
): Promise<Comparison> {
  const specs = specsOf(learners);
  const names = Array.isArray(learners) ? namesOf(specs) : Object.keys(learners);
  const schemas = { ...resamplingSchemas(), metric: metricOption(), metrics: metricsSchema(), level: levelOption() };
  const checked = checkOptions<CompareOptions>("compare", schemas, options);
  const { contest, protocol, context } = beginRun(specs, data, checked, "Comparing");
  const metrics = chooseMetrics(checked, contest.setting.target);
  const assessment = await assess(contest, { ...protocol, metrics }, context);
  return printable(comparisonOf(assessment, specs, names, checked.level ?? 0.95), comparisonText);
}

function specsOf(learners: object): LearnerSpec[] {
  const list =
    typeof learners === "object" && learners !== null && !("spec" in learners && "fit" in learners)
      ? Object.values(learners)
      : [];
  if (list.length === 0) {
    throw new FoldwiseError(
      "bad-option",
      'compare needs a list of learners, such as [tree("y ~ ."), forest("y ~ .")].',
    );
  }
  if (list.length > MOST_LEARNERS) {
    const problem = `compare takes at most ${MOST_LEARNERS} learners, not ${list.length}.`;
    throw new FoldwiseError("limit-exceeded", `${problem} To choose among many settings, use tuned.`);
  }
  return list.map((learner) => specOf(learner, "compare"));
}

/** The family's name, then with the formula or a number where it takes those to tell learners apart. */
function namesOf(specs: readonly LearnerSpec[]): string[] {
  const names = specs.map(learnerName);
  const clashes = (): number[][] => groupPositions(names, (name) => name).filter((same) => same.length > 1);
  const formulas = specs.map(({ formula }) => formulaText(formula));
  for (const same of clashes()) {
    if (same.some((index) => formulas[index] !== formulas[same[0]]))
      for (const index of same) names[index] += `: ${formulas[index]}`;
  }
  for (const same of clashes()) for (const [number, index] of same.entries()) names[index] += ` ${number + 1}`;
  return names;
}

function comparisonOf(
  assessment: Assessment,
  specs: readonly LearnerSpec[],
  names: readonly string[],
  level: number,
): Comparison {
  const { finishers, records, heldOut, rowCount } = assessment;
  const [scoring] = assessment.scorings;
  const { metric, scores } = scoring;
  if (scores.every(({ mean }) => Number.isNaN(mean))) throw undefinedMetric(metric.name);
  const order = [...finishers.keys()].sort(
    (a, b) => lossOf(scores[a].mean, metric) - lossOf(scores[b].mean, metric) || a - b,
  );
  const ranking = order.map((finisher) => ({
    name: names[finishers[finisher]],
    index: finishers[finisher],
    ...scores[finisher],
    difference: pairedDifference(scoring, [finisher, order[0]], heldOut, level),
    result: crossValidationOf(specs[finishers[finisher]], assessment, finisher),
  }));
  const pairs = order.flatMap((better, place) =>
    order.slice(place + 1).map((worse) => ({
      first: names[finishers[better]],
      second: names[finishers[worse]],
      ...pairedDifference(scoring, [better, worse], heldOut, level),
    })),
  );
  const failures = records.flatMap(({ failure }, index) =>
    failure ? [{ name: names[index], index, code: failure.code, message: failure.message }] : [],
  );
  // A comparison shows the deciding metric alone. Each learner's own result has the notes on the others.
  const [pooling] = scoring.isPooled ? [] : poolingNotes(assessment.scorings);
  const notes = [
    ...assessmentNotes(assessment).filter((note) => note !== pooling),
    ...failures.map(({ name, message }) => `${name} could not be fitted. ${message}`),
  ];
  const { resampling } = ranking[0].result;
  return {
    kind: "comparison",
    metric: metric.name,
    direction: metric.direction,
    level,
    resampling,
    rowCount,
    ranking,
    pairs,
    failures,
    notes,
  };
}

function comparisonText({ metric, level, ranking, notes }: Comparison): string {
  const lines = ranking.map(({ name, mean, se, difference: { estimate, lower, upper, p } }, place) => {
    const against = [formatNumber(estimate), `${formatNumber(lower)} to ${formatNumber(upper)}`, formatNumber(p, 3)];
    return [name, formatNumber(mean), formatNumber(se), ...(place === 0 ? [] : against)];
  });
  return withNotes(
    [
      settingText(ranking[0].result),
      alignColumns([["", metric, "SE", "From best", `${formatLevel(level)} interval`, "p"], ...lines]),
    ],
    notes,
  );
}
