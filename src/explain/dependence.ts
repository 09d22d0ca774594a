import * as v from "valibot";
import {
  alignColumns,
  allRows,
  checkOptions,
  checkValue,
  counted,
  FoldwiseError,
  flag,
  formatCount,
  formatNumber,
  type OptionSchemas,
  printable,
  quote,
  wholeNumber,
} from "../common/index.ts";
import type { Model } from "../learner/index.ts";
import { mean, seedSchema } from "../math/index.ts";
import { labelOption } from "../metrics/index.ts";
import {
  type Cell,
  type Column,
  cellText,
  columnLength,
  conform,
  fromColumns,
  type Label,
  type Row,
  type Table,
  type TableLike,
  takeColumn,
} from "../table/index.ts";
import { gridOf } from "./grid.ts";
import { atMost, explainedClass, type Inputs, inputPosition, inputsOf, predictInputs, takeInputs } from "./inputs.ts";

/** The options of `partialDependence`. */
export interface DependenceOptions {
  /** The most values to try for each column. Default 20. */
  readonly points?: number;
  /** The values to try instead, by column name. */
  readonly values?: Readonly<Record<string, readonly Cell[]>>;
  /** Also keep each row's own curve. */
  readonly individual?: boolean;
  /** Whose probability to follow. Default: the positive class, or without one, every class. */
  readonly class?: Label;
  /** A larger table is sampled. Default 1,000. */
  readonly maxRows?: number;
  readonly seed?: number;
}

/** The prediction, or one class's probability, at each point of the grid. */
export interface DependenceCurve {
  readonly class?: Label;
  readonly mean: readonly number[];
  /** One curve for each of the result's `rows`. */
  readonly individual?: readonly (readonly number[])[];
}

/** The result of `partialDependence`. */
export interface PartialDependence {
  readonly kind: "partialDependence";
  readonly columns: readonly string[];
  /** The values that the columns were set to. With two columns, the second changes fastest. */
  readonly grid: readonly Row[];
  readonly curves: readonly DependenceCurve[];
  /** The rows of the table that were averaged over. */
  readonly rows: readonly number[];
}

const OWNER = "partialDependence";
const MOST_PREDICTIONS = 50_000_000;

function optionSchemas(): OptionSchemas<DependenceOptions> {
  const isLists = (value: unknown): boolean =>
    typeof value === "object" && value !== null && Object.values(value).every(Array.isArray);
  return {
    points: wholeNumber(2, 1000),
    values: v.custom<Record<string, Cell[]>>(isLists, "an array of values for each column, such as { age: [30, 40] }"),
    individual: flag(),
    class: labelOption(),
    maxRows: wholeNumber(1),
    seed: seedSchema(),
  };
}

/** The mean prediction as one original column, or two, are set to each of some values in every row. */
export function partialDependence(
  model: Model,
  data: TableLike,
  columns: string | readonly string[],
  options?: DependenceOptions,
): PartialDependence {
  const checked = checkOptions(OWNER, optionSchemas(), options);
  const inputs = inputsOf(OWNER, model, data);
  const positions = variedPositions(model, columns);
  const chosen = explainedClass(model, checked.class);
  const width = Math.max(1, model.classes.length);
  const sampled = atMost(allRows(inputs.rowCount), checked.maxRows ?? 1000, checked.seed ?? 1);
  const grid = crossGrids(model, positions, axesOf(model, inputs, positions, checked), sampled.length * width);
  const sample = takeInputs(inputs, sampled);
  const outputs = Array.from(allRows(grid.rowCount), (point) => predictAt(model, sample, positions, grid, point));
  const kept = Array.from(sampled.keys()).filter((row) =>
    outputs.every((values) => !Number.isNaN(values[row * width])),
  );
  if (kept.length === 0) {
    const advice = "Check for missing values, and for grid values that the formula cannot take.";
    throw new FoldwiseError("too-little-data", `No row can be predicted at every point of the grid. ${advice}`);
  }
  const curves = (chosen >= 0 ? [chosen] : Array.from(allRows(width))).map(
    (output): DependenceCurve => ({
      ...(model.task === "classification" && { class: model.classes[output] }),
      mean: outputs.map((values) => mean(kept.map((row) => values[row * width + output]))),
      ...(checked.individual && {
        individual: kept.map((row) => outputs.map((values) => values[row * width + output])),
      }),
    }),
  );
  const rows = kept.map((row) => sampled[row]);
  return printable({ kind: OWNER, columns: grid.names, grid: grid.toObjects(), curves, rows }, printDependence);
}

function variedPositions(model: Model, columns: unknown): number[] {
  const expected = "a column name, or an array of two";
  const schema = v.pipe(v.array(v.string(expected)), v.minLength(1, expected), v.maxLength(2, expected));
  const names = checkValue(`The third argument of ${OWNER}`, schema, [columns].flat());
  return [...new Set(names.map((name) => inputPosition(model, name)))];
}

function axesOf(model: Model, inputs: Inputs, positions: readonly number[], options: DependenceOptions): Column[] {
  const axes = positions.map((position) => gridOf(inputs.columns[position], options.points ?? 20));
  for (const [name, cells] of Object.entries(options.values ?? {})) {
    const position = inputPosition(model, name);
    if (!positions.includes(position)) {
      throw new FoldwiseError("bad-option", `"values" names ${quote(name)}, which is not a column that is varied.`);
    }
    const rows = cells.map((cell) => ({ [name]: cell }));
    [axes[positions.indexOf(position)]] = conform(rows, [model.inputs[position]]);
  }
  return axes;
}

/** Every combination of the axes' values. */
function crossGrids(model: Model, positions: readonly number[], axes: readonly Column[], cellsPerPoint: number): Table {
  const names = positions.map((position) => model.inputs[position].name);
  const [first, second = 1] = axes.map(columnLength);
  if (first * second === 0) {
    throw new FoldwiseError("too-little-data", `${quote(names[first === 0 ? 0 : 1])} has no value to try.`);
  }
  if (first * second * cellsPerPoint > MOST_PREDICTIONS) {
    const problem = `This grid needs more than ${formatCount(MOST_PREDICTIONS)} predictions.`;
    throw new FoldwiseError("limit-exceeded", `${problem} Lower "points" or "maxRows".`);
  }
  const points = allRows(first * second);
  const picks = [points.map((point) => Math.floor(point / second)), points.map((point) => point % second)];
  return fromColumns(
    names,
    axes.map((axis, index) => takeColumn(axis, picks[index])),
  );
}

function predictAt(
  model: Model,
  inputs: Inputs,
  positions: readonly number[],
  grid: Table,
  point: number,
): Float64Array {
  const everywhere = new Int32Array(inputs.rowCount).fill(point);
  const columns = [...inputs.columns];
  for (const [axis, position] of positions.entries()) columns[position] = takeColumn(grid.columns[axis], everywhere);
  return predictInputs(model, { ...inputs, columns }).values;
}

function printDependence({ columns, grid, curves, rows }: PartialDependence): string {
  const heading = curves.map((curve) => (curve.class === undefined ? "prediction" : `P(${curve.class})`));
  const lines = grid.map((point, index) => [
    ...columns.map((name) => cellText(point[name] ?? "NA")),
    ...curves.map((curve) => formatNumber(curve.mean[index])),
  ]);
  const title = `Partial dependence on ${columns.join(" and ")}, averaged over ${counted(rows.length, "row")}`;
  return `${title}\n\n${alignColumns([[...columns, ...heading], ...lines], "r")}`;
}
