import { FoldwiseError } from "../common/index.ts";
import { ColumnarTable, fromColumns } from "./columnar.ts";
import type { Table, TableLike } from "./table.ts";
import { columnFromValues } from "./values.ts";

/** A table from an array of row objects, or from an object with one array for each column. */
export function table(data: TableLike | Readonly<Record<string, ArrayLike<unknown>>>): Table {
  if (data instanceof ColumnarTable) return data;
  if (typeof data !== "object" || data === null)
    throw new FoldwiseError("bad-data", "Expected a table or an array of objects.");
  const named = new Map<string, unknown[]>(Array.isArray(data) ? [] : Object.entries(data));
  if (Array.isArray(data)) {
    for (const [row, object] of data.entries()) {
      for (const name in object) {
        if (!named.has(name)) named.set(name, new Array(data.length));
        (named.get(name) as unknown[])[row] = object[name];
      }
    }
  }
  return fromColumns(
    [...named.keys()],
    Array.from(named, ([name, values]) => columnFromValues(name, values)),
  );
}

/** The table itself, or one built from the rows given. */
export function asTable(data: TableLike): Table {
  return table(data);
}
