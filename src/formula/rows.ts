import { allocate } from "../common/index.ts";
import { MISSING } from "./frame.ts";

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
