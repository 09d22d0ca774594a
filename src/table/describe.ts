import { alignColumns, counted, formatCount, formatNumber, printable, withNotes } from "../common/index.ts";
import { mean, quantile } from "../math/index.ts";
import { asTable } from "./build.ts";
import { type CategoryColumn, type Column, cellText, dateOfDays, type Label, type NumericColumn } from "./column.ts";
import { shorten } from "./print.ts";
import type { TableLike } from "./table.ts";

const BIN_COUNT = 10;
const COMMONEST_COUNT = 10;
const PRINTED_LEVELS = 3;
const BARS = "▁▂▃▄▅▆▇█";

/** How a column of numbers or dates is spread. Dates are ISO text. Infinite values are only counted. */
export interface Spread<Value> {
  readonly min: Value | null;
  readonly median: Value | null;
  readonly mean: Value | null;
  readonly max: Value | null;
  readonly infinite: number;
  /** Rows in each of ten equal bins from `min` to `max`. */
  readonly histogram: readonly number[];
}

export interface LevelCounts {
  /** Up to ten levels, the commonest first. */
  readonly commonest: readonly { readonly level: Label; readonly count: number }[];
}

/** A column's name, type and gaps, with a summary that suits its type. */
export type ColumnDescription = { readonly name: string; readonly missing: number; readonly distinct: number } & (
  | ({ readonly type: "number" } & Spread<number>)
  | ({ readonly type: "date" } & Spread<string>)
  | ({ readonly type: "category" | "boolean" } & LevelCounts)
);

/** How each column of a table was read. */
export interface TableDescription {
  readonly rowCount: number;
  readonly columns: readonly ColumnDescription[];
  readonly notes: readonly string[];
}

function histogramOf(sorted: Float64Array): number[] {
  const counts = new Array<number>(BIN_COUNT).fill(0);
  // Halves cannot overflow when subtracted.
  const halfRange = sorted[sorted.length - 1] / 2 - sorted[0] / 2 || 1;
  for (const value of sorted)
    counts[Math.min(BIN_COUNT - 1, Math.floor(((value / 2 - sorted[0] / 2) / halfRange) * BIN_COUNT))]++;
  return counts;
}

function describeValues<Value>(
  { values }: NumericColumn,
  show: (value: number) => Value,
): Spread<Value> & { missing: number; distinct: number } {
  const all = values.slice().sort();
  const present = all.subarray(0, all.findLastIndex((value) => !Number.isNaN(value)) + 1);
  const finite = present.subarray(present.findIndex(Number.isFinite), present.findLastIndex(Number.isFinite) + 1);
  const shown = (find: () => number): Value | null => (finite.length > 0 ? show(find()) : null);
  let distinct = 0;
  for (let index = 0; index < present.length; index++)
    if (index === 0 || present[index] !== present[index - 1]) distinct++;
  return {
    missing: values.length - present.length,
    distinct,
    min: shown(() => finite[0]),
    median: shown(() => quantile(finite, 0.5)),
    mean: shown(() => mean(finite)),
    max: shown(() => finite[finite.length - 1]),
    infinite: present.length - finite.length,
    histogram: histogramOf(finite),
  };
}

function describeLevels(
  codes: CategoryColumn["codes"] | Float64Array,
  levels: readonly Label[],
): LevelCounts & { missing: number; distinct: number } {
  const counts = new Int32Array(levels.length);
  let missing = 0;
  for (const code of codes) {
    if (code >= 0) counts[code]++;
    else missing++;
  }
  const used = levels.map((_, code) => code).filter((code) => counts[code] > 0);
  const commonest = used.sort((left, right) => counts[right] - counts[left]).slice(0, COMMONEST_COUNT);
  return {
    missing,
    distinct: used.length,
    commonest: commonest.map((code) => ({ level: levels[code], count: counts[code] })),
  };
}

function describeColumn(name: string, column: Column): ColumnDescription {
  if (column.type === "category") return { name, type: column.type, ...describeLevels(column.codes, column.levels) };
  if (column.type === "boolean") return { name, type: column.type, ...describeLevels(column.values, [false, true]) };
  if (column.type === "number") return { name, type: column.type, ...describeValues(column, (value) => value) };
  return { name, type: column.type, ...describeValues(column, (days) => cellText(dateOfDays(days))) };
}

function bars(counts: readonly number[]): string {
  const tallest = Math.max(...counts);
  return counts.map((count) => (count === 0 ? " " : BARS[Math.ceil((count / tallest) * BARS.length) - 1])).join("");
}

/** A column's histogram, and its range or commonest levels. */
export function columnSummary(column: ColumnDescription): [string, string] {
  if ("commonest" in column) {
    const levels = column.commonest
      .slice(0, PRINTED_LEVELS)
      .map(({ level, count }) => `${shorten(String(level))} (${formatCount(count)})`);
    return [
      bars(column.commonest.map(({ count }) => count)),
      levels.join(", ") + (column.distinct > PRINTED_LEVELS ? ", …" : ""),
    ];
  }
  const infinite = column.infinite > 0 ? [`${formatCount(column.infinite)} infinite`] : [];
  if (column.min === null) return ["", infinite[0] ?? "empty"];
  const show = (value: number | string | null): string =>
    typeof value === "string" ? value.slice(0, 10) : formatNumber(value);
  return [
    bars(column.histogram),
    [`${show(column.min)} to ${show(column.max)}`, `median ${show(column.median)}`, ...infinite].join(", "),
  ];
}

function printDescription({ rowCount, columns, notes }: TableDescription): string {
  const rows = columns.map((column) => [
    shorten(column.name),
    column.type,
    formatCount(column.missing),
    formatCount(column.distinct),
    ...columnSummary(column),
  ]);
  const grid = alignColumns([["column", "type", "missing", "distinct", "histogram", "values"], ...rows], "llrrll");
  const size = `${counted(rowCount, "row")}, ${counted(columns.length, "column")}`;
  return withNotes([size, grid], notes);
}

/** Each column's type, missing count, range or commonest levels, and histogram, with the reader's notes. */
export function describeTable(data: TableLike): TableDescription {
  const { rowCount, names, columns, notes } = asTable(data);
  const described = columns.map((column, index) => describeColumn(names[index], column));
  return printable<TableDescription>({ rowCount, columns: described, notes }, printDescription);
}
