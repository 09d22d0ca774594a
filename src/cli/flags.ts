import { type Command, InvalidArgumentError } from "commander";
import type { Task } from "../learner/index.ts";
import type { ReadOptions } from "../table/index.ts";

export interface RunFlags {
  readonly seed?: number;
  readonly threads?: number;
}

export interface LearningFlags extends RunFlags {
  readonly task?: Task;
  readonly positive?: string;
  readonly weights?: string;
  readonly out?: string;
  readonly json?: boolean;
}

export type ReadFlags = Omit<ReadOptions, "columns" | "schema" | "signal">;

export function toNumber(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text))) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

/** Items between commas, added to those of the flag's earlier uses. */
export function toList(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(",").map((item) => item.trim())];
}

/** `NAME=VALUE`, added to the pairs of the flag's earlier uses. */
export function toPair(text: string, earlier: Readonly<Record<string, string>> = {}): Record<string, string> {
  const at = text.lastIndexOf("=");
  if (at < 1) throw new InvalidArgumentError("Write it as NAME=VALUE.");
  return { ...earlier, [text.slice(0, at).trim()]: text.slice(at + 1).trim() };
}

function toPairs(text: string, earlier?: Record<string, string>): Record<string, string> | undefined {
  // A name may hold commas, so only one that follows a value ends a pair.
  return text
    .split(/(?<==\s*\w+\s*),/)
    .reduce((pairs: Record<string, string> | undefined, pair) => toPair(pair, pairs), earlier);
}

export function addLearningFlags(command: Command): Command {
  return command
    .option("--task <task>", "regression or classification (default: classes for text or two values)")
    .option("--positive <class>", "the class of interest (default: the last of two)")
    .option("--weights <column>", "the column that holds case weights")
    .option("--seed <n>", "the same seed gives the same result (default: 1)", toNumber)
    .option("--threads <n>", "the most threads to use (default: one a core)", toNumber)
    .option("-o, --out <file>", "save the model")
    .option("--json", "print the result as JSON");
}

export function addReadFlags(command: Command): Command {
  return command
    .optionsGroup("Reading the data, where the file alone does not settle it:")
    .option("--format <format>", "csv, xlsx, json, jsonl, parquet or arrow")
    .option("--encoding <name>", "such as windows-1252 (default: UTF-8)")
    .option("--separator <character>", 'such as ";" or "tab"')
    .option("--decimal <mark>", '"." or ","')
    .option("--date-order <order>", "dmy, mdy or ymd")
    .option("--sheet <sheet>", "a workbook's sheet, by name or number from 1", (text) =>
      /^\d{1,2}$/.test(text) ? Number(text) : text,
    )
    .option("--skip <n>", "the count of rows above the header", toNumber)
    .option("--header", "the first row holds the column names")
    .option("--no-header", "there are no column names")
    .option("--missing <words>", "more spellings of a missing value, between commas", toList)
    .option("--types <column=type,…>", "number, category, boolean or date", toPairs)
    .option("--drop <columns>", "leave these columns unread, between commas", toList)
    .option("--letter-case <rule>", "merge or keep labels that differ only in case");
}

/** The reader's options among a command's flags. */
export function readOptionsOf(flags: ReadFlags): ReadOptions {
  const { format, encoding, separator, decimal, dateOrder, sheet, skip, header, missing, types, drop, letterCase } =
    flags;
  return { format, encoding, separator, decimal, dateOrder, sheet, skip, header, missing, types, drop, letterCase };
}
