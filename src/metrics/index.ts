export { type Calibration, type CalibrationBin, type CalibrationOptions, calibration } from "./calibration.ts";
export {
  type CustomMetric,
  defaultMetrics,
  type MetricInput,
  type MetricName,
  metricNames,
  metricOption,
  resolveMetric,
} from "./catalogue.ts";
export { type ConfusionMatrix, type ConfusionOptions, confusionMatrix } from "./confusion.ts";
export { confusionCountsText } from "./confusion-print.ts";
export {
  type CurveOptions,
  type PrecisionRecallCurve,
  precisionRecallCurve,
  type RocCurve,
  rocCurve,
} from "./curves.ts";
export { exactInterval } from "./exact.ts";
export { type ClassScores, type HasScored, labelOption, type PredictedValues } from "./inputs.ts";
export { formatInterval, formatLevel, type Interval, levelOption } from "./interval.ts";
export { classPosition, listClasses, matchClasses } from "./labels.ts";
export { scorePredictions } from "./score.ts";
export { type Metric, type Scored, scorableRows, takeScored } from "./scored.ts";
export type { ClassRates } from "./tally.ts";
export { chooseThreshold, type ThresholdChoice, type ThresholdOptions } from "./threshold.ts";
