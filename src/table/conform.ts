import { asTable } from "./build.ts";
import type { Column, ColumnSchema } from "./column.ts";
import { looseMatch, matchColumns, unknownColumn } from "./names.ts";
import type { TableLike } from "./table.ts";
import { columnFromValues } from "./values.ts";

function valuesOf(rows: readonly Record<string, unknown>[], name: string, schema: readonly ColumnSchema[]): unknown[] {
  let isFound = rows.length === 0;
  const values = rows.map((row) => {
    const key = Object.hasOwn(row, name) ? name : looseMatch(name, Object.keys(row), schema);
    isFound ||= key !== undefined;
    return key === undefined ? null : row[key];
  });
  if (!isFound) throw unknownColumn(name, Object.keys(rows[0]), "the rows", " Give null for a missing value.");
  return values;
}

/** The schema's columns under the schema's types. Names match in any order and, where unambiguous, any letter case. */
export function conform(data: TableLike, schema: readonly ColumnSchema[]): Column[] {
  if (Array.isArray(data))
    return schema.map(({ name, type }) => columnFromValues(name, valuesOf(data, name, schema), type));
  const table = asTable(data);
  return matchColumns(table.names, schema).map((position, index) => {
    const { name, type } = schema[index];
    const column = table.columns[position];
    return column.type === type ? column : columnFromValues(name, table.column(table.names[position]), type);
  });
}
