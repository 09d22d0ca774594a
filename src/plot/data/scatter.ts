import { columnName, FoldwiseError, flag } from "../../common/index.ts";
import { fastRandom, tQuantile } from "../../math/index.ts";
import { formatLevel, levelOption } from "../../metrics/index.ts";
import { asTable, type TableLike } from "../../table/index.ts";
import { cloudKeys, cloudMarks, cloudNote } from "../drawing/cloud.ts";
import { draw, readOptions } from "../drawing/figure.ts";
import { band, line, type Span } from "../drawing/marks.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { RED, styleAt } from "../drawing/style.ts";
import { axisOf, groupingOf, missingNote, rowsByGroup, type Variable, variableOf } from "./variable.ts";

export interface ScatterOptions extends PictureOptions {
  readonly x: string;
  readonly y: string;
  /** A column whose values each get a colour and a shape. */
  readonly group?: string;
  /** Adds each group's least-squares line, with a confidence band. */
  readonly fit?: boolean;
  /** Of the band. Default 0.95. */
  readonly level?: number;
}

const BAND_POINTS = 40;

/** Categories are shaken apart, so that their rows do not hide each other. */
export function jittered({ values, levels }: Variable, seed: number, room = 0.5): Float64Array {
  const random = fastRandom(seed);
  return levels ? values.map((value) => value + room * (random.uniform() - 0.5)) : values;
}

/** The confidence band of the least-squares line, which runs through its middle. Empty without three rows and a slope. */
export function lineBand(xs: Float64Array, ys: Float64Array, rows: Int32Array, level: number): Span[] {
  const total = (term: (row: number) => number): number => rows.reduce((sum, row) => sum + term(row), 0);
  const low = rows.reduce((least, row) => Math.min(least, xs[row]), Infinity);
  const high = rows.reduce((most, row) => Math.max(most, xs[row]), -Infinity);
  if (rows.length < 3 || low === high) return [];
  const [xMean, yMean] = [xs, ys].map((values) => total((row) => values[row]) / rows.length);
  const xSquares = total((row) => (xs[row] - xMean) ** 2);
  const slope = total((row) => (xs[row] - xMean) * (ys[row] - yMean)) / xSquares;
  const variance = total((row) => (ys[row] - yMean - slope * (xs[row] - xMean)) ** 2) / (rows.length - 2);
  const critical = tQuantile((1 + level) / 2, rows.length - 2);
  return Array.from({ length: BAND_POINTS + 1 }, (_, step): Span => {
    const x = low + ((high - low) * step) / BAND_POINTS;
    const fitted = yMean + slope * (x - xMean);
    const reach = critical * Math.sqrt(variance * (1 / rows.length + (x - xMean) ** 2 / xSquares));
    return [x, fitted - reach, fitted + reach];
  });
}

/** One column against another, coloured by a third. */
export function scatterPlot(data: TableLike, given: ScatterOptions): Picture {
  const own = { x: columnName(), y: columnName(), group: columnName(), fit: flag(), level: levelOption() };
  const { group, fit, level = 0.95, ...options } = readOptions("scatterPlot", given, own, ["x", "y"]);
  const table = asTable(data);
  const [x, y] = [variableOf(table, options.x), variableOf(table, options.y)];
  if (fit && (x.levels || y.levels)) {
    throw new FoldwiseError(
      "bad-option",
      "scatterPlot fits a line to numbers only. For categories, use boxPlot or fitPlot.",
    );
  }
  const grouping = group === undefined ? undefined : groupingOf(table, group);
  const members = rowsByGroup(grouping, x, y);
  const bands = fit ? members.map((rows) => lineBand(x.values, y.values, rows, level)) : [];
  const lines = bands.map((spans, index) => {
    const style = grouping ? styleAt(index) : { color: RED };
    return [
      band(spans, style.color),
      line(
        spans.map(([at, low, high]) => [at, (low + high) / 2]),
        style,
      ),
    ];
  });
  const marks = [cloudMarks({ xs: jittered(x, 1), ys: jittered(y, 2), groups: grouping?.values }), lines];
  const panels = [
    {
      x: axisOf(x),
      y: axisOf(
        y,
        bands.flat().flatMap(([, low, high]) => [low, high]),
      ),
      marks,
    },
  ];
  const notes = [
    fit && `Least squares, with a ${formatLevel(level)} confidence band.`,
    cloudNote(table.rowCount),
    missingNote(table, members),
  ];
  const keys = cloudKeys(grouping?.levels, table.rowCount);
  return draw({ title: `${y.name} against ${x.name}`, panels, keys, legendTitle: group, notes }, options);
}
