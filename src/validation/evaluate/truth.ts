import * as v from "valibot";
import { allRows, counted, FoldwiseError, gather, quote } from "../../common/index.ts";
import { codeColumn, levelTotals, presentLevels } from "../../formula/index.ts";
import { type Model, type Output, observedResponse, type Target } from "../../learner/index.ts";
import { listClasses, matchClasses, type Scored, scorableRows } from "../../metrics/index.ts";
import { type Column, conform, type NumericColumn, type Table } from "../../table/index.ts";
import { forecastOf } from "../engine/forecast.ts";

/** What a model's predictions for a table are scored against. */
export interface Truth {
  /** The model's, with the classes that only the table has added at the end. */
  readonly target: Target;
  /** For each row: its response or the position of its class, and NaN for none. */
  readonly actual: Float64Array;
  readonly weights?: Float64Array;
  readonly weightsColumn?: string;
}

/** Far more new classes than this mean that the column holds something else. */
const MOST_NEW_CLASSES = 100;

export function weightsOption(): v.GenericSchema<unknown, string | false> {
  return v.union([v.string(), v.literal(false)], "a column name, or false");
}

/** `weights` left out stands for the column that the model was fitted with, if the table has it. */
export function truthOf({ record }: Model, table: Table, weights: string | false | undefined): Truth {
  const { name, column } = observedResponse(record.spec.formula, table);
  const target = { ...record.pipeline.target, name };
  const inherited = table.names.find((known) => known === record.spec.options.weights);
  const weightsColumn = weights === false ? undefined : (weights ?? inherited);
  return {
    ...(target.task === "regression" ? { target, actual: numbersOf(name, column) } : classesOf(target, column)),
    weights: weightsColumn === undefined ? undefined : weightsOf(table, weightsColumn),
    weightsColumn,
  };
}

export function takeTruth(truth: Truth, rows: Int32Array): Truth {
  return { ...truth, actual: gather(truth.actual, rows), weights: truth.weights && gather(truth.weights, rows) };
}

/** A model's output for all rows of the table, beside the truth. Rows that cannot be scored are still there. */
export function scoredOf({ record }: Model, { target, actual, weights }: Truth, output: Output): Scored {
  const { task, classes, positive } = target;
  return { task, actual, ...forecastOf(output, record.pipeline.target, target), classes, positive, weights };
}

/** The rows that can be scored, of which there must be one, and what became of the others. */
export function rowsToScore(
  all: Scored,
  { target, weightsColumn }: Truth,
): { rows: Int32Array; unpredicted: number; notes: string[] } {
  const rows = scorableRows(all);
  let [unanswered, unpredicted] = [0, 0];
  for (let row = 0; row < all.actual.length; row++) {
    if (Number.isNaN(all.actual[row])) unanswered++;
    else if (Number.isNaN(all.predicted[row])) unpredicted++;
  }
  const weightless = all.actual.length - rows.length - unanswered - unpredicted;
  const notes = [
    unanswered > 0 && `Left out ${counted(unanswered, "row")} with no ${quote(target.name)}.`,
    unpredicted > 0 && `${counted(unpredicted, "row")} could not be predicted, for lack of a predictor's value.`,
    weightless > 0 && `Left out ${counted(weightless, "row")} with no weight.`,
    weightsColumn !== undefined && `Rows count by the weights in ${quote(weightsColumn)}.`,
  ].filter((note) => note !== false);
  if (rows.length > 0) return { rows, unpredicted, notes };
  throw new FoldwiseError("too-little-data", ["There is no row to score.", ...notes].join(" "));
}

function numbersOf(name: string, column: Column): Float64Array {
  if (column.type === "category") {
    const problem = `The model predicts ${quote(name)} as a number, but here it holds text`;
    throw new FoldwiseError("bad-data", `${problem} such as ${quote(column.levels[0])}.`);
  }
  const infinite = column.values.findIndex((value) => Math.abs(value) === Infinity);
  if (infinite < 0) return column.values;
  throw new FoldwiseError(
    "bad-data",
    `${quote(name)} is infinite in row ${infinite + 1}. Correct or leave out that row.`,
  );
}

function classesOf(target: Target, column: Column): Pick<Truth, "target" | "actual"> {
  const { codes, levels } = codeColumn(column);
  const { levels: labels, mapping } = presentLevels(levels, levelTotals(codes, levels.length, allRows(codes.length)));
  const { classes, positions } = matchClasses(target.classes, labels);
  const isForeign = labels.length > 0 && positions.every((position) => position >= target.classes.length);
  if (isForeign || classes.length > 2 * target.classes.length + MOST_NEW_CLASSES) {
    const found = listClasses(classes.slice(target.classes.length));
    const problem = `The model's classes are ${listClasses(target.classes)}, but here ${quote(target.name)} has ${found}.`;
    throw new FoldwiseError("bad-data", `${problem} Spell the classes as in the training rows.`);
  }
  const actual = new Float64Array(codes).map((code) => (code < 0 ? NaN : positions[mapping[code]]));
  return { target: { ...target, classes }, actual };
}

function weightsOf(table: Table, name: string): Float64Array {
  const [{ values }] = conform(table, [{ name, type: "number" }]) as NumericColumn[];
  const bad = values.findIndex((weight) => weight < 0 || weight === Infinity);
  if (bad < 0) return values;
  const problem = `The weight ${quote(name)} is ${values[bad]} in row ${bad + 1}.`;
  throw new FoldwiseError("bad-data", `${problem} Weights must be finite and at least 0.`);
}
