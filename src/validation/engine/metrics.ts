import * as v from "valibot";
import type { Target } from "../../learner/index.ts";
import { defaultMetrics, type Metric, type MetricInput, metricOption, resolveMetric } from "../../metrics/index.ts";

/** Which metrics to work out. */
export interface MetricChoice {
  /** The one that decides. By default the first of `metrics`, or else "rmse", or "accuracy" for classes. */
  readonly metric?: MetricInput;
  /** Those to report beside it, in place of the usual ones. */
  readonly metrics?: readonly MetricInput[];
}

export function metricsSchema(): v.GenericSchema<unknown, readonly MetricInput[]> {
  return v.array(metricOption(), "a list of metrics");
}

/** The metrics to work out, the deciding one first. */
export function chooseMetrics(
  { metric, metrics }: MetricChoice,
  { task, classes }: Target,
  usual?: readonly string[],
): Metric[] {
  const defaults = defaultMetrics(task, classes.length);
  const listed = (metrics ?? usual)?.map((input) => resolveMetric(input, task)) ?? defaults;
  const all = [metric === undefined ? (listed[0] ?? defaults[0]) : resolveMetric(metric, task), ...listed];
  return all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
}
