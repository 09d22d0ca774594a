import type { Study, StudyOptions } from "../study/index.ts";
import type { ReadOptions } from "../table/index.ts";

/** How a study was started: what its report needs in order to write the command that repeats it. */
export interface StudyOrigin {
  /** The path or address of the table. */
  readonly source: string;
  /** The options that `readTable` was given. */
  readonly read?: ReadOptions;
  /** The options that `study` was given. */
  readonly options?: StudyOptions;
}

/** These change how a run goes, but never its result. An executor's address may hold a password. */
const NOT_REPEATED = new Set(["signal", "onProgress", "threads", "executor"]);
const WITHOUT_FLAG = new Set(["columns", "schema"]);

/** As a POSIX shell reads it. */
function shellWord(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** An address loses its password and query, which may hold secrets, since reports are passed around. */
export function publicSource(source: string): string {
  if (!/^https?:/i.test(source) || !URL.canParse(source)) return source;
  const { origin, pathname } = new URL(source);
  return origin + pathname;
}

/** `undefined` for an option that no flag can spell. */
function flagWords(name: string, value: unknown): string[] | undefined {
  const flag = name === "models" ? "--model" : `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  if (WITHOUT_FLAG.has(name)) return undefined;
  if (name === "header") return [value ? "--header" : "--no-header"];
  if (name === "types") return Object.entries(value as object).flatMap((pair) => [flag, pair.join("=")]);
  if (!Array.isArray(value)) return typeof value === "object" ? undefined : [flag, String(value)];
  if (value.some((item) => item.includes(","))) return undefined;
  return value.length === 0 ? [] : [flag, value.join(",")];
}

/** The `foldwise train` command that repeats a study, if there is one. */
export function commandFor({ model, seed }: Study, { source, read, options }: StudyOrigin): string | undefined {
  const flags = Object.entries({ ...read, ...options, seed })
    .filter(([name, value]) => value !== undefined && !NOT_REPEATED.has(name))
    .flatMap(([name, value]) => flagWords(name, value));
  if (!flags.every((word) => word !== undefined)) return undefined;
  const path = /^-./.test(source) ? `./${source}` : publicSource(source);
  return ["foldwise", "train", path, model.formula, ...flags].map(shellWord).join(" ");
}
