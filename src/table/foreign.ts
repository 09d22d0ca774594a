import { MILLISECONDS_PER_DAY } from "./column.ts";
import type { ArqueroTable, ArrowTable, ArrowType } from "./table.ts";

// Type numbers of the Arrow format. Its libraries use −1 for a dictionary.
const DECIMAL = 7;
const DATE = 8;
const TIMESTAMP = 10;
const LATEST_DATE = 1e8 * MILLISECONDS_PER_DAY;

/** Arrow's libraries hand over dates as milliseconds, and apache-arrow hands over decimals unscaled. */
function converterOf(type: ArrowType): ((value: unknown) => unknown) | undefined {
  const { typeId, scale = 0 } = type.dictionary ?? type;
  if (typeId === DATE || typeId === TIMESTAMP)
    return (value) => (Math.abs(Number(value)) <= LATEST_DATE ? new Date(Number(value)) : value);
  if (typeId === DECIMAL) return (value) => (typeof value === "number" ? value : Number(`${String(value)}e${-scale}`));
  return undefined;
}

/** The values of one column of an Arrow table. */
export function arrowValues(table: ArrowTable, position: number): unknown[] {
  const convert = converterOf(table.schema.fields[position].type);
  const values = Array.from(table.getChildAt(position) ?? []);
  return convert ? values.map((value) => (value === null ? null : convert(value))) : values;
}

/** The columns of an Arrow or Arquero table, known by their methods so that neither library is needed. */
export function foreignColumns(data: object): [string, unknown[]][] | undefined {
  if ("getChildAt" in data && typeof data.getChildAt === "function") {
    const table = data as ArrowTable;
    return table.schema.fields.map(({ name }, position) => [name, arrowValues(table, position)]);
  }
  if ("columnNames" in data && typeof data.columnNames === "function") {
    const table = data as ArqueroTable;
    // Unlike its other accessors, `values` keeps to the table's filter and order.
    return table.columnNames().map((name) => [name, Array.from(table.values(name))]);
  }
  return undefined;
}
