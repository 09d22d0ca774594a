// Shows how the file was read.
import type { ColumnType } from "../../table/index.ts";
import type { Reading } from "../protocol.ts";
import { element, optionsOf, part } from "./dom.ts";
import { setColumnType, withFixes } from "./read-options.ts";

const TYPES: readonly ColumnType[] = ["number", "category", "boolean", "date"];
const COLUMNS_AT_A_TIME = 200;

function columnRow({ name, type, missing, bars, values }: Reading["columns"][number], position: number): HTMLElement {
  const menu = element("select", { id: `type-${position}`, ariaLabel: `Type of ${name}` }, ...optionsOf(TYPES));
  menu.value = type;
  menu.onchange = (): void => setColumnType(name, menu.value as ColumnType);
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, name),
    element("td", {}, menu),
    element("td", { className: "figure" }, missing),
    element("td", {}, element("span", { className: "bars", ariaHidden: "true" }, bars)),
    element("td", { className: "values" }, values),
  );
}

function showColumns(columns: Reading["columns"], count: number): void {
  const focused = document.activeElement?.id;
  part("columns").replaceChildren(...columns.slice(0, count).map(columnRow));
  if (focused?.startsWith("type-")) part(focused)?.focus();
  part("more-columns").hidden = count >= columns.length;
  part("more-columns").onclick = (): void => showColumns(columns, count + COLUMNS_AT_A_TIME);
}

export function showReadingStarted(name: string): void {
  part("reading").hidden = false;
  part("reading-status").textContent = `Reading ${name}…`;
  part("reading-alert").replaceChildren();
}

export function showReading(name: string, { size, columns, notes }: Reading): void {
  part("reading-status").textContent = `${name} has ${size}.`;
  part("reading-notes").replaceChildren(...notes.map((note) => element("li", {}, ...withFixes(note))));
  part("reading-result").hidden = false;
  showColumns(columns, COLUMNS_AT_A_TIME);
}

export function showReadingFailure(name: string, message: string): void {
  part("reading-status").textContent = `${name} could not be read.`;
  part("reading-alert").replaceChildren(...withFixes(message));
  part("reading-result").hidden = true;
  part<HTMLDetailsElement>("read-options").open = true;
}
