import * as Plot from "@observablehq/plot";
import { columnName, formatCount, gather, positiveNumber } from "../../common/index.ts";
import { asTable, type TableLike } from "../../table/index.ts";
import { extent, rowAxis, sizeAxis } from "../drawing/axis.ts";
import { draw, readOptions } from "../drawing/figure.ts";
import { band, dots, errorBars, guide, intervals, line, rowBars, type Span, seriesKeys } from "../drawing/marks.ts";
import type { Picture } from "../drawing/picture.ts";
import { DARK, INK, styleAt, tint } from "../drawing/style.ts";
import type { DistributionOptions } from "./histogram.ts";
import { boxOf, densityOf } from "./summaries.ts";
import { axisOf, groupingOf, missingNote, numericVariable, rowsByGroup, type Variable } from "./variable.ts";

export interface DensityOptions extends DistributionOptions {
  /** The standard deviation of the Gaussian kernel. Default: Silverman's rule, for each group. */
  readonly bandwidth?: number;
}

interface Samples {
  readonly variable: Variable;
  /** The groups that have values. */
  readonly groups: readonly { readonly name: string; readonly values: Float64Array }[];
  readonly title: string;
  readonly note: string | false;
}

const MOST_ROWS = 30;

function samplesOf(owner: string, data: TableLike, { x, group }: DistributionOptions, most?: number): Samples {
  const table = asTable(data);
  const variable = numericVariable(owner, table, x);
  const grouping = group === undefined ? undefined : groupingOf(table, group, most);
  const members = rowsByGroup(grouping, variable);
  const groups = members
    .map((rows, index) => ({
      name: grouping?.levels[index] ?? "All rows",
      values: gather(variable.values, rows),
    }))
    .filter(({ values }) => values.length > 0);
  const title = `Distribution of ${x}${grouping ? ` by ${group}` : ""}`;
  return { variable, groups, title, note: missingNote(table, members) };
}

function readDensityOptions(owner: string, given: DensityOptions): DensityOptions {
  return readOptions(owner, given, { x: columnName(), group: columnName(), bandwidth: positiveNumber() }, ["x"]);
}

function drawRows(
  { variable, groups, title, note }: Samples,
  marks: Plot.Markish[],
  reading: string,
  options: DistributionOptions,
): Picture {
  const y = rowAxis(
    options.group ?? "",
    groups.map(({ name }) => name),
  );
  const asides = groups.map(({ values }) => `n = ${formatCount(values.length)}`);
  const height = 60 + groups.length * (groups.length > 8 ? 26 : 60);
  return draw(
    { title, panels: [{ x: axisOf(variable), y, marks, asides }], notes: [reading, note] },
    { height, ...options },
  );
}

/** The quartiles, range and outliers of a column, for each group. */
export function boxPlot(data: TableLike, given: DistributionOptions): Picture {
  const options = readOptions("boxPlot", given, { x: columnName(), group: columnName() }, ["x"]);
  const samples = samplesOf("boxPlot", data, options, MOST_ROWS);
  const marks = samples.groups.map(({ values }, row) => {
    const {
      quartiles: [first, median, third],
      whiskers,
      outliers,
    } = boxOf(values);
    const { color } = styleAt(row);
    return [
      intervals([[row, ...whiskers]], color, 1.5),
      rowBars([[row, first, third]], tint(color, 0.55), 0.56),
      errorBars([[median, row - 0.28, row + 0.28]], INK, { strokeWidth: 2, strokeOpacity: 1 }),
      dots(
        outliers.map((value) => [value, row]),
        { color },
        { r: 2.5, fill: "none", stroke: color },
      ),
    ];
  });
  const reading =
    "Boxes span the quartiles, with the median marked. Whiskers reach the last value within 1.5 box lengths.";
  return drawRows(samples, marks, reading, options);
}

/** The shape of a column's distribution around its quartiles, for each group. */
export function violinPlot(data: TableLike, given: DensityOptions): Picture {
  const options = readDensityOptions("violinPlot", given);
  const samples = samplesOf("violinPlot", data, options, MOST_ROWS);
  const marks = samples.groups.map(({ values }, row) => {
    const density = densityOf(values, options.bandwidth);
    const [low, high] = extent(values);
    const peak = Math.max(...density.map(([, height]) => height));
    const outline = density
      .filter(([at], point) => point % 2 === 0 && at >= low && at <= high)
      .map(([at, height]): Span => [at, row - (0.44 * height) / peak, row + (0.44 * height) / peak]);
    const [first, median, third] = boxOf(values).quartiles;
    const { color } = styleAt(row);
    return [
      Plot.areaY(outline, { x: "0", y1: "1", y2: "2", fill: tint(color, 0.5), stroke: color }),
      intervals([[row, first, third]], DARK, 4),
      dots([[median, row]], { color: "#fff" }, { stroke: DARK }),
    ];
  });
  return drawRows(
    samples,
    marks,
    "Shapes are densities, scaled to one height. Bars span the quartiles, with the median marked.",
    options,
  );
}

/** A smooth estimate of a column's distribution, for each group. */
export function densityPlot(data: TableLike, given: DensityOptions): Picture {
  const options = readDensityOptions("densityPlot", given);
  const { variable, groups, title, note } = samplesOf("densityPlot", data, options);
  const curves = groups.map(({ values }) => densityOf(values, options.bandwidth));
  const marks = curves.map((points, index) => {
    const style = styleAt(index);
    if (points.length === 0) return guide("x", groups[index].values[0], style);
    const fill =
      groups.length <= 4
        ? band(
            points.map(([at, height]) => [at, 0, height]),
            style.color,
          )
        : null;
    return [fill, line(points, style)];
  });
  const [places, heights] = [0, 1].map((side) => curves.flat().map((point) => point[side]));
  const panels = [{ x: axisOf(variable, places), y: sizeAxis("Density", heights), marks }];
  const keys =
    options.group === undefined
      ? []
      : seriesKeys(
          groups.map(({ name }) => name),
          "line",
        );
  const notes = [
    curves.some(({ length }) => length === 0) && "An upright line stands for values that are all equal.",
    note,
  ];
  return draw({ title, panels, keys, legendTitle: options.group, notes }, options);
}
