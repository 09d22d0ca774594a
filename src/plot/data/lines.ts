import * as v from "valibot";
import { columnName, FoldwiseError } from "../../common/index.ts";
import { asTable, type TableLike } from "../../table/index.ts";
import { numberAxis } from "../drawing/axis.ts";
import { draw, readOptions } from "../drawing/figure.ts";
import { joinedDots, seriesKeys, thinned } from "../drawing/marks.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { styleAt } from "../drawing/style.ts";
import { axisOf, groupingOf, missingNote, numericVariable, rowsByGroup, variableOf } from "./variable.ts";

export interface LineOptions extends PictureOptions {
  readonly x: string;
  /** One column, or several for a line each. */
  readonly y: string | readonly string[];
  /** A column whose values each get a line. */
  readonly group?: string;
}

const MOST_LINES = 21;

/** The mean of y at each distinct x, from left to right. */
function meansAlong(xs: Float64Array, ys: Float64Array, rows: Int32Array): [number[], number[]] {
  const isSorted = rows.every((row, index) => index === 0 || xs[rows[index - 1]] <= xs[row]);
  const order = isSorted ? rows : rows.toSorted((a, b) => xs[a] - xs[b]);
  const [places, means]: number[][] = [[], []];
  for (let start = 0, end = 0; start < order.length; start = end) {
    let sum = 0;
    while (end < order.length && xs[order[end]] === xs[order[start]]) sum += ys[order[end++]];
    places.push(xs[order[start]]);
    means.push(sum / (end - start));
  }
  return [places, means];
}

/** Lines with points, in the order of `x`. Rows that share an `x` give their mean. */
export function linePlot(data: TableLike, given: LineOptions): Picture {
  const several = v.pipe(v.array(columnName()), v.minLength(1), v.maxLength(MOST_LINES));
  const y = v.union([columnName(), several], `a column name, or a list of 1 to ${MOST_LINES}`);
  const { group, ...options } = readOptions("linePlot", given, { x: columnName(), y, group: columnName() }, ["x", "y"]);
  const names = [options.y].flat();
  if (names.length > 1 && group !== undefined) {
    throw new FoldwiseError(
      "bad-option",
      'linePlot draws a line for each "y" or for each "group". Give one "y", or no "group".',
    );
  }
  const table = asTable(data);
  const x = variableOf(table, options.x, Infinity);
  const ys = names.map((name) => numericVariable("linePlot", table, name));
  const grouping = group === undefined ? undefined : groupingOf(table, group);
  const members = ys.flatMap((variable) => rowsByGroup(grouping, x, variable));
  const series = members.map((rows, index) => meansAlong(x.values, ys[grouping ? 0 : index].values, rows));
  const lines = series.map(([places, means]) => thinned(places, means));
  const heights = numberAxis(
    names.join(", "),
    lines.flat().map(([, height]) => height),
  );
  const marks = lines.map((points, index) => joinedDots(points, styleAt(index)));
  const panels = [{ x: axisOf(x), y: { ...heights, scale: ys[0].isDate ? ("date" as const) : undefined }, marks }];
  const isAveraged = series.some(([places], index) => places.length < members[index].length);
  const notes = [
    isAveraged && `Each point is the mean of the rows with that ${x.name}.`,
    ys.length === 1 && missingNote(table, members),
  ];
  const keys = seriesKeys(grouping?.levels ?? (names.length > 1 ? names : []), "line");
  return draw({ title: `${heights.label} by ${x.name}`, panels, keys, legendTitle: group, notes }, options);
}
