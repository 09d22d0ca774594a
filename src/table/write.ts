import { checkOptions, flag } from "../common/index.ts";
import { literalTable } from "./build.ts";
import { isMissingValue } from "./cells/missing.ts";
import { type Column, cellText, dateOfDays } from "./column.ts";
import type { TableLike } from "./table.ts";

/** The options of `csvText`. */
export interface CsvOptions {
  /** Whether to start with the column names. The default is true. */
  readonly header?: boolean;
}

/** What a spreadsheet would run, bar a plain number or a lone sign. */
const FORMULA = /^(?![+-](?:\d+\.?\d*)?$)(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/;
/** Where a spreadsheet splits at semicolons or tabs, it would not see our quotes, so a formula could start there too. */
const INNER_FORMULA = /([;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])/g;

function csvField(text: string): string {
  const inert = (FORMULA.test(text) ? `'${text}` : text).replace(INNER_FORMULA, "$1'");
  return /[",;|\t\r\n]|^[\s#]|\s$/.test(inert) || isMissingValue(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function fieldWriter(column: Column): (row: number) => string {
  if (column.type === "category") {
    const fields = column.levels.map(csvField);
    return (row) => (column.codes[row] < 0 ? "" : fields[column.codes[row]]);
  }
  const write = {
    number: (value: number): string => (value === -Infinity ? "-1e999" : String(value)),
    boolean: (value: number): string => String(value !== 0),
    date: (value: number): string => cellText(dateOfDays(value)),
  }[column.type];
  return (row) => (Number.isNaN(column.values[row]) ? "" : write(column.values[row]));
}

/** A table as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function csvText(data: TableLike, options?: CsvOptions): string {
  const { header = true } = checkOptions<CsvOptions>("csvText", { header: flag() }, options);
  const { names, columns, rowCount } = literalTable(data);
  const writers = columns.map(fieldWriter);
  const lines = header ? [names.map(csvField).join(",")] : [];
  for (let row = 0; row < rowCount; row++) {
    let line = writers[0]?.(row) ?? "";
    for (let index = 1; index < writers.length; index++) line += `,${writers[index](row)}`;
    // Most readers pass over an empty line.
    lines.push(line || '""');
  }
  return lines.length === 0 ? "" : `${lines.join("\n")}\n`;
}
