import { Cells } from "./cells/cells.ts";
import type { Rules, Style } from "./cells/rules.ts";
import { settleColumns } from "./cells/settle.ts";
import type { Column, ColumnSchema } from "./column.ts";

export function cellsFromValues(place: string, values: ArrayLike<unknown>): Cells {
  const cells = new Cells(place, values.length);
  for (let row = 0; row < values.length; row++) cells.set(row, values[row]);
  return cells;
}

/** The rules for values in memory. */
export function memoryRules(cells: Style["cells"], options: Rules["options"] = {}): Rules {
  return { options, style: { cells, quoting: "minimal" }, notes: [], locate: (row) => `Row at index ${row}` };
}

/** A column of the values' own type, or undefined when they are objects or lists. Strings stay text. */
export function columnFromValues(name: string, values: ArrayLike<unknown>): Column | undefined {
  return settleColumns([{ name, cells: cellsFromValues("The table", values), learned: {} }], memoryRules("literal"))[0];
}

/** A column of values under a training type. */
export function trainedColumn(schema: ColumnSchema, values: ArrayLike<unknown>): Column {
  const column = { ...schema, cells: cellsFromValues("The rows", values), isTrained: true, learned: {} };
  return settleColumns([column], memoryRules("typed"))[0] as Column;
}
