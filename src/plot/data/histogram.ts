import { columnName, formatCount, gather, wholeNumber } from "../../common/index.ts";
import { asTable, type TableLike } from "../../table/index.ts";
import { type Axis, extent, padded, rowAxis, sizeAxis } from "../drawing/axis.ts";
import { draw, readOptions, shownNote } from "../drawing/figure.ts";
import { columnBars, rowBars, type Span, seriesKeys } from "../drawing/marks.ts";
import type { Panel } from "../drawing/panel.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { styleAt, tint } from "../drawing/style.ts";
import { roundStep } from "../drawing/ticks.ts";
import { axisOf, columnVariable, groupingOf, missingNote, rowsByGroup, type Variable, variableOf } from "./variable.ts";

export interface DistributionOptions extends PictureOptions {
  /** The column whose values are drawn. */
  readonly x: string;
  /** A column whose values each get a colour. */
  readonly group?: string;
}

export interface HistogramOptions extends DistributionOptions {
  /** About how many bins. Their edges are round numbers. Default: from 8 to 50, by the number of rows. */
  readonly bins?: number;
}

/** Bins of one `width`. Each holds its lower edge, and the last also its upper one. */
interface Bins {
  readonly start: number;
  readonly width: number;
  readonly count: number;
}

/** Stacked bars cannot take dashes or shapes, so there are only as many groups as colours. */
const MOST_STACKED = 7;
const MOST_COLUMNS = 24;

function binsFor({ values, levels }: Variable, wanted?: number): Bins {
  if (levels) return { start: -0.5, width: 1, count: levels.length };
  const [low, high] = extent(values);
  if (!(high - low > 1e-12 * Math.abs(high)))
    return { start: padded([low, low])[0], width: 2 * (low - padded([low, low])[0]), count: 1 };
  const width = roundStep(high - low, wanted ?? Math.min(50, Math.max(8, 2.5 * Math.cbrt(values.length))));
  if (width <= 1 && values.every((value) => !(value % 1))) return { start: low - 0.5, width: 1, count: high - low + 1 };
  const start = Math.floor(low / width) * width;
  return { start, width, count: Math.max(1, Math.ceil((high - start) / width - 1e-9)) };
}

/** Each group's bars, standing on those of the groups before it, and the height of each stack. */
function stack(
  groups: readonly Float64Array[],
  { start, width, count }: Bins,
): { layers: Span[][]; totals: Float64Array } {
  const totals = new Float64Array(count);
  const layers = groups.map((values) => {
    const floors = totals.slice();
    // The small push keeps a value such as 0.3 in the bin that starts there, despite rounding.
    for (const value of values) totals[Math.min(count - 1, Math.floor((value - start) / width + 1e-9))]++;
    const bars = Array.from(totals, (top, bin): Span => [start + (bin + 0.5) * width, floors[bin], top]);
    return bars.filter(([, floor, top]) => top > floor);
  });
  return { layers, totals };
}

/** `groups` holds the finite values of each group. */
export function histogramPanel(variable: Variable, groups: readonly Float64Array[], wanted?: number): Panel {
  const bins = binsFor(variable, wanted);
  const { layers, totals } = stack(groups, bins);
  const rows: Axis = { ...sizeAxis("Rows", totals), scale: "whole" };
  const colorAt = (group: number): string => tint(styleAt(group).color, 0.8);
  if (variable.levels) {
    const marks = layers.map((bars, group) => rowBars(bars, colorAt(group)));
    return { x: rows, y: rowAxis(variable.name, variable.levels), marks, asides: Array.from(totals, formatCount) };
  }
  const x = axisOf(variable, [bins.start, bins.start + bins.count * bins.width]);
  return { x, y: rows, marks: layers.map((bars, group) => columnBars(bars, colorAt(group), 0.95 * bins.width)) };
}

/** How many rows fall in each bin of a column, or in each of its categories. Groups are stacked. */
export function histogram(data: TableLike, given: HistogramOptions): Picture {
  const own = { x: columnName(), group: columnName(), bins: wholeNumber(1, 500) };
  const { x, group, bins, ...options } = readOptions("histogram", given, own, ["x"]);
  const table = asTable(data);
  const variable = variableOf(table, x);
  const grouping = group === undefined ? undefined : groupingOf(table, group, MOST_STACKED);
  const members = rowsByGroup(grouping, variable);
  const panels = [
    histogramPanel(
      variable,
      members.map((rows) => gather(variable.values, rows)),
      bins,
    ),
  ];
  const keys = seriesKeys(grouping?.levels ?? [], "area").map((key) => ({ ...key, color: tint(key.color, 0.8) }));
  const notes = [grouping && "The groups are stacked.", missingNote(table, members)];
  return draw({ title: `Distribution of ${x}`, panels, keys, legendTitle: group, notes }, options);
}

/** A small histogram of each column of a table. */
export function columnsPlot(data: TableLike, given?: PictureOptions): Picture {
  const options = readOptions("columnsPlot", given, {});
  const { names, columns } = asTable(data);
  const panels = names.slice(0, MOST_COLUMNS).flatMap((name, position) => {
    const variable = columnVariable(name, columns[position], 6);
    const values = variable.values.filter(Number.isFinite);
    return values.length > 0 ? [{ ...histogramPanel(variable, [values], 14), asides: undefined }] : [];
  });
  const notes = [shownNote(MOST_COLUMNS, names.length, "first", "columns")];
  return draw({ title: "Distribution of each column", panels, notes }, { width: 800, ...options });
}
