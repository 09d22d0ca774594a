import { type Cells, EMPTY } from "./cells/cells.ts";
import type { CellOptions, RawColumn, Rules } from "./cells/rules.ts";
import { settleColumns } from "./cells/settle.ts";
import type { ColumnSchema } from "./column.ts";
import { ColumnarTable } from "./columnar.ts";
import { isUnnamed, matchColumns } from "./names.ts";
import type { Table } from "./table.ts";

/** Which columns are read. */
export interface ColumnOptions extends Pick<CellOptions, "types"> {
  /** Only these columns are read. */
  readonly columns?: readonly string[];
  /** These columns are not read. */
  readonly drop?: readonly string[];
  /** A model's inputs. These columns are read under their training types, and no others unless `columns` names them. */
  readonly schema?: readonly ColumnSchema[];
}

/** A column to read, and its position in the source. */
export interface Choice extends Omit<RawColumn, "cells"> {
  readonly position: number;
}

/** The columns to read from a source with these names, in the source's order and the caller's spelling. */
export function chooseColumns(names: readonly string[], options: ColumnOptions, place: string, advice = ""): Choice[] {
  const { types = {}, columns, drop = [], schema } = options;
  const find = (wanted: readonly string[]): number[] => matchColumns(names, wanted, place, advice);
  const typed = new Map(find(Object.keys(types)).map((position, index) => [position, Object.values(types)[index]]));
  const trained = new Map(
    find(schema?.map(({ name }) => name) ?? []).map((position, index) => [position, schema?.[index]]),
  );
  const listed = new Map(find(columns ?? []).map((position, index) => [position, columns?.[index]]));
  const dropped = new Set(find(drop));
  return names.flatMap((name, position): Choice | [] => {
    const known = trained.get(position);
    if (known) return { ...known, position, isTrained: true, learned: {} };
    const isRead = (columns || schema ? listed.has(position) : true) && !dropped.has(position);
    return isRead ? { name: listed.get(position) ?? name, position, type: typed.get(position), learned: {} } : [];
  });
}

/** A table from the cells of the chosen columns. Trailing separators leave unnamed, empty columns, which are dropped. */
export function assemble(
  choices: readonly Choice[],
  cells: readonly Cells[],
  rowCount: number,
  rules: Rules,
  keepsNote: (note: string) => boolean = () => true,
): Table {
  const raw = choices
    .map((choice, index) => ({ ...choice, cells: cells[index].close(rowCount) }))
    .filter(({ name, type, cells }) => type || !isUnnamed(name) || cells.forms.some((form) => form !== EMPTY));
  const settled = settleColumns(raw, rules);
  const names = raw.filter((_, index) => settled[index]).map(({ name }) => name);
  return new ColumnarTable({
    names,
    columns: settled.filter((column) => column !== undefined),
    rowCount,
    notes: rules.notes.filter(keepsNote),
  });
}
