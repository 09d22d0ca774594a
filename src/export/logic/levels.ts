import { type CategoricalFeature, evaluateExpression, type Instruction, levelCoder } from "../../formula/index.ts";
import {
  type CategoryColumn,
  type ColumnSchema,
  type ColumnType,
  type Label,
  MILLISECONDS_PER_DAY,
} from "../../table/index.ts";
import { type Code, type Entry, lookup, type Reference } from "../code.ts";
import { missingSpellings } from "./inputs.ts";

// In exported code a categorical feature is the text of its level.

export function levelText({ levels }: CategoricalFeature, level: number): string {
  return String(levels[level]);
}

/** The text that stands for every level which the training rows lacked. */
export function unseenText({ levels }: Pick<CategoricalFeature, "levels">): string {
  let text = "(unseen)";
  while (levels.includes(text)) text = `(${text})`;
  return text;
}

/** Engines disagree on letter case beyond ASCII, so the ways in which people type a label are listed. */
function spellingsOf(label: string): string[] {
  const lower = label.toLowerCase();
  const capitalized = [/^./u, /(?<!\p{L})\p{L}/gu].map((first) =>
    lower.replace(first, (letter) => letter.toUpperCase()),
  );
  return [label, lower, label.toUpperCase(), ...capitalized];
}

/** One row for each spelling of the labels that is not a missing value. */
function spellingRows(labels: readonly string[], absent: readonly unknown[]): CategoryColumn {
  const levels = [...new Set([...labels, ...labels.flatMap(spellingsOf)])].filter((text) => !absent.includes(text));
  return { type: "category", codes: Int32Array.from(levels.keys()), levels };
}

/** The level that some text stands for. */
export function levelOfText(text: Reference, column: ColumnSchema, levels: readonly Label[]): Code {
  const absent = missingSpellings(column);
  const rows = spellingRows(levels.map(String), absent);
  const entries = levels.map((level): [string[], string] => [[], String(level)]);
  for (const [row, code] of levelCoder(levels)(rows).entries()) entries[code]?.[0].push(rows.levels[row]);
  return lookup(text, [[absent, ""], ...entries], unseenText({ levels }));
}

/** The level that a number, a boolean or a date stands for. */
export function levelOfNumber(value: Reference, type: ColumnType, levels: readonly Label[]): Code {
  const keyOf = (level: Label): number =>
    type === "date" && typeof level === "string" ? Date.parse(level) / MILLISECONDS_PER_DAY : Number(level);
  const entries = levels.map((level): Entry => [[keyOf(level)], String(level)]);
  return lookup(value, entries, unseenText({ levels }));
}

/** 1 where some text is the one that a formula compares it with, else 0. */
export function textMatches(text: Reference, column: ColumnSchema, test: Instruction & { op: "matches" }): Code {
  const absent = missingSpellings(column);
  const rows = spellingRows([test.text], absent);
  const answers = evaluateExpression([test], { rowCount: rows.levels.length, stored: () => rows });
  const matching = rows.levels.filter((_, row) => answers[row] === 1);
  return lookup(
    text,
    [
      [absent, Number.NaN],
      [matching, 1],
    ],
    0,
  );
}
