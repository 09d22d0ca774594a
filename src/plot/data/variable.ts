import { counted, FoldwiseError, quote } from "../../common/index.ts";
import { codeColumn } from "../../formula/index.ts";
import { quantile } from "../../math/index.ts";
import type { Column, Table } from "../../table/index.ts";
import { type Axis, categoryAxis, numberAxis } from "../drawing/axis.ts";
import { numberText } from "../drawing/text.ts";
import { dateText } from "../drawing/ticks.ts";

/** A column as places on an axis: numbers, days, or positions in `levels`. What cannot be drawn is not finite. */
export interface Variable {
  readonly name: string;
  readonly values: Float64Array;
  readonly levels?: readonly string[];
  readonly isDate?: boolean;
}

export type Grouping = Variable & { readonly levels: readonly string[] };

const MOST_LEVELS = 30;
const MOST_GROUPS = 14;

/** The levels that have rows. Past `most`, the rarest become one. */
export function levelsOf(
  name: string,
  codes: ArrayLike<number>,
  names: readonly unknown[],
  most = MOST_GROUPS,
): Grouping {
  const counts = new Int32Array(names.length);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) counts[codes[row]]++;
  const present = [...counts.keys()].filter((code) => counts[code] > 0);
  const commonest = (): number[] => present.toSorted((a, b) => counts[b] - counts[a]).slice(0, most - 1);
  const kept = present.length > most ? commonest().sort((a, b) => a - b) : present;
  const places = new Int32Array(names.length).fill(kept.length);
  for (const [place, code] of kept.entries()) places[code] = place;
  const values = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) values[row] = codes[row] >= 0 ? places[codes[row]] : NaN;
  const levels = kept.map((code) => String(names[code]));
  if (kept.length < present.length) levels.push(counted(present.length - kept.length, "other"));
  return { name, values, levels };
}

export function columnVariable(name: string, column: Column, most = MOST_LEVELS): Variable {
  if (column.type === "category") return levelsOf(name, column.codes, column.levels, most);
  if (column.type === "boolean") return levelsOf(name, column.values, [false, true]);
  return { name, values: column.values, isDate: column.type === "date" };
}

export function variableOf(table: Table, name: string, most?: number): Variable {
  const variable = columnVariable(name, table.stored(name), most);
  if (variable.values.some(Number.isFinite)) return variable;
  throw new FoldwiseError("too-little-data", `The column ${quote(name)} has no values to draw.`);
}

export function numericVariable(owner: string, table: Table, name: string): Variable {
  const variable = variableOf(table, name);
  if (!variable.levels) return variable;
  throw new FoldwiseError("bad-data", `${owner} needs numbers or dates in ${quote(name)}, which holds categories.`);
}

export function sortedFinite(values: Float64Array): Float64Array {
  const sorted = values.toSorted();
  return sorted.subarray(sorted.lastIndexOf(-Infinity) + 1, sorted.findLastIndex(Number.isFinite) + 1);
}

function hasFewValues(values: Float64Array, most: number): boolean {
  const seen = new Set<number>();
  return values.every((value) => Number.isNaN(value) || seen.add(value).size <= most);
}

/** Any column as groups. Numbers with many values are cut at their quartiles. */
export function groupingOf(table: Table, name: string, most = MOST_GROUPS): Grouping {
  const variable = variableOf(table, name, most);
  if (variable.levels) return variable as Grouping;
  const { values, isDate } = variable;
  if (hasFewValues(values, most)) {
    const { codes, levels } = codeColumn({ type: "number", values });
    return levelsOf(name, codes, isDate ? (levels as number[]).map(dateText) : levels, most);
  }
  const sorted = sortedFinite(values);
  const cuts = [0, 0.25, 0.5, 0.75, 1].map((share) => quantile(sorted, share));
  const texts = cuts.map((cut) => (isDate ? dateText(Math.round(cut)) : numberText(cut, 4)));
  const codes = values.map((value) =>
    Number.isFinite(value) ? cuts.findIndex((cut, at) => at > 0 && value <= cut) - 1 : NaN,
  );
  return levelsOf(
    name,
    codes,
    texts.slice(1).map((text, at) => `${texts[at]} to ${text}`),
  );
}

export function axisOf({ name, values, levels, isDate }: Variable, ...others: readonly ArrayLike<number>[]): Axis {
  if (levels) return categoryAxis(name, levels);
  return {
    ...numberAxis(name, values, ...others),
    scale: isDate ? "date" : values.every(Number.isInteger) ? "whole" : undefined,
  };
}

/** The rows of each group that have a value in every one of `variables`. Without a grouping, there is one group. */
export function rowsByGroup(grouping: Grouping | undefined, ...variables: readonly Variable[]): Int32Array[] {
  const groups = grouping?.values.slice() ?? new Float64Array(variables[0].values.length);
  for (const { values } of variables) {
    for (let row = 0; row < groups.length; row++) if (!Number.isFinite(values[row])) groups[row] = NaN;
  }
  const sizes = new Int32Array(grouping?.levels.length ?? 1);
  for (let row = 0; row < groups.length; row++) if (groups[row] >= 0) sizes[groups[row]]++;
  if (sizes.every((size) => size === 0)) {
    const names = [...variables, ...(grouping ? [grouping] : [])].map(({ name }) => quote(name)).join(" and ");
    throw new FoldwiseError("too-little-data", `No row has a value for all of ${names}.`);
  }
  const members = Array.from(sizes, (size) => new Int32Array(size));
  for (let row = groups.length - 1; row >= 0; row--)
    if (groups[row] >= 0) members[groups[row]][--sizes[groups[row]]] = row;
  return members;
}

export function missingNote(table: Table, members: readonly Int32Array[]): string | false {
  const missing = members.reduce((rest, rows) => rest - rows.length, table.rowCount);
  return missing > 0 && `Left out: ${counted(missing, "row")} with a missing or infinite value.`;
}
