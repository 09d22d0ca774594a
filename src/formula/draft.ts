import { counted, formatNumber, quote } from "../common/index.ts";
import { cellAt, type Table } from "../table/index.ts";
import { type NumericCoding, numericColumns, operandColumn } from "./encoding.ts";
import { type Expression, evaluateExpression, learnExpression, plainColumn } from "./expression.ts";
import { checkCells } from "./fill.ts";
import { type Coded, codeColumn } from "./levels.ts";
import { finiteValues, hasGaps, withoutInfinities } from "./numbers.ts";
import { hasMoreDistinct, learnRecurrence } from "./polynomial.ts";
import { naturalSpline, quantileKnots, type Spline, type SplineRequest } from "./spline.ts";
import { errorAt } from "./syntax.ts";
import type { Variable } from "./variable.ts";

/** A variable with its centres and bases learned and its values computed. Its levels wait for the rows to be settled. */
export type Draft = { readonly variable: Variable; readonly operands: readonly Expression[] } & (
  | { readonly coded: Coded }
  | { readonly coding: NumericCoding; readonly columns: readonly Float64Array[] }
);

export interface Drafting {
  readonly table: Table;
  /** Centres and bases learn from these. As in R, a row counts even if it lacks another value. */
  readonly learningRows: Int32Array;
  /** Those that have a response, in which an infinite value is an error. */
  readonly rows: Int32Array;
  readonly notes: string[];
}

/** What a row holds in the columns behind a computed value, for a message. */
export function describeSources(
  { name, sources }: Pick<Variable, "name" | "sources">,
  table: Table,
  row: number,
): string {
  if (sources[0] === name) return "";
  const cells = sources.slice(0, 3).map((source) => {
    const cell = cellAt(table.stored(source), row);
    return `${quote(source)} is ${typeof cell === "number" ? formatNumber(cell, 7) : quote(cell)}`;
  });
  return `, where ${cells.join(" and ")}`;
}

function refuseInfinite(variable: Variable, values: Float64Array, { table, rows }: Drafting): void {
  for (let index = 0; index < rows.length; index++) {
    if (Math.abs(values[rows[index]]) !== Infinity) continue;
    const place = `in row ${rows[index] + 1}${describeSources(variable, table, rows[index])}`;
    const remedy = /^log\(/.test(variable.name) ? "log1p() allows zeros" : "Correct the value or make it missing";
    throw errorAt(variable.span, `${quote(variable.name)} is infinite ${place}. ${remedy}.`, "bad-data");
  }
}

function noteUndefined(variable: Variable, values: Float64Array, { table, rows, notes }: Drafting): void {
  const columns = variable.sources.map((source) => table.stored(source));
  const found = rows.filter(
    (row) => Number.isNaN(values[row]) && columns.every((column) => cellAt(column, row) !== null),
  );
  if (found.length === 0) return;
  const example = `as in row ${found[0] + 1}${describeSources(variable, table, found[0])}`;
  notes.push(
    `${quote(variable.name)} is undefined in ${counted(found.length, "row")}, ${example}. It counts as missing.`,
  );
}

function checked(variable: Variable, values: Float64Array, drafting: Drafting): Float64Array {
  if (!hasGaps(values)) return values;
  refuseInfinite(variable, values, drafting);
  return withoutInfinities(values);
}

function learnSpline(variable: Variable, request: SplineRequest, sorted: Float64Array): Spline {
  const [lower, upper] = request.boundary ?? [sorted[0], sorted[sorted.length - 1]];
  if (!(lower < upper)) throw errorAt(variable.span, "A spline needs at least two distinct values.", "too-little-data");
  const inner = typeof request.knots === "number" ? quantileKnots(sorted, request.knots, lower, upper) : request.knots;
  if (!inner.every((knot) => knot > lower && knot < upper)) {
    const range = `${formatNumber(lower, 7)} and ${formatNumber(upper, 7)}`;
    throw errorAt(variable.span, `The knots must lie between ${range}. Move them, or give Boundary.knots.`, "bad-data");
  }
  return naturalSpline(inner, lower, upper, request.hasIntercept);
}

function learnCoding(variable: Variable, operands: readonly Float64Array[], rows: Int32Array): NumericCoding {
  const { request, span } = variable;
  if (request.kind === "spline") return learnSpline(variable, request, finiteValues(operands[0], rows).sort());
  if (request.kind !== "polynomial") return { kind: "number" };
  const { degree, powers, isRaw } = request;
  const recurrences = (isRaw ? [] : operands).map((operand) => {
    const values = finiteValues(operand, rows);
    if (hasMoreDistinct(values, degree)) return learnRecurrence(values, degree);
    const need = `Degree ${degree} needs at least ${degree + 1} distinct values in the training rows`;
    throw errorAt(span, `${need}. Lower the degree.`, "too-little-data");
  });
  return { kind: "polynomial", degree, powers, recurrences };
}

function draftVariable(variable: Variable, drafting: Drafting): Draft {
  const { table, learningRows } = drafting;
  const { request } = variable;
  const operands = variable.operands.map((operand) => learnExpression(operand, table, learningRows));
  if (request.kind === "levels") {
    return { variable, operands, coded: codeColumn(operandColumn(operands[0], request.type, table)) };
  }
  const evaluated = operands.map((operand) => {
    const values = evaluateExpression(operand, table);
    if (plainColumn(operand) === undefined && hasGaps(values)) noteUndefined(variable, values, drafting);
    return checked(variable, values, drafting);
  });
  const coding = learnCoding(variable, evaluated, learningRows);
  const columns = numericColumns(coding, evaluated);
  const isBasis = coding.kind !== "number";
  return {
    variable,
    operands,
    coding,
    columns: isBasis ? columns.map((values) => checked(variable, values, drafting)) : columns,
  };
}

function computedWidth({ request, operands }: Variable): number {
  if (request.kind === "polynomial") return request.powers.length;
  if (request.kind === "spline") return 1 + (typeof request.knots === "number" ? request.knots : request.knots.length);
  return Number(plainColumn(operands[0]) === undefined);
}

export function draftVariables(variables: readonly Variable[], drafting: Drafting): Draft[] {
  const width = variables.reduce((sum, variable) => sum + computedWidth(variable), 0);
  checkCells("The formula's computed columns", drafting.table.rowCount, width);
  return variables.map((variable) => draftVariable(variable, drafting));
}

/** Those of a draft's arrays that have a missing value in some row. */
export function gapsOf(draft: Draft): (Float64Array | Int32Array)[] {
  return ("coded" in draft ? [draft.coded.codes] : draft.columns).filter(hasGaps);
}
