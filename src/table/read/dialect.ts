import type { Style } from "../cells/rules.ts";
import { readWord } from "../cells/survey.ts";
import { checkShape } from "../limits.ts";
import { SAMPLE_ROWS } from "./header.ts";
import { isComment, type SampleRow } from "./lines.ts";
import { type Block, Scanner } from "./scanner.ts";

/** On a tie the first wins: commas are the likeliest to be part of a cell. */
const SEPARATORS = ["\t", ";", "|", ","];
const RARE_SEPARATORS = [" ", ":", "^", "~"];
const SAMPLE_CHARACTERS = 2 ** 18;
const LEAST_SAMPLE_ROWS = 8;

/** A row near the top of a file. `end` is where the next row starts. */
export interface TextRow extends SampleRow {
  readonly quoted: readonly boolean[];
  readonly end: number;
}

/** The first rows after `skip` lines, up to the first whose quotes are at fault. */
export function sampleRows(
  block: Block,
  separator: string,
  skip: number,
  place: string,
): { start: number; rows: TextRow[] } {
  const scanner = new Scanner(block, separator);
  for (let line = 0; line < skip && !scanner.isDone; line++) scanner.skipLine();
  const rows: TextRow[] = [];
  const start = scanner.position;
  const limit = start + SAMPLE_CHARACTERS;
  for (let filled = 0; !scanner.isDone && filled < SAMPLE_ROWS; ) {
    if (scanner.position > limit && (filled >= LEAST_SAMPLE_ROWS || rows.length > SAMPLE_CHARACTERS)) break;
    const [fields, quoted]: [string[], boolean[]] = [[], []];
    do {
      if (scanner.next()) return { start, rows };
      checkShape(place, 0, fields.push(scanner.field()));
      quoted.push(scanner.isQuoted);
    } while (!scanner.isRowEnd);
    rows.push({ fields, quoted, end: scanner.position });
    if (fields.some(Boolean)) filled++;
  }
  return { start, rows };
}

function tableRows({ rows }: { rows: readonly TextRow[] }): TextRow[] {
  const filled = rows.filter(({ fields }) => fields.some(Boolean));
  const uncommented = filled.filter(({ fields }) => !isComment(fields[0]));
  return uncommented.length > 0 ? uncommented : filled;
}

/** What is left of a quoted field that the wrong separator has cut. */
function isHalfQuoted(field: string): boolean {
  return /^"[^"]*$|^[^"]*[^"\d]"$|^"[^"]*"[,;|\t]/.test(field);
}

/** Up to 1 for the share of rows that are split, and up to 1 for the share that are split alike. */
function fitOf(rows: readonly TextRow[]): number {
  const split = rows.filter(({ fields }) => fields.length > 1 && !fields.some(isHalfQuoted));
  const counts = new Map<number, number>();
  for (const { fields } of split) counts.set(fields.length, (counts.get(fields.length) ?? 0) + 1);
  return (split.length + Math.max(0, ...counts.values())) / Math.max(1, rows.length);
}

/** Spaces and colons are common in text, so they separate only a regular table that has numbers or quotes. */
function isRegularTable(rows: readonly TextRow[]): boolean {
  const [header = 0, ...widths] = rows.map(({ fields }) => fields.findLastIndex(Boolean) + 1);
  const last = rows.at(-1);
  const isRegular = header > 1 && widths.every((width) => width === widths[0]) && [0, 1].includes(widths[0] - header);
  return (
    isRegular &&
    last !== undefined &&
    (last.quoted.includes(true) || last.fields.some((field) => readWord(field).kind === "number"))
  );
}

/** One column of numbers with commas in them, under a name that has none. */
function isOneColumn([header, ...body]: readonly TextRow[]): boolean {
  const isNumber = ({ fields, quoted }: TextRow): boolean => !quoted[0] && readWord(fields.join(",")).kind !== "word";
  return header.fields.length === 1 && body.every(isNumber);
}

export function findSeparator(block: Block, skip: number, place: string): string {
  const samples = SEPARATORS.map((separator) =>
    block.text.includes(separator) ? tableRows(sampleRows(block, separator, skip, place)) : [],
  );
  const fits = samples.map(fitOf);
  const best = fits.indexOf(Math.max(...fits));
  if (fits[best] > 0 && SEPARATORS[best] === "," && isOneColumn(samples[best])) return "\t";
  const rare =
    fits[best] > 1
      ? undefined
      : RARE_SEPARATORS.find((separator) => isRegularTable(tableRows(sampleRows(block, separator, skip, place))));
  return rare ?? (fits[best] > 0 ? SEPARATORS[best] : ",");
}

/** What quotes mean in a file, from its header and the rows below it. */
export function quotingOf(header: TextRow | undefined, body: readonly TextRow[]): Style["quoting"] {
  const isAllQuoted = ({ fields, quoted }: TextRow): boolean =>
    fields.every((field, index) => quoted[index] || field === "");
  if (header === undefined || !isAllQuoted(header)) return "minimal";
  return body.every(isAllQuoted) ? "all" : "text";
}
