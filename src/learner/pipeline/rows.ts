import { allRows, counted, FoldwiseError, formatNumber, quote } from "../../common/index.ts";
import { type Frame, hasGaps, rowsWithValues } from "../../formula/index.ts";
import type { Table } from "../../table/index.ts";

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
export function rowsWithResponse(response: Float64Array | Int32Array, rows: Int32Array): Int32Array {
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
  if (!weights?.includes(0)) return rows;
  const kept = rows.filter((row) => weights[row] !== 0);
  return kept.length < rows.length ? kept : rows;
}
