import { allocate, FoldwiseError, quote } from "../common/index.ts";
import { type Column, type ColumnType, cellText, MILLISECONDS_PER_DAY } from "./column.ts";
import { categoryColumn, tidyText } from "./labels.ts";

function kindOf(value: unknown): ColumnType | undefined {
  if (typeof value === "number") return Number.isNaN(value) ? undefined : "number";
  if (typeof value === "string") return value === "" ? undefined : "category";
  if (typeof value === "boolean") return "boolean";
  if (typeof value === "bigint") return "number";
  return value instanceof Date ? "date" : undefined;
}

/** A column from JavaScript values, of the type given or else of the first value's. */
export function columnFromValues(name: string, values: ArrayLike<unknown>, wanted?: ColumnType): Column {
  let type = wanted;
  for (let row = 0; type === undefined && row < values.length; row++) type = kindOf(values[row]);
  if (type === "category") return textColumn(values);
  const numbers = allocate<Float64Array>(Float64Array, values.length);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (typeof value === "number") numbers[row] = value;
    else if (value === null || value === undefined || value === "") numbers[row] = NaN;
    else {
      numbers[row] = type === "date" ? new Date(value as Date).getTime() / MILLISECONDS_PER_DAY : Number(value);
      if (Number.isNaN(numbers[row])) {
        throw new FoldwiseError("bad-data", `Row ${row + 1}, column ${quote(name)}: ${quote(value)} is no ${type}.`);
      }
    }
  }
  return { type: type ?? "number", values: numbers };
}

function textColumn(values: ArrayLike<unknown>): Column {
  const codes = allocate<Int32Array>(Int32Array, values.length).fill(-1);
  const positions = new Map<string, number>();
  for (let row = 0; row < values.length; row++) {
    if (kindOf(values[row]) === undefined) continue;
    const text = cellText(values[row] as string);
    if (!positions.has(text)) positions.set(text, positions.size);
    codes[row] = positions.get(text) as number;
  }
  return categoryColumn(codes, [...positions.keys()].map(tidyText));
}
