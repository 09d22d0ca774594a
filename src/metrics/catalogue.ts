import * as v from "valibot";
import { callback, checkOptions, didYouMean, FoldwiseError, oneOf, quote } from "../common/index.ts";
import { brierScore, logLoss } from "./probability.ts";
import { areaUnderRoc, averagePrecision, oneClass, type Ranking, rank } from "./ranking.ts";
import { meanAbsoluteError, meanRelativeError, meanSquaredError, rSquared } from "./regression.ts";
import { type Metric, meanOfDefined, type Scored } from "./scored.ts";
import {
  accuracy,
  balancedAccuracy,
  type ClassRates,
  errorRate,
  kappa,
  matthewsCorrelation,
  overallRates,
  type Tally,
  tally,
} from "./tally.ts";

type Task = Scored["task"];
type Score = Metric["score"];
type Definition = readonly [Task, Metric["direction"], Score];

function ofTally(score: (counts: Tally) => number): Score {
  return (scored) => score(tally(scored));
}

function ofClass(rate: keyof ClassRates): Score {
  return (scored) => overallRates(tally(scored), scored.positive)[rate];
}

function ofRanking(area: (ranking: Ranking) => number): Score {
  return (scored) => {
    const positions = scored.positive >= 0 ? [scored.positive] : [...scored.classes.keys()];
    return meanOfDefined(positions.map((position) => area(rank(oneClass(scored, position)))));
  };
}

const definitions = {
  mse: ["regression", "minimize", meanSquaredError],
  rmse: ["regression", "minimize", (scored: Scored): number => Math.sqrt(meanSquaredError(scored))],
  mae: ["regression", "minimize", meanAbsoluteError],
  mape: ["regression", "minimize", meanRelativeError],
  r2: ["regression", "maximize", rSquared],
  accuracy: ["classification", "maximize", ofTally(accuracy)],
  errorRate: ["classification", "minimize", ofTally(errorRate)],
  kappa: ["classification", "maximize", ofTally(kappa)],
  mcc: ["classification", "maximize", ofTally(matthewsCorrelation)],
  balancedAccuracy: ["classification", "maximize", ofTally(balancedAccuracy)],
  sensitivity: ["classification", "maximize", ofClass("sensitivity")],
  specificity: ["classification", "maximize", ofClass("specificity")],
  precision: ["classification", "maximize", ofClass("precision")],
  recall: ["classification", "maximize", ofClass("recall")],
  f1: ["classification", "maximize", ofClass("f1")],
  auc: ["classification", "maximize", ofRanking(areaUnderRoc)],
  averagePrecision: ["classification", "maximize", ofRanking(averagePrecision)],
  logLoss: ["classification", "minimize", logLoss],
  brier: ["classification", "minimize", brierScore],
} as const satisfies Record<string, Definition>;

/** The name of a built-in metric. */
export type MetricName = keyof typeof definitions;

/** A metric of the user's own. Without `task`, it serves both. */
export type CustomMetric = Omit<Metric, "task"> & { readonly task?: Task };

/** A built-in metric by name, or the user's own. */
export type MetricInput = MetricName | CustomMetric;

/** For an option that takes a metric. `resolveMetric` checks the rest, once the task is known. */
export function metricOption(): v.GenericSchema<unknown, MetricInput> {
  const accepts = (value: unknown): boolean => typeof value === "string" || (typeof value === "object" && !!value);
  return v.custom<MetricInput>(accepts, "the name of a metric, or { name, direction, score }");
}

/** The names of the built-in metrics of a task. */
export function metricNames(task: Task): MetricName[] {
  return (Object.keys(definitions) as MetricName[]).filter((name) => definitions[name][0] === task);
}

/** The metric that `input` stands for, which must suit the task. */
export function resolveMetric(input: string | CustomMetric, task: Task): Metric {
  const metric = typeof input === "string" ? builtIn(input, task) : custom(input, task);
  if (metric.task === task) return metric;
  throw new FoldwiseError(
    "bad-option",
    `The metric ${quote(metric.name)} is for ${metric.task}, and this is ${task}. Use one of ${metricNames(task).join(", ")}.`,
  );
}

function builtIn(name: string, wanted: Task): Metric {
  if (!Object.hasOwn(definitions, name)) {
    const known = metricNames(wanted);
    const hint = didYouMean(name, known) || ` For ${wanted} there are ${known.join(", ")}.`;
    throw new FoldwiseError("bad-option", `There is no metric ${quote(name)}.${hint}`);
  }
  const [task, direction, score] = definitions[name as MetricName];
  return { name, task, direction, score };
}

function custom(input: CustomMetric, wanted: Task): Metric {
  const schemas = {
    name: v.string("text"),
    task: oneOf("regression", "classification"),
    direction: oneOf("minimize", "maximize"),
    score: callback<Score>(),
  };
  const checked = checkOptions<CustomMetric>("a metric", schemas, input, ["name", "direction", "score"]);
  const score = (scored: Scored): number => {
    const value: unknown = checked.score(scored);
    if (typeof value === "number") return value;
    throw new FoldwiseError(
      "bad-option",
      `The metric ${quote(checked.name)} must return a number, not ${quote(value)}.`,
    );
  };
  return { task: wanted, ...checked, score };
}

/** The metrics that are reported unasked. The first is the one to tune and rank by. */
export function defaultMetrics(task: Task, classCount: number): Metric[] {
  const ofPositive = classCount === 2 ? ["sensitivity", "specificity", "precision", "f1"] : [];
  const names =
    task === "regression"
      ? ["rmse", "mse", "mae", "r2"]
      : ["accuracy", "errorRate", "kappa", "balancedAccuracy", ...ofPositive, "auc", "logLoss", "brier"];
  return names.map((name) => builtIn(name, task));
}
