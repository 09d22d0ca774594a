import { allocate, allRows, counted, FoldwiseError, formatNumber, quote } from "../../common/index.ts";
import { type Frame, hasGaps, MISSING } from "../../formula/index.ts";
import type { Table } from "../../table/index.ts";

type Values = Float64Array | Int32Array;

function markNumbers(values: Float64Array, rows: Int32Array, marks: Uint8Array | undefined): Uint8Array | undefined {
  for (let index = 0; index < rows.length; index++) {
    if (!Number.isNaN(values[rows[index]])) continue;
    marks ??= new Uint8Array(rows.length);
    marks[index] = 1;
  }
  return marks;
}

function markCodes(codes: Int32Array, rows: Int32Array, marks: Uint8Array | undefined): Uint8Array | undefined {
  for (let index = 0; index < rows.length; index++) {
    if (codes[rows[index]] !== MISSING) continue;
    marks ??= new Uint8Array(rows.length);
    marks[index] = 1;
  }
  return marks;
}

function unmarked(rows: Int32Array, marks: Uint8Array): Int32Array {
  const kept = allocate<Int32Array>(Int32Array, rows.length);
  let count = 0;
  for (let index = 0; index < rows.length; index++) if (marks[index] === 0) kept[count++] = rows[index];
  return kept.subarray(0, count);
}

/** Those of `rows` that are missing in none of the columns: the same array when that is all of them. */
export function rowsWithValues(columns: readonly Values[], rows: Int32Array): Int32Array {
  let marks: Uint8Array | undefined;
  for (const values of columns) {
    marks = values instanceof Int32Array ? markCodes(values, rows, marks) : markNumbers(values, rows, marks);
  }
  return marks ? unmarked(rows, marks) : rows;
}

/** Those of `rows`, or of all, that have no missing feature or offset. An unseen level is not missing. */
export function completeRows(frame: Frame, rows: Int32Array = allRows(frame.rowCount)): Int32Array {
  return rowsWithValues(frame.offset ? [...frame.values, frame.offset] : frame.values, rows);
}

export function leftOutNote(before: Int32Array, after: Int32Array, cause: string): string[] {
  return after.length < before.length
    ? [`Left out ${counted(before.length - after.length, "row")} with ${cause}.`]
    : [];
}

/** Those of `rows` that have a response. */
export function rowsWithResponse(response: Values, rows: Int32Array): Int32Array {
  return hasGaps(response) ? rowsWithValues([response], rows) : rows;
}

/** The weights column, once it is known to hold a usable weight for each of `rows`. */
export function checkedWeights(table: Table, name: string, rows: Int32Array): Float64Array {
  const column = table.stored(name);
  if (column.type === "category" || column.type === "date") {
    const found = column.type === "date" ? "dates" : "text";
    throw new FoldwiseError("bad-data", `Weights must be numbers, but the column ${quote(name)} holds ${found}.`);
  }
  for (let index = 0; index < rows.length; index++) {
    const weight = column.values[rows[index]];
    if (weight >= 0 && weight < Infinity) continue;
    const found = Number.isNaN(weight) ? "missing" : formatNumber(weight);
    const place = `Row ${rows[index] + 1}, column ${quote(name)}`;
    throw new FoldwiseError(
      "bad-data",
      `${place}: the weight is ${found}. Give a number of at least 0; 0 leaves a row out.`,
    );
  }
  return column.values;
}

/** Those of `rows` whose weight is not zero. */
export function rowsWithWeight(weights: Float64Array | undefined, rows: Int32Array): Int32Array {
  if (!weights) return rows;
  const marks = new Uint8Array(rows.length);
  for (let index = 0; index < rows.length; index++) marks[index] = Number(weights[rows[index]] === 0);
  return marks.includes(1) ? unmarked(rows, marks) : rows;
}
