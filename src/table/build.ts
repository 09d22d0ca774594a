import { checkOptions } from "../common/index.ts";
import { assemble, chooseColumns } from "./assemble.ts";
import { isAllText } from "./cells/cells.ts";
import { type CellOptions, cellOptions } from "./cells/rules.ts";
import { sourceOf } from "./sources.ts";
import type { Table, TableLike } from "./table.ts";
import { memoryRules } from "./values.ts";

/** An array for each column, by name. */
export type NamedArrays = Readonly<Record<string, ArrayLike<unknown>>>;

/** Known by its shape, since a page or a process may hold two copies of this library. */
export function isTable(data: unknown): data is Table {
  return typeof (data as Table | undefined)?.stored === "function";
}

function build(data: unknown, options: CellOptions, isLiteral: boolean): Table {
  const { names, rowCount, cellsAt } = sourceOf(data);
  const cells = names.map((_, position) => cellsAt(position));
  // Nothing but strings is what a CSV parser or a form hands over, so they are read as a file's cells are.
  const rules = memoryRules(isLiteral ? "literal" : isAllText(cells) ? "written" : "typed", options);
  return assemble(chooseColumns(names, options, "the table"), cells, rowCount, rules);
}

/** A table from row objects, from an object with an array for each column, or from an Arrow or Arquero table. */
export function table(data: TableLike | NamedArrays, options?: CellOptions): Table {
  const checked = checkOptions<CellOptions>("table", cellOptions(), options);
  if (!isTable(data)) return build(data, checked, false);
  return options === undefined
    ? data
    : build(new Map(data.names.map((name) => [name, data.column(name)])), checked, false);
}

/** The table itself, or one built from the data given. */
export function asTable(data: TableLike): Table {
  return isTable(data) ? data : table(data);
}

/** A table of results, in which a string stays text whatever it spells. */
export function literalTable(data: TableLike | NamedArrays): Table {
  return isTable(data) ? data : build(data, {}, true);
}
