import * as v from "valibot";
import {
  alignColumns,
  checkOptions,
  counted,
  FoldwiseError,
  formatNumber,
  type OptionSchemas,
  printable,
  quote,
  wholeNumber,
  withNotes,
} from "../common/index.ts";
import { countTrainingRows, type Model } from "../learner/index.ts";
import { drawDistinct, fastRandom, hashSeed, mean, seedSchema, variance } from "../math/index.ts";
import { type MetricInput, metricOption, resolveMetric, scorableRows, takeScored } from "../metrics/index.ts";
import { asTable, type TableLike, takeColumn } from "../table/index.ts";
import { rowsToScore, scoredOf, takeTruth, trainingNotes, truthOf, weightsOption } from "../validation/index.ts";
import { atMost, type Inputs, inputPosition, inputsOf, predictInputs, takeInputs } from "./inputs.ts";

/** The options of `permutationImportance`. */
export interface ImportanceOptions {
  /** Default "rmse", or "brier" for classes, which also sees changes that leave the predicted class as it is. */
  readonly metric?: MetricInput;
  /** How often each column is shuffled. Default 10. */
  readonly repeats?: number;
  /** Default: all that the model reads. The columns of an inner array are shuffled together. */
  readonly columns?: readonly (string | readonly string[])[];
  /** A larger table is sampled. Default 10,000. */
  readonly maxRows?: number;
  /** As in `evaluate`. */
  readonly weights?: string | false;
  readonly seed?: number;
}

/** How much worse the metric gets when one column is shuffled. */
export interface ShuffledColumn {
  readonly column: string;
  /** The mean of `repeats`. */
  readonly importance: number;
  /** The standard deviation of `repeats`. */
  readonly sd: number;
  readonly repeats: readonly number[];
}

/** The result of `permutationImportance`. */
export interface PermutationImportance {
  readonly kind: "permutationImportance";
  readonly metric: string;
  /** The metric with nothing shuffled. */
  readonly baseline: number;
  /** The most important first. */
  readonly columns: readonly ShuffledColumn[];
  readonly rowCount: number;
  /** Whether the model learned from any of the rows, in which case columns it overfitted look important. */
  readonly isTrainingError: boolean;
  readonly notes: readonly string[];
}

const OWNER = "permutationImportance";

function optionSchemas(): OptionSchemas<ImportanceOptions> {
  return {
    metric: metricOption(),
    repeats: wholeNumber(1, 10_000),
    columns: v.array(v.union([v.string(), v.array(v.string())], "a column name"), "an array of column names"),
    maxRows: wholeNumber(2),
    weights: weightsOption(),
    seed: seedSchema(),
  };
}

/** How much a model relies on each original column, judged by shuffling that column in held-out rows. */
export function permutationImportance(
  model: Model,
  data: TableLike,
  options?: ImportanceOptions,
): PermutationImportance {
  const checked = checkOptions(OWNER, optionSchemas(), options);
  const { repeats = 10, maxRows = 10_000, seed = 1 } = checked;
  const table = asTable(data);
  const allInputs = inputsOf(OWNER, model, table);
  const metric = resolveMetric(checked.metric ?? (model.task === "regression" ? "rmse" : "brier"), model.task);
  const allTruth = truthOf(model, table, checked.weights);
  const usable = rowsToScore(scoredOf(model, allTruth, predictInputs(model, allInputs)), allTruth);
  const rows = atMost(usable.rows, maxRows, seed);
  const [inputs, truth] = [takeInputs(allInputs, rows), takeTruth(allTruth, rows)];
  const score = (varied: Inputs): number => {
    const scored = scoredOf(model, truth, predictInputs(model, varied));
    const kept = scorableRows(scored);
    return metric.score(kept.length === rows.length ? scored : takeScored(scored, kept));
  };
  const baseline = score(inputs);
  if (rows.length < 2 || Number.isNaN(baseline)) {
    const problem = `The ${counted(rows.length, "usable row")} cannot show a change in ${quote(metric.name)}.`;
    throw new FoldwiseError("too-little-data", `${problem} Use more rows, or another metric.`);
  }
  const columns = (checked.columns ?? model.inputs.map(({ name }) => name)).map((named) => {
    const positions = [named].flat().map((name) => inputPosition(model, name));
    const losses = Array.from({ length: repeats }, (_, repeat) => {
      const shuffled = score(shuffle(inputs, positions, hashSeed(seed, repeat)));
      return metric.direction === "minimize" ? shuffled - baseline : baseline - shuffled;
    });
    const column = positions.map((position) => model.inputs[position].name).join(" + ");
    return { column, importance: mean(losses), sd: Math.sqrt(variance(losses)), repeats: losses };
  });
  const trainingRows = countTrainingRows(model.record.trainedOn, table);
  const result: PermutationImportance = {
    kind: OWNER,
    metric: metric.name,
    baseline,
    columns: columns.sort((first, second) => second.importance - first.importance),
    rowCount: rows.length,
    isTrainingError: trainingRows > 0,
    notes: [...trainingNotes(trainingRows, table.rowCount), ...usable.notes],
  };
  return printable(result, printImportance);
}

function shuffle({ columns, rowCount }: Inputs, positions: readonly number[], seed: number): Inputs {
  const order = drawDistinct(fastRandom(seed), rowCount);
  const varied = [...columns];
  for (const position of positions) varied[position] = takeColumn(columns[position], order);
  return { columns: varied, rowCount };
}

function printImportance({
  metric,
  baseline,
  columns,
  rowCount,
  isTrainingError,
  notes,
}: PermutationImportance): string {
  const rows = counted(rowCount, isTrainingError ? "training row" : "held-out row");
  const heading = `Permutation importance on ${rows}: how much worse ${metric} gets than ${formatNumber(baseline)}`;
  const lines = columns.map(({ column, importance, sd }) => [column, formatNumber(importance), formatNumber(sd, 2)]);
  return withNotes([heading, alignColumns([["column", "importance", "sd"], ...lines])], notes);
}
