import { expect } from "vitest";
import { FoldwiseError } from "../../src/common/index.ts";
import { type ReadOptions, readTable, type Table } from "../../src/table/index.ts";

export const read = (text: string, options?: ReadOptions) => readTable(new File([text], "data.csv"), options);

export const contents = (table: Table) => Object.fromEntries(table.names.map((name) => [name, table.column(name)]));

export const typesOf = (table: Table) => table.columns.map(({ type }) => type);

/** A file with the given cells, as typed, in its second column. */
export const columnFile = (cells: string[], separator = ",") =>
  [`id${separator}x`, ...cells.map((cell, row) => `${row}${separator}${cell}`)].join("\n");

export async function cellsOf(cells: string[], options?: ReadOptions, separator = ",") {
  return (await read(columnFile(cells, separator), options)).column("x");
}

export async function refusal(attempt: Promise<unknown> | (() => unknown)): Promise<FoldwiseError> {
  const error = await (typeof attempt === "function" ? Promise.resolve().then(attempt) : attempt).then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(FoldwiseError);
  return error;
}

export async function* inPieces(bytes: Uint8Array, size: number) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

export const day = (iso: string) => new Date(iso.includes("T") ? `${iso}Z` : iso);
