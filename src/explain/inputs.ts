import { allRows, didYouMean, FoldwiseError, quote } from "../common/index.ts";
import { coreOf, type Model, type Output, replay } from "../learner/index.ts";
import { drawDistinct, fastRandom } from "../math/index.ts";
import { classPosition } from "../metrics/index.ts";
import {
  asTable,
  type Column,
  conform,
  fromColumns,
  type Label,
  type Table,
  type TableLike,
  takeColumn,
} from "../table/index.ts";

/** The original columns that a model reads, in the order of `model.inputs`. Explanations vary these. */
export interface Inputs {
  readonly columns: readonly Column[];
  readonly rowCount: number;
}

export function inputsOf(owner: string, model: Model, data: TableLike): Inputs {
  coreOf(model);
  if (model.inputs.length === 0) {
    throw new FoldwiseError("unsupported", `The model reads no column, so ${owner} has nothing to explain.`);
  }
  const { rowCount } = asTable(data);
  if (rowCount === 0) throw new FoldwiseError("too-little-data", `${owner} needs at least one row.`);
  return { columns: conform(data, model.inputs), rowCount };
}

export function takeInputs({ columns }: Inputs, rows: Int32Array): Inputs {
  return { columns: columns.map((column) => takeColumn(column, rows)), rowCount: rows.length };
}

export function inputTable({ inputs }: Model, { columns }: Inputs): Table {
  return fromColumns(
    inputs.map(({ name }) => name),
    columns,
  );
}

/** The model's output on the user's scale, through its steps and encoding. */
export function predictInputs(model: Model, inputs: Inputs): Output {
  return coreOf(model).predictor(replay(model.record.pipeline, inputTable(model, inputs)), allRows(inputs.rowCount));
}

/** The position in `model.inputs` of a column that the user named. */
export function inputPosition({ inputs }: Model, name: string): number {
  const names = inputs.map((input) => input.name);
  if (names.includes(name)) return names.indexOf(name);
  const alike = names.filter((known) => known.toLowerCase() === name.toLowerCase());
  if (alike.length === 1) return names.indexOf(alike[0]);
  const hint = didYouMean(name, names) || " model.inputs lists those it does.";
  throw new FoldwiseError("unknown-column", `The model does not read a column ${quote(name)}.${hint}`);
}

/** The position of the class to explain: the one named, or else the positive one. −1 for none. */
export function explainedClass(model: Model, named: Label | undefined): number {
  if (named === undefined) return model.record.pipeline.target.positive;
  if (model.task === "classification") return classPosition(model.classes, named);
  throw new FoldwiseError("bad-option", `The model is a regression, so it has no class ${quote(named)}.`);
}

/** All of `rows`, or `most` of them at random, in their order. */
export function atMost(rows: Int32Array, most: number, seed: number): Int32Array {
  if (rows.length <= most) return rows;
  return drawDistinct(fastRandom(seed), rows.length, most)
    .sort()
    .map((position) => rows[position]);
}
