import { isTable } from "./build.ts";
import { Cells } from "./cells/cells.ts";
import { isMissingLabel } from "./cells/missing.ts";
import type { Column, ColumnSchema } from "./column.ts";
import { tidyText } from "./labels.ts";
import { looseMatcher, matchColumns, unknownColumn } from "./names.ts";
import { checkRow } from "./objects.ts";
import { sourceOf } from "./sources.ts";
import type { TableLike } from "./table.ts";
import { cellsFromValues, locateIndex, trainedColumn } from "./values.ts";

type Fields = Record<string, unknown>;

const PLACE = "The rows";

/** Undefined for what every object inherits, such as `constructor`, but not for a getter of the row's class. */
function fieldOf(row: Fields, name: string): unknown {
  const value = row[name];
  return typeof value === "function" || (name === "__proto__" && !Object.hasOwn(row, name)) ? undefined : value;
}

function cellsOf(rows: readonly Fields[], name: string, wanted: ReadonlySet<string>): Cells {
  const cells = new Cells(PLACE, rows.length);
  let isFound = rows.length === 0;
  let alias = name;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    let value = fieldOf(row, name);
    if (value === undefined && !Object.hasOwn(row, name)) {
      if (!Object.hasOwn(row, alias)) alias = looseMatcher(Object.keys(row), wanted)(name) ?? alias;
      if (!Object.hasOwn(row, alias)) continue;
      value = row[alias];
    }
    isFound = true;
    cells.set(index, value);
  }
  if (!isFound) throw unknownColumn(name, Object.keys(rows[0]), "the rows", " Give null for a missing value.");
  return cells;
}

/** The shortcut for serving one row: its value as a column, when it already has the training type. */
function singleValue(row: Fields, { name, type, written }: ColumnSchema): Column | undefined {
  if (written?.missing) return undefined;
  const value = row[name];
  if (type === "category") {
    const label = typeof value === "string" ? tidyText(value) : "";
    return isMissingLabel(label) ? undefined : { type, codes: new Int32Array(1), levels: [label] };
  }
  if (typeof value !== type) return undefined;
  const values = new Float64Array(1);
  values[0] = Number(value);
  return { type, values };
}

function conformRows(rows: readonly unknown[], schema: readonly ColumnSchema[]): Column[] {
  for (let index = 0; index < rows.length; index++) checkRow(rows[index], locateIndex, index);
  const objects = rows as readonly Fields[];
  let wanted: Set<string> | undefined;
  return schema.map((column) => {
    const single = objects.length === 1 ? singleValue(objects[0], column) : undefined;
    if (single) return single;
    wanted ??= new Set(schema.map(({ name }) => name));
    return trainedColumn(column, cellsOf(objects, column.name, wanted));
  });
}

/** The schema's columns under the schema's types. Names match in any order and, where unambiguous, any letter case. */
export function conform(data: TableLike, schema: readonly ColumnSchema[]): Column[] {
  if (Array.isArray(data)) return conformRows(data, schema);
  const wanted = schema.map(({ name }) => name);
  if (!isTable(data)) {
    const { names, cellsAt } = sourceOf(data);
    return matchColumns(names, wanted).map((position, index) => trainedColumn(schema[index], cellsAt(position)));
  }
  return matchColumns(data.names, wanted).map((position, index) => {
    const column = data.columns[position];
    const { type, written } = schema[index];
    const isReadAlike =
      column.type === type && (written?.missing ?? []).every((word) => column.written?.missing?.includes(word));
    return isReadAlike
      ? column
      : trainedColumn(schema[index], cellsFromValues(PLACE, data.column(data.names[position])));
  });
}
