import { alignColumns, counted, formatNumber } from "../common/index.ts";
import { type Cell, cellAt, cellText } from "./column.ts";
import type { Table } from "./table.ts";

const SHOWN_ROWS = 10;
const SHOWN_COLUMNS = 12;
const LONGEST_CELL = 28;

/** Text on one line of a terminal: cut short, with no control characters. */
export function shorten(text: string): string {
  return (text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL - 1)}…` : text).replace(/\p{Cc}/gu, " ");
}

export function showCell(cell: Cell): string {
  return cell === null || typeof cell === "number" ? formatNumber(cell, 6) : shorten(cellText(cell));
}

/** The size of a table and its top left corner. */
export function printTable({ names, columns, rowCount }: Table): string {
  const size = `A table of ${counted(rowCount, "row")} and ${counted(names.length, "column")}`;
  if (names.length === 0) return size;
  const shown = columns.slice(0, SHOWN_COLUMNS);
  const grid = [names.slice(0, SHOWN_COLUMNS).map(shorten), shown.map(({ type }) => `<${type}>`)];
  for (let row = 0; row < Math.min(rowCount, SHOWN_ROWS); row++) {
    grid.push(shown.map((column) => showCell(cellAt(column, row))));
  }
  const hidden = [
    rowCount > SHOWN_ROWS && counted(rowCount - SHOWN_ROWS, "more row"),
    names.length > SHOWN_COLUMNS && counted(names.length - SHOWN_COLUMNS, "more column"),
  ].filter(Boolean);
  const align = shown.map(({ type }) => (type === "number" ? "r" : "l")).join("");
  return [size, alignColumns(grid, align), ...(hidden.length > 0 ? [`… ${hidden.join(" and ")}`] : [])].join("\n");
}
