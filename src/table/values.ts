import { Cells } from "./cells/cells.ts";
import type { Rules, Style } from "./cells/rules.ts";
import { settleColumns } from "./cells/settle.ts";
import type { Column, ColumnSchema } from "./column.ts";

export function cellsFromValues(place: string, values: ArrayLike<unknown>): Cells {
  const cells = new Cells(place, values.length);
  for (let row = 0; row < values.length; row++) cells.set(row, values[row]);
  return cells;
}

export function locateIndex(row: number): string {
  return `Row at index ${row}`;
}

/** The rules for values in memory. */
export function memoryRules(cells: Style["cells"], options: Rules["options"] = {}): Rules {
  return {
    options,
    style: { cells, quoting: cells === "written" ? "all" : "minimal", isFile: false },
    notes: [],
    locate: locateIndex,
  };
}

/** A column of the values' own type, or undefined when they are objects or lists. Strings stay text. */
export function columnFromValues(name: string, values: ArrayLike<unknown>): Column | undefined {
  return settleColumns([{ name, cells: cellsFromValues("The table", values), learned: {} }], memoryRules("literal"))[0];
}

/** A column under a training type. */
export function trainedColumn(schema: ColumnSchema, cells: Cells): Column {
  const column = { ...schema, cells, isTrained: true, learned: {} };
  return settleColumns([column], memoryRules("typed"))[0] as Column;
}
