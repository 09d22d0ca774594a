import * as v from "valibot";
import { flag, type OptionSchemas, oneOf, wholeNumber } from "../../common/index.ts";
import type { ColumnOptions } from "../assemble.ts";
import { type CellOptions, cellOptions } from "../cells/rules.ts";
import { storedColumnSchema } from "../schema.ts";

export const FORMATS = ["csv", "xlsx", "json", "jsonl", "parquet", "arrow"] as const;
export type Format = (typeof FORMATS)[number];

/** A path (`"-"` is standard input), a URL, a Blob or File, a Response, bytes, or a stream of bytes. */
export type TableSource =
  | string
  | URL
  | Blob
  | Response
  | ArrayBuffer
  | ArrayBufferView
  | ReadableStream<Uint8Array>
  | AsyncIterable<Uint8Array | string>;

/** Settles how a file is read, where the file alone cannot. */
export interface ReadOptions extends CellOptions, ColumnOptions {
  /** By default, what the first bytes and the extension show. `"csv"` is any delimited text. */
  readonly format?: Format;
  /** Such as `"windows-1252"`. The default is UTF-8, and a byte-order mark overrides both. */
  readonly encoding?: string;
  /** One character, or `"tab"`. A space stands for any run of spaces. */
  readonly separator?: string;
  /** The name of a workbook's sheet, or its number from 1. */
  readonly sheet?: string | number;
  /** The count of rows above the header. */
  readonly skip?: number;
  /** Whether there is a row of column names. */
  readonly header?: boolean;
  readonly signal?: AbortSignal;
}

export function readOptions(): OptionSchemas<ReadOptions> {
  const isSeparator = (value: unknown): boolean =>
    typeof value === "string" && /^(?:tab|\\t|[^\w".+\-\r\n\x7f-\uffff])$/.test(value);
  const names = v.array(v.string("a column name"), "a list of column names");
  return {
    ...cellOptions(),
    columns: names,
    drop: names,
    schema: v.array(storedColumnSchema(), "a model's inputs"),
    format: oneOf(...FORMATS),
    encoding: v.string('the name of an encoding, such as "windows-1252"'),
    separator: v.pipe(
      v.custom<string>(isSeparator, 'one character such as ",", ";" or "|", or "tab"'),
      v.transform((separator) => (separator.length > 1 ? "\t" : separator)),
    ),
    sheet: v.union([v.string(), wholeNumber(1)], "a sheet's name, or its number from 1"),
    skip: wholeNumber(0, 10_000),
    header: flag(),
    signal: v.instance(AbortSignal, "an AbortSignal"),
  };
}
