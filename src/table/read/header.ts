import { counted, FoldwiseError, quote } from "../../common/index.ts";
import { distinctNames, looseName } from "../names.ts";
import {
  type Body,
  bodyOf,
  describesColumns,
  hasNumberedNames,
  isComment,
  isData,
  isFullHeader,
  isUnits,
  isWide,
  type Line,
  linesOf,
  MOST_ROWS_ABOVE,
  type SampleRow,
} from "./lines.ts";
import type { ReadOptions } from "./options.ts";

/** How many rows that are not empty are looked at. */
export const SAMPLE_ROWS = 100;

/** Where the table starts among the sample's rows, and its columns. */
export interface Header {
  readonly names: readonly string[];
  /** Position in the sample, or −1 when there is no header. */
  readonly row: number;
  readonly firstDataRow: number;
  /** A row with fewer fields has lost some. */
  readonly leastFields: number;
  /** A row with more fields has a stray separator, even when the extra ones are empty. */
  readonly mostFields: number;
  readonly notes: string[];
}

function followsGap(lines: readonly Line[], index: number): boolean {
  return index > 0 && index < lines.length && lines[index].row > lines[index - 1].row + 1;
}

/** Of several rows that could each be the header, the likeliest. */
function likeliest(candidates: readonly number[], lines: readonly Line[], body: Body): number | undefined {
  const isSetApart = (index: number): boolean =>
    followsGap(lines, index) && !followsGap(lines, index + 1) && (index > 1 || body.kinds.size > 1);
  // Names of groups of columns repeat, and an export's "Source: …" is as wide as a table of two columns.
  const isNames = (index: number): boolean => {
    const names = lines[index].fields.filter(Boolean);
    return new Set(names).size === names.length && !(names.length === 2 && /[ :]/.test(names.join("")));
  };
  return (
    candidates.findLast(isSetApart) ?? (body.kinds.size > 1 ? candidates.find(isNames) : undefined) ?? candidates[0]
  );
}

/** The position in `lines` of the header. What lies above it is titles, export details or names of groups of columns. */
function findHeader(lines: readonly Line[], body: Body): number {
  const firstData = lines.findIndex((line) => isData(line, body));
  const lead = lines.slice(0, Math.min(MOST_ROWS_ABOVE, firstData < 0 ? 2 : firstData));
  const wide = lines.slice(0, MOST_ROWS_ABOVE).findIndex((line) => isWide(line, body));
  const isCandidate = (line: Line, index: number): boolean =>
    isFullHeader(line, body) &&
    (!isComment(line.fields[0]) || index === lead.length - 1) &&
    !(index > wide && isUnits(line, body));
  const candidates = lead.flatMap((line, index) => (isCandidate(line, index) ? index : []));
  // A header with few names, or R's over row names, is right above the data.
  const isAboveData =
    wide > 0 && wide === firstData && !followsGap(lines, wide) && lines[wide - 1].fields.length >= body.width - 1;
  return (
    likeliest(candidates, lines, body) ??
    (isAboveData && !hasNumberedNames(lines[wide], body) ? wide - 1 : Math.max(0, wide))
  );
}

/** The first line that has every column that the caller asked for. */
function findNamed(lines: readonly Line[], { schema = [], columns = [] }: ReadOptions): number | undefined {
  const wanted = [...schema.map(({ name }) => name), ...columns].map(looseName);
  const index = lines.slice(0, wanted.length > 1 ? MOST_ROWS_ABOVE : 0).findIndex(({ fields }) => {
    const names = new Set(fields.map(looseName));
    return wanted.every((name) => names.has(name));
  });
  return index < 0 ? undefined : index;
}

/** As R writes row names: one field more than the header in every row, the first of them never repeated. */
function hasRowNames(header: Line, below: readonly Line[]): boolean {
  const width = header.fields.length + 1;
  const rows = below.filter(({ fields }) => fields.length === width);
  const isDistinct = new Set(rows.map(({ fields }) => fields[0])).size === rows.length;
  return rows.length * 2 > below.length && isDistinct && rows.some(({ fields }) => fields[width - 1] !== "");
}

