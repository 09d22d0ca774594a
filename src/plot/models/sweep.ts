import { allRows, didYouMean, FoldwiseError, gather, quote } from "../../common/index.ts";
import { codeColumn } from "../../formula/index.ts";
import { type Model, observedResponse } from "../../learner/index.ts";
import { matchClasses } from "../../metrics/index.ts";
import { type Column, cellAt, conform, fromColumns, type Table, takeColumn } from "../../table/index.ts";
import {
  columnVariable,
  type Grouping,
  groupingOf,
  rowsByGroup,
  sortedFinite,
  type Variable,
  variableOf,
} from "../data/variable.ts";
import { numberText } from "../drawing/text.ts";
import { dateText } from "../drawing/ticks.ts";

/** A predictor, and the places on its axis at which to ask the model. */
export interface Sweep {
  readonly variable: Variable;
  readonly places: Float64Array;
}

const MOST_LEVELS = 30;
const MOST_HELD_NAMED = 6;

/** The model's own columns of a table, under the model's names and types. */
export function inputsOf({ inputs }: Pick<Model, "inputs">, table: Table): Table {
  return fromColumns(
    inputs.map(({ name }) => name),
    conform(table, inputs),
  );
}

/** One of the model's predictors. Numbers that it takes as categories, as in `factor(x)`, have nothing between them. */
export function predictorOf(model: Model, inputs: Table, name: string): Variable {
  if (!inputs.names.includes(name)) {
    throw new FoldwiseError(
      "unknown-column",
      `The model has no predictor ${quote(name)}.${didYouMean(name, inputs.names)}`,
    );
  }
  const isFactor = model.record.pipeline.layout.features.some(
    ({ kind, sources }) => kind === "categorical" && sources.join() === name,
  );
  return isFactor && codeColumn(inputs.stored(name)).levels.length <= MOST_LEVELS
    ? groupingOf(inputs, name, MOST_LEVELS)
    : variableOf(inputs, name);
}

/** The actual values on the scale of the predictions. Classes are in the model's order, with any others after them. */
export function responseOf(model: Model, table: Table): Variable {
  const { name, column } = observedResponse(model.record.spec.formula, table);
  if (model.task === "regression") return columnVariable(name, column);
  const { codes, levels: found } = codeColumn(column);
  const { classes, positions: places } = matchClasses(model.classes, found);
  return { name, levels: classes.map(String), values: new Float64Array(codes).map((code) => places[code] ?? NaN) };
}

/** Of `rows`, one that has the median number or the commonest category. */
function typicalRow(column: Column, rows: Int32Array): number {
  if (column.type !== "category") {
    const sorted = sortedFinite(gather(column.values, rows));
    return rows.find((row) => column.values[row] === sorted[sorted.length >> 1]) ?? rows[0];
  }
  const counts = new Int32Array(column.levels.length);
  for (const row of rows) counts[column.codes[row]]++;
  const commonest = counts.reduce((best, count, code) => (count > counts[best] ? code : best), 0);
  return rows.find((row) => column.codes[row] === commonest) ?? rows[0];
}

function sweptColumn(column: Column, { variable, places }: Sweep): Column {
  if (!variable.levels) return { ...column, values: places } as Column;
  const examples = rowsByGroup(variable as Grouping, variable).map((rows) => typicalRow(column, rows));
  return takeColumn(
    column,
    places.map((place) => examples[Math.round(place)]),
  );
}

/** Rows that follow the sweeps, with every other predictor at its typical value, and a sentence that says so. */
export function sweptRows(inputs: Table, sweeps: readonly Sweep[]): { rows: Table; note: string | false } {
  const held: string[] = [];
  const everyRow = allRows(inputs.rowCount);
  const columns = inputs.columns.map((column, position) => {
    const name = inputs.names[position];
    const sweep = sweeps.find(({ variable }) => variable.name === name);
    if (sweep) return sweptColumn(column, sweep);
    const row = typicalRow(column, everyRow);
    const cell = cellAt(column, row);
    held.push(
      `${name} = ${column.type === "date" && cell ? dateText(column.values[row]) : typeof cell === "number" ? numberText(cell, 4) : cell}`,
    );
    return takeColumn(column, new Int32Array(sweeps[0].places.length).fill(row));
  });
  const values = held.length > MOST_HELD_NAMED ? "their medians or commonest levels" : held.join(", ");
  return {
    rows: fromColumns(inputs.names, columns),
    note: held.length > 0 && `Other predictors are held at ${values}.`,
  };
}
