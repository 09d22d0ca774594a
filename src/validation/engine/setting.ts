import { allocate, FoldwiseError, gather, quote } from "../../common/index.ts";
import { type LearnerSpec, observedResponse, type Prepared, prepareFit, type Target } from "../../learner/index.ts";
import type { Structure } from "../../resampling/index.ts";
import { type Column, cellAt, cellText, hasValue, type Label, type Table } from "../../table/index.ts";
import { failureOf } from "./forecast.ts";

/** The rows that a learner may use, and what enclosing plans know about them. */
export interface Scope {
  readonly table: Table;
  readonly rows: Int32Array;
  readonly structure: Structure;
  readonly seed: number;
}

/** What several candidates have in common: their rows, and the truth that all are scored against. */
export interface Setting extends Scope {
  readonly target: Target;
  readonly response: Column;
  /** For each row of the table: its response, or the position of its class. */
  readonly actual: Float64Array;
  readonly weights?: Float64Array;
  /** A candidate's preparation of all of `rows`. */
  readonly prepare: (spec: LearnerSpec) => Prepared;
}

/** Equal for candidates that see the same encoded rows. */
export function preparationKey({ family, formula, options }: LearnerSpec): string {
  const { steps, weights, task, positive, reference } = options;
  return JSON.stringify([family, options.family, formula, steps, weights, task, positive, reference]);
}

export function hasSteps(spec: LearnerSpec): boolean {
  return (spec.options.steps?.length ?? 0) > 0;
}

/** Prepares the rows of a scope, once for all candidates that can share the result. */
export function preparer({ table, rows, structure, seed }: Scope): Setting["prepare"] {
  const known = new Map<string, Prepared>();
  return (spec) => {
    const key = preparationKey(spec);
    const prepared = known.get(key) ?? prepareFit(spec, table, rows, { seed, reserved: structure.reserved });
    known.set(key, prepared);
    return prepared;
  };
}

/** Finds the rows that every candidate can use, and checks that all predict the same thing. */
export function settingOf(specs: readonly LearnerSpec[], scope: Scope, prepare = preparer(scope)): Setting {
  const { table } = scope;
  const distinct = [...new Map(specs.map((spec) => [preparationKey(spec), spec])).values()];
  const { name, column } = sharedResponse(distinct, table);
  const weights = sharedWeights(distinct, table);
  let rows = keep(scope.rows, (row) => hasValue(column, row) && (weights === undefined || weights[row] > 0));
  // Which rows a step can use may depend on the responses, so only learners without steps have a say here.
  for (const spec of distinct.filter((each) => !hasSteps(each))) {
    const prepared = tryToPrepare(spec, prepare);
    if (prepared) rows = intersect(rows, prepared.training.rows, table.rowCount);
  }
  const speakers = [...distinct.filter(({ options }) => options.positive !== undefined), ...distinct];
  const speaker = speakers.find((spec) => tryToPrepare(spec, prepare)) ?? specs[0];
  const { target, actual } = truthOf({ ...prepare(speaker).pipeline.target, name }, column, rows, table.rowCount);
  const prepareShared = rows.length === scope.rows.length ? prepare : preparer({ ...scope, rows });
  return { ...scope, rows, target, response: column, actual, weights, prepare: prepareShared };
}

/** A candidate that fails here fails in the folds too, where that is recorded. */
export function tryToPrepare(spec: LearnerSpec, prepare: Setting["prepare"]): Prepared | undefined {
  try {
    return prepare(spec);
  } catch (error) {
    return void failureOf(error);
  }
}

function keep(rows: Int32Array, isKept: (row: number) => boolean): Int32Array {
  const positions = new Int32Array(rows.length);
  let count = 0;
  for (let position = 0; position < rows.length; position++) if (isKept(rows[position])) positions[count++] = position;
  return count === rows.length ? rows : gather(rows, positions.subarray(0, count));
}

function intersect(rows: Int32Array, others: Int32Array, rowCount: number): Int32Array {
  const isOther = new Uint8Array(rowCount);
  for (let position = 0; position < others.length; position++) isOther[others[position]] = 1;
  return keep(rows, (row) => isOther[row] === 1);
}

function sharedResponse(specs: readonly LearnerSpec[], table: Table): { name: string; column: Column } {
  const [first, ...others] = specs.map((spec) => observedResponse(spec.formula, table));
  const other = others.find(({ name }) => name !== first.name);
  if (other === undefined) return first;
  const problem = `One learner predicts ${quote(first.name)} and another ${quote(other.name)}, so their errors do not compare.`;
  throw new FoldwiseError("bad-option", `${problem} Give them the same response.`);
}

/** Held-out rows count by the weights that the learners name. A learner that names none is scored the same way. */
function sharedWeights(specs: readonly LearnerSpec[], table: Table): Float64Array | undefined {
  const names = [...new Set(specs.flatMap(({ options }) => options.weights ?? []))];
  if (names.length !== 1) return undefined;
  const column = table.stored(names[0]);
  return column.type === "category" ? undefined : column.values;
}

/** Responses as numbers, for each of `rows` at its place in the table. Classes that `target` lacks join its end. */
export function truthOf(
  target: Target,
  column: Column,
  rows: Int32Array,
  rowCount: number,
): Pick<Setting, "target" | "actual"> {
  if (target.task === "regression" && column.type !== "category") return { target, actual: column.values };
  const values = column.type === "category" ? column.codes : column.values;
  const classes = [...target.classes];
  const positions = new Map<number, number>();
  const actual = allocate<Float64Array>(Float64Array, rowCount);
  for (const row of rows) {
    let position = positions.get(values[row]);
    if (position === undefined) {
      const cell = cellAt(column, row) as Label | Date;
      const label = cell instanceof Date ? cellText(cell) : cell;
      position = classes.includes(label) ? classes.indexOf(label) : classes.push(label) - 1;
      positions.set(values[row], position);
    }
    actual[row] = position;
  }
  return { target: { ...target, classes }, actual };
}
