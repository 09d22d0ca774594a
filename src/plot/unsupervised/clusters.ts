import * as Plot from "@observablehq/plot";
import { columnName, formatCount } from "../../common/index.ts";
import { mean } from "../../math/index.ts";
import { asTable, type TableLike } from "../../table/index.ts";
import type { Elbow, KMeans, Silhouette } from "../../unsupervised/index.ts";
import { jittered } from "../data/scatter.ts";
import { axisOf, type Grouping, levelsOf, rowsByGroup, variableOf } from "../data/variable.ts";
import { numberAxis, sizeAxis, wholeAxis } from "../drawing/axis.ts";
import { cloudKeys, cloudMarks, cloudNote } from "../drawing/cloud.ts";
import { checkKind, draw, kindOf, readOptions } from "../drawing/figure.ts";
import { guide, joinedDots, keyOf, type Point, ring, seriesKeys, thinned } from "../drawing/marks.ts";
import type { Panel } from "../drawing/panel.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { DASHED, GREY, INK, RED, styleAt } from "../drawing/style.ts";
import { numberText } from "../drawing/text.ts";
import type { RegionOptions } from "../models/regions.ts";

const MOST_CLUSTERS = 14;
const MEAN = { color: INK, dash: DASHED };

function clusterGrouping(clusters: readonly (number | null)[]): Grouping {
  const codes = Int32Array.from(clusters, (cluster) => cluster ?? -1);
  const length = codes.reduce((most, code) => Math.max(most, code), 0) + 1;
  return levelsOf(
    "cluster",
    codes,
    Array.from({ length }, (_, cluster) => cluster),
    MOST_CLUSTERS,
  );
}

/** The sum of squares within clusters and the mean silhouette, against the number of clusters. */
export function elbowPlot(result: Elbow, given?: PictureOptions): Picture {
  const options = readOptions("elbowPlot", given, {});
  checkKind("elbowPlot", result, "elbow");
  const x = wholeAxis(
    "Clusters (k)",
    result.candidates.map(({ k }) => k),
  );
  const panelOf = (field: "within" | "silhouette", label: string, chosen: number, heading: string): Panel => {
    const points = result.candidates.map((candidate): Point => [candidate.k, candidate[field] ?? NaN]);
    const marks = [
      joinedDots(points, styleAt(0)),
      points.filter(([k]) => k === chosen).map((point) => ring(point, { color: RED })),
    ];
    return {
      x,
      y: sizeAxis(
        label,
        points.map(([, height]) => height),
      ),
      marks,
      heading: `${heading} at k = ${chosen}`,
    };
  };
  const panels = [
    panelOf("within", "Sum of squares within clusters", result.elbow, "Elbow"),
    panelOf("silhouette", "Mean silhouette width", result.bestSilhouette, "Widest"),
  ];
  return draw({ title: "Choice of the number of clusters", panels }, options);
}

/** `clusters` holds each one's widths, from the widest down. */
function silhouettePanel(clusters: readonly Float64Array[], { mean, rowCount }: Silhouette): Panel {
  const gap = Math.max(0.5, rowCount / 60);
  let bottom = 0;
  const shapes = clusters.map((widths, index) => {
    const top = bottom + gap;
    bottom = top + widths.length;
    const places = widths.map((_, rank) => top + rank);
    const edge: Point[] = [...thinned(places, widths), [bottom, widths[widths.length - 1]]];
    return Plot.areaX(edge, { y: "0", x1: 0, x2: "1", fill: styleAt(index).color, curve: "step-before" });
  });
  return {
    x: numberAxis("Silhouette width", [0, 1], ...clusters),
    y: { label: "Rows, by cluster", domain: [bottom + gap, 0], ticks: [] },
    marks: [shapes, guide("x", 0, { color: GREY }), guide("x", mean, MEAN)],
  };
}

/** How well each row fits its cluster, from the best fit down in each. */
export function silhouettePlot(source: Silhouette | KMeans, given?: PictureOptions): Picture {
  const options = readOptions("silhouettePlot", given, {});
  const result = kindOf(source) === "kMeans" ? (source as KMeans).silhouette() : (source as Silhouette);
  checkKind("silhouettePlot", result, "silhouette");
  const values = Float64Array.from(result.widths, (width) => width ?? NaN);
  const grouping = clusterGrouping(result.clusters);
  const clusters = rowsByGroup(grouping, { name: "silhouette", values }).map((rows) =>
    Float64Array.from(rows, (row) => values[row])
      .sort()
      .reverse(),
  );
  const panels = [silhouettePanel(clusters, result)];
  const labels = clusters.map(
    (widths, index) =>
      `${grouping.levels[index]} (n = ${formatCount(widths.length)}, mean ${numberText(mean(widths), 2)})`,
  );
  const keys = [...seriesKeys(labels, "area"), keyOf(`Mean ${numberText(result.mean, 2)}`, "line", MEAN)];
  const notes = [
    result.rowCount < values.length &&
      `${formatCount(result.rowCount)} of ${formatCount(values.length)} rows were measured.`,
  ];
  return draw({ title: "Silhouette", panels, keys, legendTitle: "Cluster", notes }, options);
}

/** The rows in the plane of two columns, coloured by their nearest centre. */
export function clusterPlot(result: KMeans, data: TableLike, given?: RegionOptions): Picture {
  const options = readOptions("clusterPlot", given, { x: columnName(), y: columnName() });
  checkKind("clusterPlot", result, "kMeans");
  const table = asTable(data);
  const grouping = clusterGrouping(result.predict(table));
  const x = variableOf(table, options.x ?? result.columns.find((name) => name !== options.y) ?? result.columns[0]);
  const second = options.y ?? result.columns.find((name) => name !== x.name);
  const y = second === undefined ? grouping : variableOf(table, second);
  const [across, up] = [x, y].map(({ name }) => result.columns.indexOf(name));
  const centres =
    across < 0 || up < 0 ? [] : result.centers.slice(0, 200).map((centre): Point => [centre[across], centre[up]]);
  const marks = [
    cloudMarks({ xs: jittered(x, 1), ys: jittered(y, 2), groups: grouping.values }),
    centres.map((centre) => ring(centre, { color: INK })),
  ];
  const [xAxis, yAxis] = [x, y].map((variable, side) =>
    axisOf(
      variable,
      centres.map((centre) => centre[side]),
    ),
  );
  const keys = [
    ...cloudKeys(grouping.levels, table.rowCount),
    ...(centres.length > 0 ? [keyOf("Centre", "ring", { color: INK })] : []),
  ];
  const figure = {
    title: `Clusters by ${x.name} and ${y.name}`,
    keys,
    legendTitle: "Cluster",
    notes: [cloudNote(table.rowCount)],
  };
  return draw({ ...figure, panels: [{ x: xAxis, y: yAxis, marks }] }, options);
}
