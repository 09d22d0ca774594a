import * as v from "valibot";
import type { Target } from "../../learner/index.ts";
import { defaultMetrics, type Metric, type MetricInput, metricOption, resolveMetric } from "../../metrics/index.ts";

/** Which metrics to work out. */
export interface MetricChoice {
  /** The one that decides. Default "rmse", or "accuracy" for classes. */
  readonly metric?: MetricInput;
  /** Those to report, in place of the usual ones. */
  readonly metrics?: readonly MetricInput[];
}

export function metricsSchema(): v.GenericSchema<unknown, readonly MetricInput[]> {
  return v.pipe(v.array(metricOption(), "a list of metrics"), v.minLength(1, "a list of at least one metric"));
}

/** The metrics to work out, the deciding one first. */
export function chooseMetrics(
  { metric, metrics }: MetricChoice,
  { task, classes }: Target,
  usual?: readonly string[],
): Metric[] {
  const listed = (metrics ?? usual)?.map((input) => resolveMetric(input, task)) ?? defaultMetrics(task, classes.length);
  const all = metric === undefined ? listed : [resolveMetric(metric, task), ...listed];
  return all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
}
