// What one row near the top of a file looks like, beside the rows further down.
import { isKnownUnit, roughValue } from "../cells/numbers.ts";
import { type Reading, readWord } from "../cells/survey.ts";
import { tidyText } from "../labels.ts";

export const MOST_ROWS_ABOVE = 40;
/** Enough columns to tell a header from data. */
const JUDGED_COLUMNS = 64;
const UNIT_WORD =
  /^(?:[([].*[)\]]|(?:unit|year|yr|month|day|hour|minute|second|sec|pound|dollar)s?|s|inches|count|mmHg|mpg|hp|[°\p{L}]{1,5}\/[\p{L}²³23]{1,4})$/iu;

export interface SampleRow {
  readonly fields: readonly string[];
}

/** A row that is not empty. */
export interface Line extends SampleRow {
  /** Position in the sample. */
  readonly row: number;
  readonly readings: readonly Reading[];
}

/** What the lower rows of the sample, which are surely data, have in common. */
export interface Body {
  readonly lines: readonly Line[];
  readonly width: number;
  /** Columns with anything in them. */
  readonly used: readonly number[];
  /** Columns of numbers, dates or booleans, and which. */
  readonly kinds: ReadonlyMap<number, Reading["kind"]>;
}

export function linesOf(rows: readonly SampleRow[]): Line[] {
  return rows.flatMap(({ fields: found }, row) => {
    const fields = found.map(tidyText);
    return fields.some(Boolean) ? { row, fields, readings: fields.slice(0, JUDGED_COLUMNS).map(readWord) } : [];
  });
}

function commonest<Value>(values: readonly Value[]): Value {
  const counts = new Map<Value, number>();
  let best = values[0];
  for (const value of values) {
    counts.set(value, (counts.get(value) ?? 0) + 1);
    if ((counts.get(value) ?? 0) > (counts.get(best) ?? 0)) best = value;
  }
  return best;
}

export function bodyOf(all: readonly Line[]): Body {
  const lower = all.slice(Math.min(MOST_ROWS_ABOVE, Math.floor(all.length / 2)));
  const spanning = lower.filter(({ fields }) => !isComment(fields[0]) && !isFootnote(fields));
  const rows = spanning.length > 0 ? spanning : lower;
  const width = commonest(rows.map(({ fields }) => fields.length));
  const lines = rows.filter(({ fields }) => fields.length === width);
  const columns = Array.from({ length: Math.min(width, JUDGED_COLUMNS) }, (_, column) => column);
  const kinds = new Map<number, Reading["kind"]>();
  for (const column of columns) {
    const kind = commonest(lines.map(({ readings }) => readings[column].kind).filter((found) => found !== "missing"));
    if (kind !== undefined && kind !== "word") kinds.set(column, kind);
  }
  return { lines, width, used: columns.filter((column) => lines.some(({ fields }) => fields[column])), kinds };
}

/** A line that a tool or a chat wrote around the table. `#` alone and `# of rooms` name columns. */
export function isComment(start: string): boolean {
  return /^(?:##|#\s(?!of )|```)/.test(start);
}

/** Prose, alone in its row. */
export function isFootnote(fields: readonly string[]): boolean {
  const filled = fields.filter(Boolean);
  return filled.length === 1 && /\p{L}[ :]|^\*/u.test(filled[0]) && readWord(filled[0]).kind === "word";
}

/** What a line holds in the columns of values: how many values of the column's kind, and which words. */
function judge({ fields, readings }: Line, { kinds }: Body): { values: number; words: string[] } {
  const columns = [...kinds.keys()];
  return {
    values: columns.filter((column) => readings[column]?.kind === kinds.get(column)).length,
    words: columns.filter((column) => readings[column]?.kind === "word").map((column) => fields[column]),
  };
}

export function isData(line: Line, body: Body): boolean {
  const { values, words } = judge(line, body);
  return line.fields.length >= body.width && words.length === 0 && values * 2 > body.kinds.size;
}

/** Has a word over every column of values and a name over every other, bar a first column of row names. */
export function isFullHeader({ fields, readings }: Line, { kinds, used }: Body): boolean {
  const isNamed = (column: number): boolean =>
    kinds.has(column) ? readings[column]?.kind === "word" : Boolean(fields[column]);
  return kinds.size > 0 && used.every((column) => isNamed(column) || (column === 0 && !fields[0] && used.length > 1));
}

/** Spans the table, as a title does not. */
export function isWide({ fields }: Line, { width, used }: Body): boolean {
  const filled = fields.slice(0, JUDGED_COLUMNS).filter(Boolean).length;
  const isHalf = filled * 2 === used.length && !fields[0];
  return fields.length >= width - 1 && !isComment(fields[0]) && (filled * 2 > used.length || isHalf);
}

/** A dash says that a column has no unit. */
export function isUnits(line: Line, body: Body): boolean {
  const { values, words } = judge(line, body);
  const units = words.filter((word) => isKnownUnit(word) || UNIT_WORD.test(word));
  return values === 0 && (units.length * 2 > words.length || line.fields.every((field) => /^[-–—:]*$/.test(field)));
}

/** Units, or a survey's questions: words over the columns of values, and no label that the rows below have. */
export function describesColumns(line: Line, body: Body): boolean {
  const { values, words } = judge(line, body);
  const isLabel = (column: number): boolean =>
    line.readings[column]?.kind === "word" &&
    body.lines.some((other) => other !== line && other.fields[column] === line.fields[column]);
  return body.kinds.size > 0 && values === 0 && (words.length > 1 || isUnits(line, body)) && !body.used.some(isLabel);
}

/** Names such as years, wavelengths or pandas's 0, 1, 2, which rise from left to right. */
export function hasNumberedNames({ readings }: Line, { kinds }: Body): boolean {
  const numbers = readings.flatMap((reading) => (reading.kind === "number" ? roughValue(reading.number) : []));
  if (numbers.length === 0 || numbers.length < kinds.size - 1) return false;
  const isRising = numbers.every((number, index) => index === 0 || number > numbers[index - 1]);
  const isYears = numbers.every((number) => Number.isInteger(number) && number >= 1800 && number <= 2200);
  const isCounting = numbers.length > 1 && numbers.every((number, index) => number === index);
  return isRising && (numbers.length >= 6 || isYears || isCounting);
}
