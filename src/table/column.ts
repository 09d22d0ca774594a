import { gather } from "../common/index.ts";

/** A class or category as the user wrote it. */
export type Label = string | number | boolean;

/** One value of a table. Missing is `null`. */
export type Cell = Label | Date | null;

/** How a column was written in its source, where that bears on reading more of the same data. */
export interface Writing {
  /** The currency, percent sign or unit beside the numbers. */
  readonly unit?: string;
  readonly decimal?: "." | ",";
  readonly dateOrder?: "dmy" | "mdy" | "ymd";
  /** The user's own spellings of a missing value. */
  readonly missing?: readonly string[];
}

/** Numbers, booleans as 0 and 1, or dates as days since 1970-01-01 UTC. Missing is NaN. */
export interface NumericColumn {
  readonly type: "number" | "boolean" | "date";
  readonly values: Float64Array;
  readonly written?: Writing;
}

/** Text, as positions in `levels`, which sort by code point. Missing is −1. Some levels may have no row. */
export interface CategoryColumn {
  readonly type: "category";
  readonly codes: Int32Array;
  readonly levels: readonly string[];
  readonly written?: Writing;
}

/** The stored form of a column: plain data that threads share. */
export type Column = NumericColumn | CategoryColumn;

/** What kind of values a column holds. */
export type ColumnType = Column["type"];

/** A column's name and type, as a model remembers them. */
export interface ColumnSchema {
  readonly name: string;
  readonly type: ColumnType;
  readonly written?: Writing;
  /** Levels that are spelled like missing values, such as Namibia's `NA`. */
  readonly kept?: readonly string[];
}

export const MILLISECONDS_PER_DAY = 86_400_000;

export function dateOfDays(days: number): Date {
  return new Date(Math.round(days * MILLISECONDS_PER_DAY));
}

/** One value of a stored column, with `null` for missing. */
export function cellAt(column: Column, row: number): Cell {
  if (column.type === "category") return column.codes[row] < 0 ? null : column.levels[column.codes[row]];
  const value = column.values[row];
  if (Number.isNaN(value)) return null;
  if (column.type === "number") return value;
  return column.type === "boolean" ? value !== 0 : dateOfDays(value);
}

/** A cell as text. Dates are ISO 8601 in UTC, with no time of day at midnight. */
export function cellText(cell: NonNullable<Cell>): string {
  return cell instanceof Date ? cell.toISOString().replace(/T00:00:00\.000Z$|\.000(?=Z$)/, "") : String(cell);
}

export function columnLength(column: Column): number {
  return column.type === "category" ? column.codes.length : column.values.length;
}

/** The given rows of a column. A category keeps all its levels. */
export function takeColumn(column: Column, rows: ArrayLike<number>): Column {
  return column.type === "category"
    ? { ...column, codes: gather(column.codes, rows) }
    : { ...column, values: gather(column.values, rows) };
}

export function hasValue(column: Column, row: number): boolean {
  return column.type === "category" ? column.codes[row] >= 0 : !Number.isNaN(column.values[row]);
}
