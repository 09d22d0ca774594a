import { counted, FoldwiseError, quote } from "../../common/index.ts";
import { isKnownUnit, roughValue } from "../cells/numbers.ts";
import { type Reading, readWord } from "../cells/survey.ts";
import { tidyText } from "../labels.ts";
import { distinctNames } from "../names.ts";
import type { ReadOptions } from "./options.ts";

/** How many rows that are not empty are looked at. */
export const SAMPLE_ROWS = 100;
const MOST_ROWS_ABOVE = 40;
/** Enough columns to tell a header from data. */
const JUDGED_COLUMNS = 64;
const UNIT_WORD =
  /^(?:[([].*[)\]]|units?|years?|yrs?|months?|days?|hours?|s|sec|count|mmHg|mpg|hp|[°\p{L}]{1,5}\/[\p{L}²³23]{1,4})$/iu;

export interface SampleRow {
  readonly fields: readonly string[];
}

/** Where the table starts among the sample's rows, and its columns. */
export interface Header {
  readonly names: readonly string[];
  /** Position in the sample, or −1 when there is no header. */
  readonly row: number;
  readonly firstDataRow: number;
  /** A row with fewer fields has lost some. */
  readonly leastFields: number;
  readonly notes: string[];
}

/** A row that is not empty. */
interface Line extends SampleRow {
  readonly row: number;
  readonly readings: readonly Reading[];
}

/** What the lower rows of the sample, which are surely data, have in common. */
interface Body {
  readonly lines: readonly Line[];
  readonly width: number;
  /** Columns with anything in them. */
  readonly used: readonly number[];
  /** Columns of numbers, dates or booleans, and which. */
  readonly kinds: ReadonlyMap<number, Reading["kind"]>;
}

