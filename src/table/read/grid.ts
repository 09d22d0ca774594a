import { assemble, chooseColumns } from "../assemble.ts";
import { Cells } from "../cells/cells.ts";
import type { Rules } from "../cells/rules.ts";
import { type Cell, cellText } from "../column.ts";
import { checkShape } from "../limits.ts";
import type { Table } from "../table.ts";
import { readHeader, SAMPLE_ROWS } from "./header.ts";
import { isFootnote } from "./lines.ts";
import type { ReadOptions } from "./options.ts";
import { RowNumbers } from "./row-numbers.ts";
import { FOOTER_NOTE, Totals } from "./totals.ts";

export type Grid = readonly (readonly unknown[])[];

function textOf(value: unknown): string {
  return value === null || value === undefined
    ? ""
    : value instanceof Date || typeof value !== "object"
      ? cellText(value as NonNullable<Cell>)
      : "[object]";
}

export function isFilled(row: readonly unknown[]): boolean {
  return row.some(
    (value) => value !== null && value !== undefined && (typeof value !== "string" || value.trim() !== ""),
  );
}

/** Without the prose at the end that an empty row sets apart. */
function aboveFooter(grid: Grid, rows: readonly number[]): readonly number[] {
  const last = rows.findLastIndex((row) => !isFootnote(grid[row].map(textOf)));
  const gap = rows.findIndex((row, index) => index > Math.max(0, last) && row > rows[index - 1] + 1);
  return gap < 0 ? rows : rows.slice(0, gap);
}

/** A table from rows of values with a header somewhere near the top, as a sheet holds them. */
export function tableFromGrid(grid: Grid, options: ReadOptions, place: string, notes: readonly string[] = []): Table {
  const { skip = 0 } = options;
  const filled = grid.flatMap((row, index) => (index >= skip && isFilled(row) ? index : []));
  const width = grid.reduce((widest, row) => Math.max(widest, row.length), 0);
  checkShape(place, filled.length, width);
  const fieldsOf = (row: readonly unknown[]): string[] =>
    isFilled(row) ? Array.from({ length: width }, (_, column) => textOf(row[column])) : [];
  const sample = grid.slice(skip, filled[SAMPLE_ROWS]).map((row) => ({ fields: fieldsOf(row) }));
  const header = readHeader(sample, options, place, skip);
  const choices = chooseColumns(
    header.names,
    options,
    place,
    " For other rows or another sheet, see the skip and sheet options (--skip, --sheet).",
  );
  const below = filled.filter((index) => index >= skip + header.firstDataRow);
  const dataRows = header.names.length > 1 ? aboveFooter(grid, below) : below;
  if (dataRows.length < below.length) header.notes.push(FOOTER_NOTE);
  const cells = choices.map(() => new Cells(place, dataRows.length));
  const rowNumbers = new RowNumbers();
  const totals = new Totals();
  for (const [row, index] of dataRows.entries()) {
    rowNumbers.record(row, index + 1);
    const first = grid[index].find((value) => typeof value === "string" && value !== "");
    if (typeof first === "string") totals.see(row, first);
    for (const [column, { position }] of choices.entries()) cells[column].set(row, grid[index][position]);
  }
  const style = { cells: "written", quoting: "all", isFile: true } as const;
  const rules: Rules = { options, style, notes: [...notes, ...header.notes], locate: rowNumbers.locator(place) };
  return assemble(choices, cells, totals.rowsAbove(cells, dataRows.length, rules.notes), rules);
}