/** Columns that the caller knows to be text are no columns of values, whatever most of their cells look like. */
function withoutText(body: Body, names: readonly string[], { schema = [], types = {} }: ReadOptions): Body {
  const typed = [...schema.map(({ name, type }) => [name, type]), ...Object.entries(types)];
  const texts = new Set(typed.filter(([, type]) => type === "category").map(([name]) => looseName(name)));
  return { ...body, kinds: new Map([...body.kinds].filter(([column]) => !texts.has(looseName(names[column] ?? "")))) };
}

/** Where the last column has gaps, a row that alone ends in an extra separator may as well have shifted cells. */
function mostFields(rows: readonly Line[], width: number): number {
  const usual = rows.filter(({ fields }) => fields.length === width);
  return usual.length * 2 > rows.length && usual.some(({ fields }) => fields[width - 1] === "") ? width : Infinity;
}

function headerAt(
  [header, ...below]: readonly Line[],
  body: Body,
  options: ReadOptions,
  skip: number,
  notes: string[],
): Header {
  const isOffset = hasRowNames(header, below);
  if (isOffset) notes.push("The header is one field short, so the first column is taken as row names.");
  const found = isOffset ? ["", ...header.fields] : header.fields;
  const hasUnits = below.length > 1 && describesColumns(below[0], withoutText(body, found, options));
  if (hasUnits) {
    const example = quote(below[0].fields.findLast(Boolean));
    notes.push(`Left out row ${skip + below[0].row + 1}, which holds units or descriptions such as ${example}.`);
  }
  const namedCount = found.findLastIndex(Boolean) + 1;
  const isOneShort = body.width === namedCount - 1 && below.every(({ fields }) => fields.length < namedCount);
  if (isOneShort) notes.push(`The rows have no field for the last column, ${quote(found[namedCount - 1])}.`);
  const firstDataRow = (hasUnits ? below[0] : header).row + 1;
  return {
    names: distinctNames(found, notes),
    row: header.row,
    firstDataRow,
    leastFields: namedCount - Number(isOneShort),
    mostFields: mostFields(below, found.length),
    notes,
  };
}

/** Finds the header among the first rows of a file or sheet, from which `skip` rows have been taken already. */
export function readHeader(rows: readonly SampleRow[], options: ReadOptions, place: string, skip: number): Header {
  const lines = linesOf(rows);
  if (lines.length === 0) {
    throw new FoldwiseError("bad-file", `${place} is empty${skip > 0 ? " below the rows to skip" : ""}.`);
  }
  const body = bodyOf(lines);
  if (options.header === false) {
    return {
      names: distinctNames(new Array(body.width).fill(""), []),
      row: -1,
      firstDataRow: 0,
      leastFields: body.width,
      mostFields: mostFields(lines, body.width),
      notes: [],
    };
  }
  const named = findNamed(lines, options);
  const index = options.skip === undefined ? (named ?? findHeader(lines, body)) : 0;
  const row = skip + lines[index].row + 1;
  const isSure = options.header || named === index || index === lines.length - 1;
  if (!isSure && isData(lines[index], body) && !hasNumberedNames(lines[index], body)) {
    const without = "If there is no header, use { header: false } (--no-header).";
    const advice = `${without} If these are names, use { header: true } (--header).`;
    throw new FoldwiseError("ambiguous-data", `${place}, row ${row} looks like data, not column names. ${advice}`);
  }
  const above = `left out ${counted(index, "row")} above it`;
  const notes = index > 0 ? [`Took row ${row} as the header, and ${above}. The skip option (--skip) sets this.`] : [];
  return headerAt(lines.slice(index), body, options, skip, notes);
}
