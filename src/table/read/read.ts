import { checkOptions } from "../../common/index.ts";
import type { Table } from "../table.ts";
import { type ReadOptions, readOptions, type TableSource } from "./options.ts";

const CELLS_IN_BATCH = 2 ** 19;

async function* read(owner: string, source: TableSource, options: unknown, batchCells: number): AsyncGenerator<Table> {
  const checked = checkOptions<ReadOptions>(owner, readOptions(), options);
  const { readFormat } = await import("./formats.ts");
  yield* readFormat(source, checked, batchCells);
}

/** Reads CSV or TSV, xlsx, JSON, JSON Lines, Parquet or Arrow, gzipped or not. Its `notes` say what was decided. */
export async function readTable(source: TableSource, options?: ReadOptions): Promise<Table> {
  const tables: Table[] = [];
  for await (const table of read("readTable", source, options, Infinity)) tables.push(table);
  return tables[0];
}

/** Reads a file as one or more tables in a row. For CSV and JSON Lines, memory stays constant whatever the size. */
export function readBatches(source: TableSource, options?: ReadOptions): AsyncIterable<Table> {
  return read("readBatches", source, options, CELLS_IN_BATCH);
}

/** All the bytes of a source, unpacked if gzipped, and its name for messages. More than `most` are refused with `advice`. */
export async function readBytes(
  source: TableSource,
  most: number,
  advice: string,
): Promise<{ name: string; bytes: Uint8Array<ArrayBuffer> }> {
  const { allBytes, openInput } = await import("./source.ts");
  const input = await openInput(source);
  return { name: input.name, bytes: await allBytes(input, most, advice).finally(input.close) };
}
