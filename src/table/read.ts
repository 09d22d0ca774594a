import { readBytes } from "#platform/table/files";
import { table } from "./build.ts";
import type { Table } from "./table.ts";

/** Reads a table from a CSV file. */
export async function readTable(path: string): Promise<Table> {
  const { default: papa } = await import("papaparse");
  const text = new TextDecoder().decode(await readBytes(path));
  const [header, ...rows] = papa.parse<string[]>(text, { skipEmptyLines: true }).data;
  const columns = header.map((name, index) => {
    const cells = rows.map((row) => (row[index] === "NA" || row[index] === "" ? null : (row[index] ?? null)));
    const isNumeric = cells.every((cell) => !Number.isNaN(Number(cell)));
    return [name || `column${index + 1}`, isNumeric ? cells.map((cell) => cell && Number(cell)) : cells];
  });
  return table(Object.fromEntries(columns));
}
