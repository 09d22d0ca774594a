import { gather } from "../../common/index.ts";
import { listNames } from "../../formula/index.ts";
import { type CategoryColumn, isUnnamed, type Table } from "../../table/index.ts";

type Reason = "empty" | "constant" | "identifier" | "role";

const REASONS: Record<Reason, readonly [one: string, several: string]> = {
  empty: ["is empty", "are empty"],
  constant: ["is constant", "are constant"],
  identifier: ["looks like an identifier", "look like identifiers"],
  role: ["gives the weights, groups or times", "give the weights, groups or times"],
};

/** Text with this many values, in fewer than twice as many rows, names its rows rather than sorts them into kinds. */
const DOZENS = 24;
const ID_WORD = /(?:^|[^a-z])(?:id|uid|uuid|guid|rowid)(?:$|[^a-z])/i;
const ID_IN_CAMEL_CASE = /[a-z](?:Id|ID)$|^(?:id|ID)[A-Z]/;
const ROW_NUMBER = /^(?:|#|no\.?|index|idx|key|row(?:[ _.]?(?:names?|num(?:ber)?|no))?|unnamed: \d+|\.\.\.\d+)$/i;

function isNamedLikeId(name: string): boolean {
  return isUnnamed(name) || ID_WORD.test(name) || ID_IN_CAMEL_CASE.test(name) || ROW_NUMBER.test(name);
}

/** Some rows, with the same rows once each for when repeats would hide that values are distinct. */
interface Sample {
  readonly rows: Int32Array;
  readonly once: () => Int32Array;
}

function isRising(rows: Int32Array): boolean {
  for (let index = 1; index < rows.length; index++) if (rows[index] <= rows[index - 1]) return false;
  return true;
}

function withoutRepeats(rows: Int32Array, rowCount: number): Int32Array {
  const isSeen = new Uint8Array(rowCount);
  const distinct = new Int32Array(rows.length);
  let count = 0;
  for (let index = 0; index < rows.length; index++) {
    distinct[count] = rows[index];
    count += 1 - isSeen[rows[index]];
    isSeen[rows[index]] = 1;
  }
  return distinct.subarray(0, count);
}

function sampleOf(rows: Int32Array, rowCount: number): Sample {
  let distinct: Int32Array | undefined;
  return { rows, once: () => (distinct ??= isRising(rows) ? rows : withoutRepeats(rows, rowCount)) };
}

function areDistinctIntegers(values: Float64Array, rows: Int32Array): boolean {
  if (values[rows[0]] % 1) return false;
  const sorted = gather(values, rows).sort();
  for (let index = 0; index < sorted.length && !Number.isNaN(sorted[index]); index++) {
    if (!Number.isInteger(sorted[index]) || sorted[index] === sorted[index + 1]) return false;
  }
  return true;
}

function numbersReason(values: Float64Array, { rows }: Sample): Reason | undefined {
  let first = Number.NaN;
  for (let index = 0; index < rows.length; index++) {
    const value = values[rows[index]];
    if (Number.isNaN(first)) first = value;
    else if (value !== first && !Number.isNaN(value)) return undefined;
  }
  return Number.isNaN(first) ? "empty" : "constant";
}

/** The distinct values among the rows and the count of rows that have one, stopping once neither can matter. */
function countText({ codes, levels }: CategoryColumn, rows: Int32Array): { distinct: number; present: number } {
  const isSeen = new Uint8Array(levels.length);
  let [distinct, present] = [0, 0];
  for (let index = 0; index < rows.length && (distinct < 2 || present <= 2 * levels.length); index++) {
    const code = codes[rows[index]];
    if (code < 0) continue;
    present++;
    distinct += 1 - isSeen[code];
    isSeen[code] = 1;
  }
  return { distinct, present };
}

function textReason(column: CategoryColumn, { once }: Sample): Reason | undefined {
  const { distinct, present } = countText(column, once());
  if (distinct < 2) return distinct === 0 ? "empty" : "constant";
  return distinct === present || (distinct >= DOZENS && distinct > present / 2) ? "identifier" : undefined;
}

function reasonToLeaveOut(table: Table, position: number, sample: Sample): Reason | undefined {
  const column = table.columns[position];
  if (column.type === "category") return textReason(column, sample);
  const reason = numbersReason(column.values, sample);
  if (reason || column.type !== "number" || !isNamedLikeId(table.names[position])) return reason;
  return areDistinctIntegers(column.values, sample.once()) ? "identifier" : undefined;
}

/** What `.` stands for. */
export interface Dot {
  readonly names: readonly string[];
  readonly leftOut: ReadonlyMap<string, Reason>;
}

/** Judges the columns by `rows` alone. */
export function resolveDot(table: Table, rows: Int32Array, response: readonly string[], roles: readonly string[]): Dot {
  const sample = sampleOf(rows, table.rowCount);
  const names: string[] = [];
  const leftOut = new Map<string, Reason>();
  const responses = new Set(response);
  for (const [position, name] of table.names.entries()) {
    if (responses.has(name)) continue;
    const reason = roles.includes(name) ? "role" : reasonToLeaveOut(table, position, sample);
    if (reason) leftOut.set(name, reason);
    else names.push(name);
  }
  return { names, leftOut };
}

/** One note for each reason. A column that the formula names needs none. */
export function dotNotes({ leftOut }: Dot, named: ReadonlySet<string>): string[] {
  if (leftOut.size === 0) return [];
  return Object.entries(REASONS).flatMap(([reason, [one, several]]) => {
    const names = [...leftOut.keys()].filter((name) => leftOut.get(name) === reason && !named.has(name));
    if (names.length === 0) return [];
    const advice = reason === "identifier" ? " To use such a column, name it in the formula." : "";
    return `Left out ${listNames(names)}, which ${names.length === 1 ? one : several}.${advice}`;
  });
}