/** A line that a tool or a chat wrote around the table. `#` alone and `# of rooms` name columns. */
export function isComment(start: string): boolean {
  return /^(?:##|#\s(?!of )|```)/.test(start);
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

function bodyOf(all: readonly Line[]): Body {
  const lower = all.slice(Math.min(MOST_ROWS_ABOVE, Math.floor(all.length / 2)));
  const width = commonest(lower.map(({ fields }) => fields.length));
  const lines = lower.filter(({ fields }) => fields.length === width);
  const columns = Array.from({ length: Math.min(width, JUDGED_COLUMNS) }, (_, column) => column);
  const kinds = new Map<number, Reading["kind"]>();
  for (const column of columns) {
    const kind = commonest(lines.map(({ readings }) => readings[column].kind).filter((found) => found !== "missing"));
    if (kind !== undefined && kind !== "word") kinds.set(column, kind);
  }
  return { lines, width, used: columns.filter((column) => lines.some(({ fields }) => fields[column])), kinds };
}

/** How many of the columns of values hold, in this line, their own kind of value; and how many hold a word. */
function judge({ readings }: Line, { kinds }: Body): { values: number; words: number } {
  const found = Array.from(kinds, ([column, kind]) =>
    readings[column]?.kind === kind ? "value" : readings[column]?.kind,
  );
  return {
    values: found.filter((kind) => kind === "value").length,
    words: found.filter((kind) => kind === "word").length,
  };
}

function isData(line: Line, body: Body): boolean {
  const { values, words } = judge(line, body);
  return line.fields.length >= body.width && words === 0 && values * 2 > body.kinds.size;
}

/** Has a word over every column of values and a name over every other, bar a first column of row names. */
function isFullHeader(line: Line, body: Body): boolean {
  const isNamed = (column: number): boolean =>
    body.kinds.has(column) ? line.readings[column]?.kind === "word" : Boolean(line.fields[column]);
  return (
    body.kinds.size > 0 &&
    body.used.every((column) => isNamed(column) || (column === 0 && !line.fields[0] && body.used.length > 1))
  );
}

/** Spans the table, as a title does not. */
function isWide({ fields }: Line, { width, used }: Body): boolean {
  const filled = fields.slice(0, JUDGED_COLUMNS).filter(Boolean).length;
  return (
    fields.length >= width - 1 &&
    !isComment(fields[0]) &&
    (filled * 2 > used.length || (filled * 2 === used.length && !fields[0]))
  );
}

/** The position in `lines` of the header. What lies above it is titles, export details or names of groups of columns. */
function findHeader(lines: readonly Line[], body: Body): number {
  const firstData = lines.findIndex((line) => isData(line, body));
  const lead = lines.slice(0, Math.min(MOST_ROWS_ABOVE, firstData < 0 ? 2 : firstData));
  const full = lead.flatMap((line, index) =>
    isFullHeader(line, body) && (!isComment(line.fields[0]) || index === lead.length - 1) ? index : [],
  );
  const isSetApart = (index: number): boolean => index > 0 && lines[index].row > lines[index - 1].row + 1;
  const isDistinct = (index: number): boolean =>
    new Set(lines[index].fields.filter(Boolean)).size === lines[index].fields.filter(Boolean).length;
  const named = full.filter((index) => index === full[0] || !isUnits(lines[index], body));
  const chosen =
    named.findLast((index) => isSetApart(index) && (index > 1 || body.kinds.size > 1)) ??
    (body.kinds.size > 1 ? named.find(isDistinct) : undefined) ??
    named[0];
  const wide = lines.slice(0, MOST_ROWS_ABOVE).findIndex((line) => isWide(line, body));
  if (chosen !== undefined && !(wide >= 0 && wide < chosen && isUnits(lines[chosen], body))) return chosen;
  // A header with few names, or R's over row names, is right above the data.
  const isAboveData =
    wide > 0 && wide === firstData && !isSetApart(wide) && lines[wide - 1].fields.length >= body.width - 1;
  return isAboveData && !hasNumberedNames(lines[wide], body) ? wide - 1 : Math.max(0, wide);
}

function isUnits(line: Line, body: Body): boolean {
  const words = line.fields.filter((_, column) => body.kinds.has(column) && line.readings[column].kind === "word");
  const units = words.filter((word) => isKnownUnit(word) || UNIT_WORD.test(word));
  // A dash says that a column has no unit.
  const isDashes = line.fields.every((field) => /^[-–—]?$/.test(field));
  return isDashes || (judge(line, body).values === 0 && units.length * 2 > words.length);
}

/** Names such as years, wavelengths or pandas's 0, 1, 2, which rise from left to right. */
function hasNumberedNames({ readings }: Line, { kinds }: Body): boolean {
  const numbers = readings.flatMap((reading) => (reading.kind === "number" ? roughValue(reading.number) : []));
  const isRising = numbers.every((number, index) => index === 0 || number > numbers[index - 1]);
  const isYears = numbers.every((number) => Number.isInteger(number) && number >= 1800 && number <= 2200);
  const isCounting = numbers.every((number, index) => number === index);
  return (
    numbers.length >= kinds.size - 1 &&
    numbers.length > 0 &&
    isRising &&
    (numbers.length >= 6 || isYears || (isCounting && numbers.length > 1))
  );
}

/** As R writes row names: one field more than the header in every row, the first of them never repeated. */
function hasRowNames(header: Line, below: readonly Line[]): boolean {
  const width = header.fields.length + 1;
  const rows = below.filter(({ fields }) => fields.length === width);
  const isDistinct = new Set(rows.map(({ fields }) => fields[0])).size === rows.length;
  return rows.length * 2 > below.length && isDistinct && rows.some(({ fields }) => fields[width - 1] !== "");
}

function linesOf(rows: readonly SampleRow[]): Line[] {
  return rows.flatMap(({ fields: found }, row) => {
    const fields = found.map(tidyText);
    return fields.some(Boolean) ? { row, fields, readings: fields.slice(0, JUDGED_COLUMNS).map(readWord) } : [];
  });
}

/** Finds the header among the first rows of a file or sheet, from which `skip` rows have been taken already. */
export function readHeader(rows: readonly SampleRow[], options: ReadOptions, place: string, skip: number): Header {
  const lines = linesOf(rows);
  if (lines.length === 0)
    throw new FoldwiseError("bad-file", `${place} is empty${skip > 0 ? " below the rows to skip" : ""}.`);
  const body = bodyOf(lines);
  const notes: string[] = [];
  if (options.header === false) {
    const names = distinctNames(new Array(body.width).fill(""), notes);
    return { names, row: -1, firstDataRow: 0, leastFields: body.width, notes };
  }
  const index = options.skip === undefined ? findHeader(lines, body) : 0;
  const [header, ...below] = lines.slice(index);
  const rowNumber = (line: Line): number => skip + line.row + 1;
  if (options.header === undefined && below.length > 0 && isData(header, body) && !hasNumberedNames(header, body)) {
    const choices =
      "If there is no header, use { header: false } (--no-header). If these are names, use { header: true } (--header).";
    throw new FoldwiseError(
      "ambiguous-data",
      `${place}, row ${rowNumber(header)} looks like data, not column names. ${choices}`,
    );
  }
  if (index > 0) {
    notes.push(
      `Took row ${rowNumber(header)} as the header, and left out ${counted(index, "row")} above it. The skip option (--skip) sets this.`,
    );
  }
  const isOffset = hasRowNames(header, below);
  if (isOffset) notes.push("The header is one field short, so the first column is taken as row names.");
  const found = isOffset ? ["", ...header.fields] : header.fields;
  const next = below.length > 1 ? judge(below[0], body) : undefined;
  const hasUnits = next !== undefined && next.values === 0 && (next.words > 1 || isUnits(below[0], body));
  if (hasUnits) {
    const example = quote(below[0].fields.findLast(Boolean));
    notes.push(`Left out row ${rowNumber(below[0])}, which holds units or descriptions such as ${example}.`);
  }
  const namedCount = found.findLastIndex(Boolean) + 1;
  const isOneShort =
    below.length > 0 && below.every(({ fields }) => fields.length < namedCount) && body.width === namedCount - 1;
  if (isOneShort) notes.push(`The rows have no field for the last column, ${quote(found[namedCount - 1])}.`);
  return {
    names: distinctNames(found, notes),
    row: header.row,
    firstDataRow: (hasUnits ? below[0] : header).row + 1,
    leastFields: namedCount - Number(isOneShort),
    notes,
  };
}
