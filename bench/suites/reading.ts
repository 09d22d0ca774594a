import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { readTable, type Table } from "foldwise";
import { csvText } from "../../src/table/index.ts";
import { benchmark, type Case } from "../case.ts";
import { type Shape, simulate } from "../tables.ts";

const ROWS_IN_WRITE = 20_000;

function rounded(table: Table, decimals: number): Table {
  for (const column of table.columns) {
    if (column.type === "number") column.values.set(column.values.map((value) => Number(value.toFixed(decimals))));
  }
  return table;
}

function writeCsv(table: Table, folder: string): string {
  const path = join(folder, "table.csv");
  for (let start = 0; start < table.rowCount; start += ROWS_IN_WRITE) {
    const rows = Array.from({ length: Math.min(ROWS_IN_WRITE, table.rowCount - start) }, (_, row) => start + row);
    appendFileSync(path, csvText(table.take(rows), { header: start === 0 }));
  }
  return path;
}

function reading(name: string, shape: Shape, decimals?: number): Case {
  return benchmark({
    name,
    target: 1,
    data: () => (decimals === undefined ? simulate(shape) : rounded(simulate(shape), decimals)),
    prepare: writeCsv,
    run: (_, path) => readTable(path),
    score: (table) =>
      table.column("y").reduce((sum: number, value) => sum + Math.abs(Number(value)), 0) / table.rowCount,
    peers: [{ name: "pandas", script: "reading.py" }],
  });
}

export const cases = [
  reading("CSV of 150,000 × 30, four decimals", { rows: 150_000, columns: 30 }, 4),
  reading("CSV of 150,000 × 30, all digits", { rows: 150_000, columns: 30 }),
  reading("CSV of 1,000,000 × 30, six decimals", { rows: 1_000_000, columns: 30 }, 6),
];
