import { FoldwiseError, formatCount } from "../common/index.ts";

const MEGABYTE = 2 ** 20;

/** The most that is read. docs/data.md states each of these. */
export const LIMITS = {
  columns: 100_000,
  cells: 500_000_000,
  sheetCells: 50_000_000,
  /** In one column. A JavaScript Map holds no more than 2²⁴ keys. */
  distinctTexts: 16_000_000,
  rowBytes: 16 * MEGABYTE,
  textBytes: 8192 * MEGABYTE,
  /** Parquet and Arrow are held whole while they are read. */
  binaryBytes: 2047 * MEGABYTE,
  /** JSON and the XML in a workbook become JavaScript objects, many times their size. */
  documentBytes: 400 * MEGABYTE,
  /** Real tables compress some 3 to 30 times. The ratio counts only past `freeExpansionBytes`. */
  expansion: 200,
  freeExpansionBytes: 32 * MEGABYTE,
} as const;

export function tooLarge(place: string, what: string, advice: string): FoldwiseError {
  return new FoldwiseError("limit-exceeded", `${place}: ${what}, which is the limit. ${advice}`);
}

export function checkBytes(place: string, bytes: number, most: number, advice: string): void {
  if (bytes > most) throw tooLarge(place, `more than ${formatCount(most / MEGABYTE)} MB`, advice);
}

export function checkShape(place: string, rowCount: number, columnCount: number): void {
  if (columnCount > LIMITS.columns) {
    throw tooLarge(place, `more than ${formatCount(LIMITS.columns)} columns`, "Each row must be one observation.");
  }
  if (rowCount * columnCount > LIMITS.cells) {
    throw tooLarge(place, `more than ${formatCount(LIMITS.cells)} cells`, "Read fewer columns or rows.");
  }
}

export function checkExpansion(place: string, packedBytes: number, unpackedBytes: number): void {
  if (unpackedBytes > LIMITS.freeExpansionBytes && unpackedBytes > LIMITS.expansion * packedBytes) {
    throw tooLarge(place, `it unpacks to more than ${LIMITS.expansion} times its size`, "Give it as a plain CSV file.");
  }
}
