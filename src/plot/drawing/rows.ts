import type * as Plot from "@observablehq/plot";
import { rowAxis, sizeAxis } from "./axis.ts";
import { guide, intervals, rowBars, type Span } from "./marks.ts";
import type { Panel } from "./panel.ts";
import { BLUE, GREY, INK, tint } from "./style.ts";
import { numberText } from "./text.ts";

/** A named number, with an interval if it has one. */
export interface Estimate {
  readonly name: string;
  readonly value: number;
  readonly lower?: number;
  readonly upper?: number;
}

export const MOST_ROWS = 25;

export function spansOf(rows: readonly Estimate[]): Span[] {
  return rows.map(({ lower = NaN, upper = NaN }, row) => [row, lower, upper]);
}

export function numbersOf(rows: readonly Estimate[]): number[] {
  return rows.flatMap(({ value, lower = NaN, upper = NaN }) => [value, lower, upper]);
}

/** One row for each estimate, with its name on the left and its value on the right. */
export function rowPanel(rows: readonly Estimate[], x: Panel["x"], marks: readonly Plot.Markish[]): Panel {
  const names = rows.map(({ name }) => name);
  return { x, y: rowAxis("", names), marks, asides: rows.map(({ value }) => numberText(value)) };
}

export function barPanel(rows: readonly Estimate[], label: string): Panel {
  const x = sizeAxis(label, numbersOf(rows));
  const bars = rows.map(({ value }, row): Span => [row, 0, value]);
  const zero = x.domain[0] < 0 ? guide("x", 0, { color: GREY }) : null;
  return rowPanel(rows, x, [rowBars(bars, tint(BLUE, 0.7)), intervals(spansOf(rows), INK, 1.2), zero]);
}
