import * as Plot from "@observablehq/plot";
import type { DependenceCurve, PartialDependence } from "../../explain/index.ts";
import { literalTable } from "../../table/index.ts";
import { axisOf, type Variable, variableOf } from "../data/variable.ts";
import { extent, numberAxis, rowAxis } from "../drawing/axis.ts";
import { checkKind, draw, type Figure, readOptions, shownNote } from "../drawing/figure.ts";
import { dots, keyOf, line, type Point, seriesKeys } from "../drawing/marks.ts";
import type { Panel } from "../drawing/panel.ts";
import { type Picture, textOption } from "../drawing/picture.ts";
import { GREY, styleAt, viridis } from "../drawing/style.ts";
import type { ResponseOptions } from "./errors.ts";

type Layout = Omit<Figure, "title">;

const MOST_CLASSES = 12;
const MOST_INDIVIDUALS = 60;

function oneColumn(column: Variable, curves: readonly DependenceCurve[], label: string): Layout {
  const all = curves.length === 1 ? (curves[0].individual ?? []) : [];
  const individuals = all.filter((_, row) => row % Math.ceil(all.length / MOST_INDIVIDUALS) === 0);
  const order = [...column.values.keys()].sort((a, b) => column.values[a] - column.values[b]);
  const pointsOf = (means: readonly number[]): Point[] =>
    order.map((at) => (column.levels ? [means[at], column.values[at]] : [column.values[at], means[at]]));
  const outcome = numberAxis(label, ...curves.map(({ mean }) => mean), ...individuals);
  const marks = [
    individuals.map((means) => line(pointsOf(means), { color: GREY }, { strokeWidth: 0.7, strokeOpacity: 0.4 })),
    curves.map(({ mean }, index) => [
      column.levels ? null : line(pointsOf(mean), styleAt(index), { strokeWidth: 2.2 }),
      dots(pointsOf(mean), styleAt(index), { r: column.levels ? 4.5 : 2.5 }),
    ]),
  ];
  const panel = column.levels
    ? { x: outcome, y: rowAxis(column.name, column.levels) }
    : { x: axisOf(column), y: outcome };
  const rowKeys =
    individuals.length > 0 ? [keyOf("Mean", "line", styleAt(0)), keyOf("One row", "line", { color: GREY })] : [];
  return {
    panels: [{ ...panel, marks }],
    keys:
      curves.length > 1
        ? seriesKeys(
            curves.map((curve) => String(curve.class)),
            "point",
          )
        : rowKeys,
    notes: [individuals.length < all.length && `The grey curves are ${individuals.length} of ${all.length} rows.`],
  };
}

/** For each point of the grid, the stretch of the axis that is nearer to it than to its neighbours. */
function tileEdges({ values, levels }: Variable): { starts: number[]; ends: number[] } {
  const steps = [...new Set(values)].sort((a, b) => a - b);
  const edge = (side: number): number[] =>
    Array.from(values, (value) => {
      const neighbour = steps[steps.indexOf(value) + side];
      return levels || steps.length === 1 ? value + side / 2 : (value + (neighbour ?? value)) / 2;
    });
  return { starts: edge(-1), ends: edge(1) };
}

function twoColumns(columns: readonly Variable[], curves: readonly DependenceCurve[], label: string): Layout {
  const ramp = viridis(label, extent(...curves.map(({ mean }) => mean)));
  const [across, up] = columns.map(tileEdges);
  const [x, y] = [across, up].map(({ starts, ends }, side) => ({
    ...axisOf(columns[side]),
    domain: extent(starts, ends),
  }));
  const panels = curves.map((curve): Panel => {
    const place = { x1: across.starts, x2: across.ends, y1: up.starts, y2: up.ends };
    const tiles = Plot.rect(curve.mean, { ...place, fill: curve.mean.map(ramp.colorOf), shapeRendering: "crispEdges" });
    return { x, y, marks: [tiles], heading: curves.length > 1 ? String(curve.class) : undefined, hasGrid: false };
  });
  return { panels, ramp };
}

/** The mean prediction along one column, or over two. */
export function dependencePlot(result: PartialDependence, given?: ResponseOptions): Picture {
  const { response, ...options } = readOptions("dependencePlot", given, { response: textOption() });
  checkKind("dependencePlot", result, "partialDependence");
  const grid = literalTable(result.grid);
  const columns = result.columns.map((name) => variableOf(grid, name, Infinity));
  const curves = result.curves.slice(0, MOST_CLASSES);
  const chance = curves.length > 1 ? "Mean probability" : `Mean probability of ${curves[0].class}`;
  const label = curves[0].class !== undefined ? chance : response ? `Mean predicted ${response}` : "Mean prediction";
  const layout = columns.length === 1 ? oneColumn(columns[0], curves, label) : twoColumns(columns, curves, label);
  const notes = [...(layout.notes ?? []), shownNote(curves.length, result.curves.length, "first", "classes")];
  return draw({ ...layout, title: `Partial dependence on ${result.columns.join(" and ")}`, notes }, options);
}
