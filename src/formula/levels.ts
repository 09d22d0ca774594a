import { allocate } from "../common/index.ts";
import { type Column, type Label, labelKey, MILLISECONDS_PER_DAY, type NumericColumn } from "../table/index.ts";
import { MISSING, UNSEEN } from "./frame.ts";
import { printLevel } from "./print.ts";

/** Codes with the labels that they stand for. */
export interface Coded {
  readonly codes: Int32Array;
  readonly levels: readonly Label[];
}

/** A stored number as a level: a date becomes its ISO text. */
export function labelOf(value: number, type: Column["type"]): Label {
  if (type === "boolean") return value !== 0;
  const date = type === "date" ? new Date(Math.round(value * MILLISECONDS_PER_DAY)).toJSON() : null;
  return date?.replace("T00:00:00.000Z", "") ?? value + 0;
}

const codedColumns = new WeakMap<Column, Coded>();

/** Any column as codes of its sorted distinct values. Columns never change, so each is coded once for all folds. */
export function codeColumn(column: Column): Coded {
  if (column.type === "category") return column;
  if (!codedColumns.has(column)) codedColumns.set(column, codeNumbers(column));
  return codedColumns.get(column) as Coded;
}

function codeNumbers({ values, type }: NumericColumn): Coded {
  const positions = new Map<number, number>();
  const codes = allocate<Int32Array>(Int32Array, values.length);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    let code = Number.isFinite(value) ? positions.get(value) : MISSING;
    if (code === undefined) {
      code = positions.size;
      positions.set(value, code);
    }
    codes[row] = code;
  }
  const sorted = [...positions.keys()].sort((first, second) => first - second);
  const ranks = new Int32Array(sorted.length);
  for (const [rank, value] of sorted.entries()) ranks[positions.get(value) as number] = rank;
  return { codes: recode(codes, ranks), levels: sorted.map((value) => labelOf(value, type)) };
}

/** Each code through `mapping`, and `UNSEEN` to `unseen`. The same array comes back when nothing would change. */
export function recode(codes: Int32Array, mapping: ArrayLike<number>, unseen = UNSEEN): Int32Array {
  let unchanged = 0;
  while (unchanged < mapping.length && mapping[unchanged] === unchanged) unchanged++;
  if (unchanged === mapping.length && unseen === UNSEEN) return codes;
  const recoded = allocate<Int32Array>(Int32Array, codes.length);
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    recoded[row] = code >= 0 ? mapping[code] : code === MISSING ? MISSING : unseen;
  }
  return recoded;
}

/** How many of `rows` have each level, or their total weight. `weights` go with the entries of `rows`. */
export function levelTotals(codes: Int32Array, count: number, rows: Int32Array, weights?: Float64Array): Float64Array {
  const totals = new Float64Array(count);
  for (let index = 0; index < rows.length; index++) {
    const code = codes[rows[index]];
    if (code >= 0) totals[code] += weights ? weights[index] : 1;
  }
  return totals;
}

/** The position of a level that the user named, who may have typed the number 1 as "1", or −1. */
export function findLevel(levels: readonly Label[], wanted: Label): number {
  const text = String(wanted).normalize();
  return levels.findIndex((level) => String(level) === text || printLevel(level) === text);
}

/** Levels cut down to those that occur. */
export interface PresentLevels {
  readonly levels: Label[];
  readonly shares: Float64Array;
  /** From the old codes to the new, with `UNSEEN` for the levels that are gone. */
  readonly mapping: Int32Array;
}

/** The levels with a total above zero, in their order but for the one at `reference`, which goes first. */
export function presentLevels(levels: readonly Label[], totals: Float64Array, reference = -1): PresentLevels {
  const kept = totals[reference] > 0 ? [reference] : [];
  let sum = 0;
  for (let code = 0; code < totals.length; code++) {
    sum += totals[code];
    if (totals[code] > 0 && code !== reference) kept.push(code);
  }
  const mapping = new Int32Array(levels.length).fill(UNSEEN);
  const shares = new Float64Array(kept.length);
  for (let position = 0; position < kept.length; position++) {
    mapping[kept[position]] = position;
    shares[position] = totals[kept[position]] / sum;
  }
  return { levels: kept.map((code) => levels[code]), shares, mapping };
}

/** Finds training levels by label, or else by a spelling that only one of them has, as "yes" finds "Yes". */
function levelFinder(levels: readonly Label[]): (label: Label) => number {
  const exact = new Map(levels.map((level, code) => [level, code]));
  let loose: Map<string, number> | undefined;
  return (label) => {
    const code = exact.get(label);
    if (code !== undefined || typeof label !== "string") return code ?? UNSEEN;
    if (!loose) {
      loose = new Map();
      for (const [position, level] of levels.entries()) {
        const key = labelKey(String(level));
        loose.set(key, loose.has(key) ? UNSEEN : position);
      }
    }
    return loose.get(labelKey(label)) ?? UNSEEN;
  };
}

/** Codes new columns by the training levels. */
export function levelCoder(levels: readonly Label[]): (column: Column) => Int32Array {
  const find = levelFinder(levels);
  return (column) => {
    if (column.type === "category") return recode(column.codes, column.levels.map(find));
    const { values, type } = column;
    const codes = allocate<Int32Array>(Int32Array, values.length);
    for (let row = 0; row < values.length; row++) {
      codes[row] = Number.isFinite(values[row]) ? find(labelOf(values[row], type)) : MISSING;
    }
    return codes;
  };
}
