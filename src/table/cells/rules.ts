import * as v from "valibot";
import { type ErrorCode, FoldwiseError, type OptionSchemas, oneOf, quote } from "../../common/index.ts";
import type { ColumnSchema, ColumnType } from "../column.ts";
import { COLUMN_TYPES } from "../schema.ts";
import type { Cells } from "./cells.ts";
import { DATE_ORDERS, type DateOrder } from "./dates.ts";
import type { DecimalMark } from "./numbers.ts";

/** Settles how cells are read, where the data alone cannot. */
export interface CellOptions {
  /** The type of each column named. Other columns take the type that their cells show. */
  readonly types?: Readonly<Record<string, ColumnType>>;
  readonly decimal?: DecimalMark;
  readonly dateOrder?: DateOrder;
  /** More spellings of a missing value. */
  readonly missing?: readonly string[];
  /** Whether labels that differ only in letter case are one level. */
  readonly letterCase?: "merge" | "keep";
}

export function cellOptions(): OptionSchemas<CellOptions> {
  // Valibot's own record() leaves out keys such as `__proto__`.
  const isTypes = (value: unknown): boolean =>
    typeof value === "object" && value !== null && Object.values(value).every((type) => COLUMN_TYPES.includes(type));
  return {
    types: v.custom<CellOptions["types"]>(
      isTypes,
      `an object that gives each column one of ${COLUMN_TYPES.map(quote).join(", ")}`,
    ),
    decimal: oneOf(".", ","),
    dateOrder: oneOf(...DATE_ORDERS),
    missing: v.array(v.string("text"), "a list of texts"),
    letterCase: oneOf("merge", "keep"),
  };
}

/** What the source of the cells says about them. */
export interface Style {
  /**
   * "written": everything came as text. "typed": numbers came as numbers, so a string is likely meant as text.
   * "literal": a string is text whatever it spells.
   */
  readonly cells: "written" | "typed" | "literal";
  /** "text": as R writes, labels are in quotes and missing values are not. "all": quotes mean nothing. */
  readonly quoting: "text" | "minimal" | "all";
  readonly isFile: boolean;
  /** Set for delimited text only. */
  readonly separator?: string;
}

/** One column to be settled. It has a type when the caller gave one. */
export interface RawColumn extends Partial<ColumnSchema> {
  readonly name: string;
  readonly cells: Cells;
  /** The type is that of a model's training data, so the `types` option cannot change it. */
  readonly isTrained?: boolean;
  /** What this file has shown of the column so far, in earlier batches too. */
  readonly learned: { decimal?: DecimalMark; dateOrder?: DateOrder; unit?: string };
}

/** What the columns of one table share while they are settled. */
export interface Rules {
  readonly options: CellOptions;
  readonly style: Style;
  readonly notes: string[];
  /** Where a row is, to start a message: `sales.csv, row 14`. */
  locate(row: number): string;
}

/** An option as the library and the command each spell it: `{ dateOrder: "dmy" } (--date-order dmy)`. */
export function setting(option: string, value: string | number): string {
  const flag = option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return `{ ${option}: ${JSON.stringify(value)} } (--${flag} ${shellWord(String(value))})`;
}

export function shellWord(text: string): string {
  return /^[\w.,=-]{1,80}$/.test(text) ? text : quote(text);
}

export function typeSetting(name: string, type: ColumnType): string {
  return `{ types: { ${quote(name)}: "${type}" } } (--types ${shellWord(`${name}=${type}`)})`;
}

/** An error about one cell. `complaint` continues a sentence whose subject is the cell. */
export function cellError(
  code: ErrorCode,
  column: RawColumn,
  row: number,
  rules: Rules,
  complaint: string,
): FoldwiseError {
  const cell = quote(column.cells.textAt(row).trim());
  return new FoldwiseError(code, `${rules.locate(row)}, column ${quote(column.name)}: ${cell} ${complaint}`);
}

/** A cell that is not of its column's type. */
export function strayError(column: RawColumn, row: number, rules: Rules, type: ColumnType): FoldwiseError {
  const cell = column.cells.textAt(row).trim();
  const asMissing = `read it as missing with { missing: [${quote(cell)}] } (--missing ${shellWord(cell)})`;
  const expected = type === "boolean" ? "true or false" : `a ${type}`;
  let complaint = `is not ${expected}. Correct it, or ${asMissing}.`;
  if (column.isTrained) {
    complaint = `is not ${expected}, as this column was in training. Correct it, or ${rules.style.isFile ? asMissing : "give null"}.`;
  } else if (column.type === undefined) {
    const asText = `read the column as text with ${typeSetting(column.name, "category")}`;
    complaint = `is not ${expected}, as others in the column are. Correct it, ${asMissing}, or ${asText}.`;
  }
  return cellError("bad-data", column, row, rules, complaint);
}
