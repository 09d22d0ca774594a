import * as Plot from "@observablehq/plot";
import * as v from "valibot";
import { FoldwiseError, wholeNumber } from "../../common/index.ts";
import { literalTable } from "../../table/index.ts";
import type { Component, PrincipalComponents } from "../../unsupervised/index.ts";
import { groupingOf, variableOf } from "../data/variable.ts";
import { type Axis, extent, wholeAxis } from "../drawing/axis.ts";
import { cloudKeys, cloudMarks, cloudNote } from "../drawing/cloud.ts";
import { checkKind, draw, readOptions, shownNote } from "../drawing/figure.ts";
import { type Callout, calloutMarkup } from "../drawing/labels.ts";
import { columnBars, joinedDots, keyOf } from "../drawing/marks.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { drawn } from "../drawing/render.ts";
import { BLUE, INK, styleAt, tint } from "../drawing/style.ts";
import { numberText, percentText, shortenAll } from "../drawing/text.ts";
import { type TopOptions, topOption } from "../results/importance.ts";
import { checkOnePerRow, perRowOption } from "./per-row.ts";

export interface BiplotOptions extends TopOptions {
  /** Which two, counting from 1 as their names do. Default `[1, 2]`. */
  readonly components?: readonly [number, number];
  /** A value for each row, such as its class, to colour the points by. */
  readonly groups?: readonly unknown[];
}

interface Arrow {
  readonly name: string;
  readonly x: number;
  readonly y: number;
}

const MOST_COMPONENTS = 40;

/** The share of the variance that each principal component explains, and the running total. */
export function screePlot(result: PrincipalComponents, given?: PictureOptions): Picture {
  const options = readOptions("screePlot", given, {});
  checkKind("screePlot", result, "principalComponents");
  const components = result.components.slice(0, MOST_COMPONENTS);
  const color = tint(BLUE, 0.8);
  const marks = [
    columnBars(
      components.map(({ varianceExplained }, index) => [index + 1, 0, varianceExplained]),
      color,
    ),
    joinedDots(
      components.map(({ cumulative }, index) => [index + 1, cumulative]),
      styleAt(1),
    ),
  ];
  const x = wholeAxis("Principal component", [0.7, components.length + 0.5]);
  const y: Axis = { label: "Variance explained", domain: [0, 1.03], scale: "percent" };
  const keys = [keyOf("Each", "area", { color }), keyOf("Cumulative", "point", styleAt(1))];
  const notes = [shownNote(MOST_COMPONENTS, result.components.length, "first", "components")];
  return draw({ title: "Scree plot", panels: [{ x, y, marks }], keys, notes }, options);
}

/** The loadings, stretched towards `reach`. They stop short of the sides, to leave room for their names. */
function longestArrows(
  columns: readonly string[],
  [first, second]: readonly Component[],
  top: number,
  reach: number,
): { arrows: Arrow[]; stretch: number } {
  const loadings = columns
    .map((name, column): Arrow => ({ name, x: first.loadings[column], y: second.loadings[column] }))
    .sort((a, b) => Math.hypot(b.x, b.y) - Math.hypot(a.x, a.y))
    .slice(0, top);
  const longest = Math.max(...loadings.map(({ x, y }) => Math.max(Math.abs(x) / 0.5, Math.abs(y) / 0.9)));
  const stretch = Number((reach / longest).toPrecision(2));
  return { arrows: loadings.map(({ name, x, y }) => ({ name, x: stretch * x, y: stretch * y })), stretch };
}

function arrowMarks(arrows: readonly Arrow[]): Plot.Markish {
  const names = drawn("names", (area) => {
    const texts = shortenAll(
      arrows.map(({ name }) => name),
      0.24 * (area.right - area.left),
    );
    const from = [area.x(0), area.y(0)] as const;
    const all = arrows.map(({ x, y }, index): Callout => ({ text: texts[index], x: area.x(x), y: area.y(y), from }));
    const callouts = (side: number): Callout[] => all.filter(({ x }) => x >= from[0] === side > 0);
    return calloutMarkup(callouts(1), 1, area.right, area) + calloutMarkup(callouts(-1), -1, area.left + 3, area);
  });
  return [Plot.arrow(arrows, { x1: 0, y1: 0, x2: "x", y2: "y", stroke: INK, strokeWidth: 1.1, headLength: 9 }), names];
}

/** The rows' scores on two principal components, with an arrow for each column's loadings. */
export function biplot(result: PrincipalComponents, given?: BiplotOptions): Picture {
  checkKind("biplot", result, "principalComponents");
  if (result.components.length < 2) throw new FoldwiseError("too-little-data", "A biplot needs two components.");
  const number = wholeNumber(1, result.components.length);
  const own = { top: topOption(), components: v.strictTuple([number, number], "two numbers"), groups: perRowOption() };
  const { top = 15, components = [1, 2], groups, ...options } = readOptions("biplot", given, own);
  const [first, second] = components.map((which) => result.components[which - 1]);
  const [xs, ys] = [first, second].map(({ name }) => variableOf(result.scores, name).values);
  const grouping =
    groups && groupingOf(literalTable({ groups: checkOnePerRow("groups", groups, xs.length) }), "groups");
  const reach = Math.max(...extent(xs, ys).map(Math.abs));
  const { arrows, stretch } = longestArrows(result.columns, [first, second], top, reach);
  const [x, y] = [first, second].map(
    ({ name, varianceExplained }): Axis => ({
      label: `${name} (${percentText(varianceExplained)} of the variance)`,
      domain: [-1.05 * reach, 1.05 * reach],
    }),
  );
  const marks = [cloudMarks({ xs, ys, groups: grouping?.values }, { fillOpacity: 0.4 }), arrowMarks(arrows)];
  const notes = [
    `Arrows are the loadings times ${numberText(stretch)}.`,
    shownNote(top, result.columns.length, "longest", "arrows"),
    cloudNote(xs.length),
  ];
  const keys = cloudKeys(grouping?.levels, xs.length);
  return draw({ title: "Biplot", panels: [{ x, y, marks }], keys, notes, isSquare: true }, { width: 640, ...options });
}
