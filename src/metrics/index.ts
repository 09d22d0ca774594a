export {
  type CustomMetric,
  defaultMetrics,
  type MetricInput,
  type MetricName,
  metricNames,
  metricOption,
  resolveMetric,
} from "./catalogue.ts";
export { type Metric, type Scored, scorableRows, takeScored } from "./scored.ts";
