import { printName } from "../../formula/index.ts";
import type { Model } from "../../learner/index.ts";
import type { TreeFields } from "../../models/tree/index.ts";
import type { Label } from "../../table/index.ts";
import type { Axis, Range } from "../drawing/axis.ts";
import type { Area } from "../drawing/render.ts";
import { DARK } from "../drawing/style.ts";
import { tag, textAt } from "../drawing/svg.ts";
import { numberText, textWidth } from "../drawing/text.ts";

/** The rectangle of one leaf. */
export interface Tile {
  readonly ranges: readonly Range[];
  readonly prediction: Label;
}

const MOST_TILES = 1000;

/** The exact leaves of a tree that splits on nothing but the numbers along these axes. */
export function partitionOf(model: Model & Partial<TreeFields>, axes: readonly Axis[]): Tile[] | undefined {
  const { nodes, leaves = Infinity, record } = model;
  if (!nodes || leaves > MOST_TILES || record.pipeline.steps.length > 0) return undefined;
  const bounds: (readonly Range[])[] = [axes.map(({ domain }) => domain)];
  for (const [position, { split }] of nodes.entries()) {
    if (!split) continue;
    const side = axes.findIndex(({ label }) => split.feature === label || split.feature === printName(label));
    if (side < 0 || !("threshold" in split)) return undefined;
    const [low, high] = bounds[position][side];
    const cut = Math.min(high, Math.max(low, split.threshold));
    const [below, above] = split.left === "<" ? split.children : split.children.toReversed();
    bounds[below] = bounds[position].with(side, [low, cut]);
    bounds[above] = bounds[position].with(side, [cut, high]);
  }
  return nodes.flatMap(({ split, prediction }, position) => (split ? [] : [{ ranges: bounds[position], prediction }]));
}

/** A number is written in the corner of its tile, where there is room. */
export function tileMarkup({ ranges: [across, up], prediction }: Tile, fill: string, area: Area): string {
  const [x, y] = [area.x(across[0]), area.y(up[1])];
  const [width, height] = [area.x(across[1]) - x, area.y(up[0]) - y];
  const text = typeof prediction === "number" ? numberText(prediction) : "";
  const fits = text !== "" && height > 18 && width > 1.1 * textWidth(text) + 6;
  const label = fits ? textAt(text, x + 3, y + 10, { "text-anchor": "start", "font-weight": "bold", fill: DARK }) : "";
  return tag("rect", { x, y, width, height, fill, stroke: DARK, "stroke-width": 0.7 }) + label;
}
