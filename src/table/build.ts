import { checkOptions, counted, FoldwiseError, quote } from "../common/index.ts";
import { assemble, chooseColumns } from "./assemble.ts";
import type { Cells } from "./cells/cells.ts";
import { type CellOptions, cellOptions, styleOfValues } from "./cells/rules.ts";

import { foreignColumns } from "./foreign.ts";
import { checkShape } from "./limits.ts";
import { checkRow, ObjectCollector } from "./objects.ts";
import type { Table, TableLike } from "./table.ts";
import { cellsFromValues, memoryRules } from "./values.ts";

const PLACE = "The table";

interface Found {
  readonly names: readonly string[];
  readonly cells: readonly Cells[];
  readonly rowCount: number;
}

/** Known by its shape, since a page or a process may hold two copies of this library. */
function isTable(data: unknown): data is Table {
  return typeof (data as Table | undefined)?.stored === "function";
}

function fromRows(rows: readonly unknown[]): Found {
  const { locate } = memoryRules("typed");
  const collector = new ObjectCollector(PLACE, rows.length);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    checkRow(row, locate, index);
    collector.add(row);
  }
  return collector;
}

function fromArrays(entries: readonly (readonly [string, ArrayLike<unknown>])[]): Found {
  const rowCount = entries[0]?.[1]?.length ?? 0;
  for (const [name, values] of entries) {
    if (!Array.isArray(values) && !ArrayBuffer.isView(values)) {
      throw new FoldwiseError(
        "bad-data",
        `The column ${quote(name)} must be an array. To give one row, put it in an array: [row].`,
      );
    }
    if (values.length !== rowCount) {
      const lengths = `${counted(values.length, "value")}, but ${quote(entries[0][0])} has ${rowCount}`;
      throw new FoldwiseError("bad-data", `The column ${quote(name)} has ${lengths}. All must be of one length.`);
    }
  }
  checkShape(PLACE, rowCount, entries.length);
  return {
    names: entries.map(([name]) => name),
    cells: entries.map(([, values]) => cellsFromValues(PLACE, values)),
    rowCount,
  };
}

function findCells(data: unknown): Found {
  if (Array.isArray(data)) return fromRows(data);
  if (data instanceof Promise)
    throw new FoldwiseError("bad-data", "Expected a table, not a promise. Is an await missing?");
  if (typeof data !== "object" || data === null) {
    const advice = typeof data === "string" ? " To read a file, use await readTable(path)." : "";
    throw new FoldwiseError("bad-data", `Expected a table or an array of objects, not ${quote(data)}.${advice}`);
  }
  return fromArrays(foreignColumns(data) ?? (data instanceof Map ? [...data] : Object.entries(data)));
}

/** A table from row objects, from an object with an array for each column, or from an Arrow or Arquero table. */
export function table(data: TableLike | Readonly<Record<string, ArrayLike<unknown>>>, options?: CellOptions): Table {
  const checked = checkOptions<CellOptions>("table", cellOptions(), options);
  if (isTable(data)) {
    return options === undefined
      ? data
      : table(Object.fromEntries(data.names.map((name) => [name, data.column(name)])), checked);
  }
  const { names, cells, rowCount } = findCells(data);
  const rules = { ...memoryRules("typed", checked), style: styleOfValues(cells) };
  return assemble(chooseColumns(names, checked, "the table"), cells, rowCount, rules);
}

/** The table itself, or one built from the data given. */
export function asTable(data: TableLike): Table {
  return isTable(data) ? data : table(data);
}
