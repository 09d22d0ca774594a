import * as v from "valibot";
import {
  alignColumns,
  checkOptions,
  columnName,
  counted,
  FoldwiseError,
  formatCount,
  formatNumber,
  type OptionSchemas,
  printable,
  quote,
  withNotes,
} from "../../common/index.ts";
import { coreOf, countTrainingRows, describeUnseen, type Model, type UnseenLevel } from "../../learner/index.ts";
import { seedSchema } from "../../math/index.ts";
import {
  defaultMetrics,
  formatInterval,
  formatLevel,
  type Interval,
  levelOption,
  listClasses,
  type MetricInput,
  metricOption,
  resolveMetric,
  type Scored,
  takeScored,
} from "../../metrics/index.ts";
import { asTable, type Label, type TableLike } from "../../table/index.ts";
import { populationOf } from "../bootstrap/samples.ts";
import { type Measured, metricIntervals } from "./intervals.ts";
import { rowsToScore, scoredOf, truthOf, weightsOption } from "./truth.ts";

/** The options of `evaluate`. */
export interface EvaluateOptions {
  /** Metrics to report before the usual ones of the task. */
  readonly metrics?: readonly MetricInput[];
  /** Asks for an interval around each metric, at this level, such as 0.95. */
  readonly level?: number;
  /** A column. Rows that share a value are not independent, which widens the intervals. */
  readonly group?: string;
  /** A column of case weights, or `false` for none. Default: the model's own, if the table has that column. */
  readonly weights?: string | false;
  /** Predict the positive one of two classes from this probability on. */
  readonly threshold?: number;
  /** For intervals that resample. Default 1. */
  readonly seed?: number;
}

/** How well a model predicts a table. */
export interface Evaluation {
  readonly kind: "evaluation";
  /** The model's family and formula. */
  readonly model: string;
  /** NaN where a metric is undefined on these rows. */
  readonly metrics: Readonly<Record<string, number>>;
  /** Present when a `level` was given. */
  readonly intervals?: Readonly<Record<string, Interval>>;
  readonly positive?: Label;
  /** How many rows were scored. */
  readonly rowCount: number;
  /** How many of the table's rows the model learned from. */
  readonly trainingRows: number;
  /** Whether there are any such rows, so that the metrics flatter the model. */
  readonly isTrainingError: boolean;
  /** How many rows have a response but got no prediction. */
  readonly unpredicted: number;
  readonly unseen: readonly UnseenLevel[];
  readonly notes: readonly string[];
  /** The scored rows' predictions, which `confusionMatrix` and the curves read. */
  readonly scored: Scored;
}

function optionSchemas(): OptionSchemas<EvaluateOptions> {
  return {
    metrics: v.array(metricOption(), "an array of metrics"),
    level: levelOption(),
    group: columnName(),
    weights: weightsOption(),
    threshold: v.number("a probability"),
    seed: seedSchema(),
  };
}

/** Scores a model on a table. If the model learned from any of its rows, the result is labelled a training error. */
export function evaluate(model: Model, data: TableLike, options?: EvaluateOptions): Evaluation {
  const core = coreOf(model);
  const checked = checkOptions("evaluate", optionSchemas(), options);
  const { level, group, threshold, seed = 1 } = checked;
  const table = asTable(data);
  const truth = truthOf(model, table, checked.weights);
  const { output, unseen } = core.output(table);
  const all = scoredOf(model, truth, output);
  const { rows, unpredicted, notes } = rowsToScore(all, truth);
  const kept = rows.length === table.rowCount ? all : takeScored(all, rows);
  const scored = threshold === undefined ? kept : withThreshold(kept, threshold, model);
  const measured = measure(scored, checked.metrics ?? [], model.classes.length);
  const byName = <Value>(values: readonly Value[]): Record<string, Value> =>
    Object.fromEntries(measured.map(({ metric }, index) => [metric.name, values[index]]));
  const trainingRows = countTrainingRows(model.record.trainedOn, table);
  const evaluation: Evaluation = {
    kind: "evaluation",
    model: `${model.family}: ${model.formula}`,
    metrics: byName(measured.map(({ value }) => value)),
    ...(level && {
      intervals: byName(
        metricIntervals(measured, { scored, population: populationOf(table, rows, { group }), level, seed }),
      ),
    }),
    positive: model.positive,
    rowCount: rows.length,
    trainingRows,
    isTrainingError: trainingRows > 0,
    unpredicted,
    unseen,
    notes: [...trainingNotes(trainingRows, table.rowCount), ...notes, ...noveltyNotes(model, scored, unseen)],
    scored,
  };
  return printable(evaluation, printEvaluation);
}

function measure(scored: Scored, asked: readonly MetricInput[], classCount: number): Measured[] {
  const usual = defaultMetrics(scored.task, classCount).map(({ name }) => name);
  const measured = new Map<string, Measured>();
  for (const input of [...asked, ...usual]) {
    const metric = resolveMetric(input, scored.task);
    if (measured.has(metric.name)) continue;
    measured.set(metric.name, { metric, isBuiltIn: typeof input === "string", value: metric.score(scored) });
  }
  return [...measured.values()];
}

function withThreshold(scored: Scored, threshold: number, model: Model): Scored {
  const { probabilities, positive, classes } = scored;
  if (model.classes.length !== 2 || probabilities === undefined) {
    throw new FoldwiseError("bad-option", 'The "threshold" option of evaluate is for a model of two classes.');
  }
  if (Number.isFinite(threshold) && (threshold < 0 || threshold > 1)) {
    throw new FoldwiseError("bad-option", `The "threshold" option of evaluate must be from 0 to 1, not ${threshold}.`);
  }
  const isPositive = (row: number): boolean => probabilities[row * classes.length + positive] >= threshold;
  return { ...scored, predicted: scored.predicted.map((_, row) => (isPositive(row) ? positive : 1 - positive)) };
}

export function trainingNotes(trainingRows: number, rowCount: number): string[] {
  if (trainingRows === 0) return [];
  const which =
    trainingRows === rowCount ? "these rows" : `${formatCount(trainingRows)} of these ${counted(rowCount, "row")}`;
  return [
    `The model learned from ${which}, so these figures flatter it. Score rows it has not seen, or cross-validate.`,
  ];
}

function noveltyNotes(model: Model, { classes }: Scored, unseen: readonly UnseenLevel[]): string[] {
  const added = classes.slice(model.classes.length);
  return [
    ...(unseen.length > 0 ? [describeUnseen(unseen)] : []),
    ...(added.length > 0 ? [`The model cannot predict ${listClasses(added)}, so those rows count as mistakes.`] : []),
  ];
}

function printEvaluation(evaluation: Evaluation): string {
  const { model, metrics, intervals, positive, rowCount, isTrainingError, notes } = evaluation;
  const heading = `${isTrainingError ? "Training" : "Test"} error on ${counted(rowCount, "row")}`;
  const lines = Object.entries(metrics).map(([name, value]) => {
    const range = intervals
      ? [`${formatLevel(intervals[name].level)} interval ${formatInterval(intervals[name])}`]
      : [];
    return [name, formatNumber(value), ...range];
  });
  return withNotes(
    [
      `${model}\n${heading}${positive === undefined ? "" : `; the positive class is ${quote(positive)}`}`,
      alignColumns(lines, "lll"),
    ],
    notes,
  );
}
