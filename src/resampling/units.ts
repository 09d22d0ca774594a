import { FoldwiseError, formatCount, quote } from "../common/index.ts";
import { quantile } from "../math/index.ts";
import type { Column, Table } from "../table/index.ts";

/** A sorting of rows into numbered sets: groups, times, strata or folds. */
export interface Sets {
  /** For each position in the list of rows, its set. */
  readonly of: Int32Array;
  readonly count: number;
}

/** The members of set `s` are `positions[starts[s]]` up to `positions[starts[s + 1]]`, in their first order. */
export interface Members {
  readonly positions: Int32Array;
  readonly starts: Int32Array;
}

/** A numeric column with more distinct values than this is stratified by its quartiles. */
const MOST_NUMERIC_STRATA = 10;

export function membersOf({ of, count }: Sets): Members {
  const starts = new Int32Array(count + 1);
  for (let position = 0; position < of.length; position++) starts[of[position] + 1]++;
  for (let set = 0; set < count; set++) starts[set + 1] += starts[set];
  const next = starts.slice();
  const positions = new Int32Array(of.length);
  for (let position = 0; position < of.length; position++) positions[next[of[position]]++] = position;
  return { positions, starts };
}

/** One set for each distinct value, in rising order, with NaN last. */
export function distinctSets(values: Float64Array): Sets {
  const distinct = Float64Array.from(new Set(values)).sort();
  const numbers = new Map<number, number>();
  for (let set = 0; set < distinct.length; set++) numbers.set(distinct[set], set);
  const of = new Int32Array(values.length);
  for (let position = 0; position < of.length; position++) of[position] = numbers.get(values[position]) as number;
  return { of, count: distinct.length };
}

/** A column at the given rows as numbers that sort as it does, with NaN for missing. */
export function sortKeys(column: Column, rows: Int32Array): Float64Array {
  const keys = new Float64Array(rows.length);
  const values = column.type === "category" ? column.codes : column.values;
  for (let position = 0; position < rows.length; position++) keys[position] = values[rows[position]];
  return column.type === "category" ? keys.map((code) => (code < 0 ? Number.NaN : code)) : keys;
}

/** The sets that a column defines. Every row must have a value, or it would belong to none. */
export function setsByColumn(table: Table, rows: Int32Array, name: string, role: "group" | "time" | "fold"): Sets {
  const column = table.stored(name);
  if (role === "time" && column.type === "category") {
    const advice = "Give the times as numbers or as dates such as 2024-01-31.";
    throw new FoldwiseError("bad-data", `The time column ${quote(name)} holds text, which has no order. ${advice}`);
  }
  const keys = sortKeys(column, rows);
  const gap = keys.findIndex(Number.isNaN);
  if (gap >= 0) {
    const place = `The ${role} column ${quote(name)} is empty in row ${formatCount(rows[gap] + 1)}.`;
    throw new FoldwiseError("bad-data", `${place} Fill it in, or leave such rows out.`);
  }
  return distinctSets(keys);
}

/** One set for each distinct row, in the table's order. The copies of a row in a bootstrap sample share a set. */
export function setsByRow(rows: Int32Array, tableRowCount: number): Sets {
  const numbers = new Int32Array(tableRowCount);
  for (let position = 0; position < rows.length; position++) numbers[rows[position]] = 1;
  let count = 0;
  for (let row = 0; row < tableRowCount; row++) if (numbers[row] === 1) numbers[row] = count++;
  return { of: rows.map((row) => numbers[row]), count };
}

/** The sets of rows that must never be parted. */
export function unitsOf(table: Table, rows: Int32Array, by: { readonly group?: string; readonly time?: string }): Sets {
  if (by.time !== undefined) return setsByColumn(table, rows, by.time, "time");
  return by.group === undefined ? setsByRow(rows, table.rowCount) : setsByColumn(table, rows, by.group, "group");
}

function quartileStrata(keys: Float64Array): Sets {
  const sorted = keys.filter((key) => !Number.isNaN(key)).sort();
  const limits = [0.25, 0.5, 0.75, 1].map((share) => quantile(sorted, share));
  return distinctSets(keys.map((key) => limits.findIndex((most) => key <= most)));
}

export function strataByColumn(column: Column, rows: Int32Array): Sets {
  const keys = sortKeys(column, rows);
  const seen = new Set<number>();
  const isMeasured = column.type !== "category" && keys.some((key) => seen.add(key).size > MOST_NUMERIC_STRATA);
  return isMeasured ? quartileStrata(keys) : distinctSets(keys);
}

/** Each unit's stratum, taken from its first row. */
export function strataOfUnits(strata: Sets | undefined, { positions, starts }: Members): Sets {
  const of = new Int32Array(starts.length - 1);
  if (strata) for (let unit = 0; unit < of.length; unit++) of[unit] = strata.of[positions[starts[unit]]];
  return { of, count: strata?.count ?? 1 };
}

/** The rows of the given units, one unit after another. */
export function rowsOfUnits(units: Int32Array, { positions, starts }: Members, rows: Int32Array): Int32Array {
  let size = 0;
  for (const unit of units) size += starts[unit + 1] - starts[unit];
  const picked = new Int32Array(size);
  let next = 0;
  for (const unit of units) {
    for (let member = starts[unit]; member < starts[unit + 1]; member++) picked[next++] = rows[positions[member]];
  }
  return picked;
}
