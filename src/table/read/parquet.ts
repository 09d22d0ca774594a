import { parquetMetadata, parquetScan, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { Cells } from "../cells/cells.ts";
import { checkBytes, LIMITS } from "../limits.ts";
import type { Table } from "../table.ts";
import { damagedError } from "./failures.ts";
import type { ReadOptions } from "./options.ts";
import { allBytes, type Input } from "./source.ts";
import { type TypedFile, tableFromTyped } from "./typed.ts";

async function openParquet(name: string, file: ArrayBuffer): Promise<TypedFile> {
  const metadata = parquetMetadata(file);
  const unpackedBytes = metadata.row_groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0);
  checkBytes(`${name}, unpacked`, unpackedBytes, LIMITS.textBytes, "Split it into smaller files.");
  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  const rowCount = metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  const scan = await parquetScan({ file, metadata, compressors });
  const cellsAt = async (position: number): Promise<Cells> => {
    const cells = new Cells(name, rowCount);
    for (const range of scan.ranges) {
      const values = await scan.readColumn({ ...range, column: names[position] });
      if (values.length !== range.rowEnd - range.rowStart) throw new Error("a column is not as long as the table");
      for (let index = 0; index < values.length; index++) cells.set(range.rowStart + index, values[index]);
    }
    return cells;
  };
  return { name, names, rowCount, cellsAt };
}

export async function* readParquet(input: Input, options: ReadOptions): AsyncGenerator<Table> {
  const { buffer } = await allBytes(input, LIMITS.binaryBytes);
  yield await openParquet(input.name, buffer)
    .then((file) => tableFromTyped(file, options))
    .catch((error) => Promise.reject(damagedError(input.name, "Parquet", error)));
}
