// A table on disk, as table.json and one file of raw values for each column, so that no contender's parser is involved.
import { closeSync, openSync, readFileSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Table } from "foldwise";
import { allocate } from "../src/common/index.ts";
import type { Column } from "../src/table/index.ts";

interface Description {
  readonly rows: number;
  readonly columns: readonly { name: string; type: Column["type"]; levels?: readonly string[] }[];
}

export function writeExchange(table: Table, folder: string): void {
  const columns = table.columns.map((column, index) => {
    writeFileSync(join(folder, `${index}.bin`), column.type === "category" ? column.codes : column.values);
    return {
      name: table.names[index],
      type: column.type,
      levels: column.type === "category" ? column.levels : undefined,
    };
  });
  writeFileSync(join(folder, "table.json"), JSON.stringify({ rows: table.rowCount, columns } satisfies Description));
}

/** The stored columns of the table in `folder`, read straight into place so that peak memory counts them once. */
export function readExchange(folder: string): { names: string[]; columns: Column[] } {
  const { rows, columns }: Description = JSON.parse(readFileSync(join(folder, "table.json"), "utf8"));
  const read = <Values extends Float64Array | Int32Array>(index: number, values: Values): Values => {
    const file = openSync(join(folder, `${index}.bin`), "r");
    readSync(file, values);
    closeSync(file);
    return values;
  };
  return {
    names: columns.map(({ name }) => name),
    columns: columns.map(({ type, levels = [] }, index) =>
      type === "category"
        ? { type, levels, codes: read(index, allocate<Int32Array>(Int32Array, rows)) }
        : { type, values: read(index, allocate<Float64Array>(Float64Array, rows)) },
    ),
  };
}
