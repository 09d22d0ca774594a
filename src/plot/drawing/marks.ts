import * as Plot from "@observablehq/plot";
import type { Key } from "./legend.ts";
import { DASHED, GREY, type Outline, type Style, styleAt } from "./style.ts";

export type Point = readonly [x: number, y: number];

/** A stretch from `low` to `high`, at one place on the other axis. */
export type Span = readonly [at: number, low: number, high: number];

const SLICES = 500;

function symbolOf(outline: Outline): Plot.SymbolType {
  return {
    draw(path: CanvasPath, area: number): void {
      const radius = Math.sqrt(area / Math.PI);
      for (const [corner, [x, y]] of outline.entries()) path[corner ? "lineTo" : "moveTo"](x * radius, y * radius);
      path.closePath();
    },
  };
}

export function dots(points: readonly Point[], { color, outline }: Style, more: Plot.DotOptions = {}): Plot.Markish {
  return Plot.dot(points, { r: 3, fill: color, symbol: outline && symbolOf(outline), ...more });
}

/** Singles out a point. */
export function ring(point: Point, style: Style, r = 7): Plot.Markish {
  return dots([point], style, { r, fill: "none", stroke: style.color, strokeWidth: 1.8, ariaDescription: "marked" });
}

export function line(points: readonly Point[], { color, dash }: Style, more: Plot.LineOptions = {}): Plot.Markish {
  return Plot.line(points, { stroke: color, strokeWidth: 1.8, strokeDasharray: dash, ...more });
}

export function band(spans: readonly Span[], color: string, fillOpacity = 0.18): Plot.Markish {
  return Plot.areaY(spans, { x: "0", y1: "1", y2: "2", fill: color, fillOpacity });
}

export function errorBars(spans: readonly Span[], color: string, more: Plot.RuleXOptions = {}): Plot.Markish {
  return Plot.ruleX(spans, { x: "0", y1: "1", y2: "2", stroke: color, strokeOpacity: 0.6, strokeWidth: 1.2, ...more });
}

/** Error bars that lie along rows. */
export function intervals(spans: readonly Span[], color: string, strokeWidth = 2): Plot.Markish {
  return Plot.ruleY(spans, { y: "0", x1: "1", x2: "2", stroke: color, strokeWidth });
}

/** Bars that lie along rows. */
export function rowBars(spans: readonly Span[], color: string, thickness = 0.7): Plot.Markish {
  const edge = (side: number) => (span: Span) => span[0] + (side * thickness) / 2;
  return Plot.rect(spans, { y1: edge(-1), y2: edge(1), x1: "1", x2: "2", fill: color });
}

/** Bars that stand upright. */
export function columnBars(spans: readonly Span[], color: string, thickness = 0.7): Plot.Markish {
  const edge = (side: number) => (span: Span) => span[0] + (side * thickness) / 2;
  return Plot.rect(spans, { x1: edge(-1), x2: edge(1), y1: "1", y2: "2", fill: color });
}

export const GUIDE: Style = { color: GREY, dash: DASHED };

/** A line across the whole panel, where `axis` has this value. */
export function guide(axis: "x" | "y", value: number, { color, dash }: Style = GUIDE): Plot.Markish {
  return (axis === "x" ? Plot.ruleX : Plot.ruleY)([value], { stroke: color, strokeDasharray: dash, strokeWidth: 1.3 });
}

export function keyOf(label: string, glyph: Key["glyph"], style: Style): Key {
  return { label, glyph, ...style };
}

export function seriesKeys(labels: readonly string[], glyph: Key["glyph"]): Key[] {
  return labels.map((label, index) => keyOf(label, glyph, styleAt(index)));
}

/** The points of a line whose x never falls. A long one keeps the ends and extremes of each thin slice, so it looks the same. */
export function thinned(xs: ArrayLike<number>, ys: ArrayLike<number>): Point[] {
  if (xs.length <= 2 * SLICES) return Array.from(xs, (x, index) => [x, ys[index]]);
  const slice = (xs[xs.length - 1] - xs[0]) / SLICES;
  const points: Point[] = [];
  for (let start = 0, end = 1; start < xs.length; start = end++) {
    let [lowest, highest] = [start, start];
    for (; end < xs.length && xs[end] <= xs[start] + slice; end++) {
      if (ys[end] < ys[lowest]) lowest = end;
      if (ys[end] > ys[highest]) highest = end;
    }
    for (const index of new Set([start, lowest, highest, end - 1].sort((a, b) => a - b)))
      points.push([xs[index], ys[index]]);
  }
  return points;
}

/** A line, with its points marked unless they would merge. */
export function joinedDots(points: readonly Point[], style: Style, mostDots = 80): Plot.Markish {
  return [line(points, style), points.length <= mostDots ? dots(points, style) : null];
}
