import { counted, FoldwiseError, quote } from "../common/index.ts";
import { Cells } from "./cells/cells.ts";
import { checkShape } from "./limits.ts";
import { checkRow, ObjectCollector } from "./objects.ts";
import type { ArqueroTable, ArrowTable, ArrowType } from "./table.ts";
import { cellsFromValues, locateIndex } from "./values.ts";

const PLACE = "The table";
// Type numbers of the Arrow format.
const DECIMAL = 7;
const DATE = 8;
const TIMESTAMP = 10;

/** Data in memory, whose columns are gathered only when asked for. */
export interface ColumnSource {
  readonly names: readonly string[];
  readonly rowCount: number;
  cellsAt(position: number): Cells;
}

/** Arrow's libraries hand over dates as milliseconds, and apache-arrow hands over decimals unscaled. */
function converterOf(type: ArrowType): ((value: unknown) => unknown) | undefined {
  const { typeId, scale = 0 } = type.dictionary ?? type;
  if (typeId === DATE || typeId === TIMESTAMP) return (value) => new Date(Number(value));
  if (typeId === DECIMAL) return (value) => (typeof value === "number" ? value : Number(`${String(value)}e${-scale}`));
  return undefined;
}

function cellsFromIterable(values: Iterable<unknown>, rowCount: number, convert?: (value: unknown) => unknown): Cells {
  const cells = new Cells(PLACE, rowCount);
  let row = 0;
  for (const value of values) {
    if (row === rowCount) break;
    cells.set(row++, convert && value !== null ? convert(value) : value);
  }
  return cells;
}

export function arrowSource(table: ArrowTable): ColumnSource {
  const { schema, numRows } = table;
  return {
    names: schema.fields.map(({ name }) => name),
    rowCount: numRows,
    cellsAt: (position) =>
      cellsFromIterable(table.getChildAt(position) ?? [], numRows, converterOf(schema.fields[position].type)),
  };
}

/** Unlike Arquero's other accessors, `values` keeps to the table's filter and order. */
function arqueroSource(table: ArqueroTable): ColumnSource {
  const [names, rowCount] = [table.columnNames(), table.numRows()];
  return { names, rowCount, cellsAt: (position) => cellsFromIterable(table.values(names[position]), rowCount) };
}

function rowSource(rows: readonly unknown[]): ColumnSource {
  const collector = new ObjectCollector(PLACE, rows.length);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    checkRow(row, locateIndex, index);
    collector.add(row);
  }
  return { names: collector.names, rowCount: rows.length, cellsAt: (position) => collector.cells[position] };
}

function arraySource(entries: readonly (readonly [string, ArrayLike<unknown>])[]): ColumnSource {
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
    names: entries.map(([name]) => String(name)),
    rowCount,
    cellsAt: (position) => cellsFromValues(PLACE, entries[position][1]),
  };
}

/** Arrow and Arquero tables are known by their methods, so that neither library is needed. */
export function sourceOf(data: unknown): ColumnSource {
  if (Array.isArray(data)) return rowSource(data);
  if (data instanceof Promise)
    throw new FoldwiseError("bad-data", "Expected a table, not a promise. Is an await missing?");
  if (typeof data !== "object" || data === null) {
    const advice = typeof data === "string" ? " To read a file, use await readTable(path)." : "";
    throw new FoldwiseError("bad-data", `Expected a table or an array of objects, not ${quote(data)}.${advice}`);
  }
  if (typeof (data as ArrowTable).getChildAt === "function") return arrowSource(data as ArrowTable);
  if (typeof (data as ArqueroTable).columnNames === "function") return arqueroSource(data as ArqueroTable);
  return arraySource(data instanceof Map ? [...data] : Object.entries(data));
}
