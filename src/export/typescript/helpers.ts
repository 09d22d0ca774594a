import type { ColumnType } from "../../table/index.ts";

/** The functions that an exported module may need, as source. */
export const HELPERS = {
  badCell: `function badCell(name: string, expected: string): never {
  throw new TypeError(\`Column \${JSON.stringify(name)} must be \${expected}. Give null for a missing value.\`);
}`,
  readNumber: `function readNumber(row: Row, name: keyof Row): number {
  const cell: unknown = row[name];
  if (cell === null) return NaN;
  return typeof cell === "number" ? cell : badCell(name, "a number");
}`,
  readBoolean: `function readBoolean(row: Row, name: keyof Row): number {
  const cell: unknown = row[name];
  if (cell === null) return NaN;
  return typeof cell === "boolean" || cell === 0 || cell === 1 ? Number(cell) : badCell(name, "true or false");
}`,
  readDate: String.raw`/** Days since 1970-01-01. A time without a zone is in UTC. */
function readDate(row: Row, name: keyof Row): number {
  const cell: unknown = row[name];
  if (cell === null) return NaN;
  if (cell instanceof Date) return cell.getTime() / 86400000;
  const parts = /^(\d{4}-\d\d-(\d\d))(?:[T ]([\d:.]+)(Z|[+-]\d\d:\d\d)?)?$/.exec(String(cell));
  const isDay = parts !== null && new Date(parts[1] + "T00:00Z").getUTCDate() === Number(parts[2]);
  const time = isDay ? Date.parse(parts[1] + "T" + (parts[3] ?? "00:00") + (parts[4] ?? "Z")) : NaN;
  return Number.isNaN(time) ? badCell(name, "a Date, or text such as 2024-03-31") : time / 86400000;
}`,
  readText: String.raw`function readText(row: Row, name: keyof Row): string {
  const cell: unknown = row[name];
  if (cell === null) return "";
  if (!["string", "number", "boolean"].includes(typeof cell)) badCell(name, "text");
  return String(cell).replace(/[\0\u200b\u2060\ufeff]/g, "").normalize().trim();
}`,
  isMissing: `function isMissing(value: number | string): boolean {
  return value === "" || Number.isNaN(value);
}`,
  isAmong: `function isAmong(value: number | string, keys: (number | string)[]): boolean {
  return keys.includes(value);
}`,
  ifFinite: `function ifFinite(value: number): number {
  return Number.isFinite(value) ? value : NaN;
}`,
  failWith: `function failWith(message: string, value: number | string): boolean {
  throw new RangeError(message + JSON.stringify(value));
}`,
};

export type HelperName = keyof typeof HELPERS;

/** For each type of column: its reader, and the type of its cells. */
export const READERS: Record<ColumnType, readonly [reader: HelperName, type: string]> = {
  number: ["readNumber", "number"],
  boolean: ["readBoolean", "boolean"],
  date: ["readDate", "Date | string"],
  category: ["readText", "string"],
};
