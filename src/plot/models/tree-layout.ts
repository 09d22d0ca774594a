import { type HierarchyPointNode, hierarchy, tree } from "d3-hierarchy";
import { counted } from "../../common/index.ts";
import type { Model } from "../../learner/index.ts";
import type { TreeFields, TreeNode, TreeSplit } from "../../models/tree/index.ts";
import { LINE_HEIGHT, numberText, percentText, shorten, textWidth, widest, wrap } from "../drawing/text.ts";
import { dateText } from "../drawing/ticks.ts";

export type TreeModel = Model & TreeFields;

/** A node as it is drawn: a box of `lines`, with its split or what it hides written `below`. */
export interface Card {
  readonly node: TreeNode;
  readonly lines: readonly string[];
  readonly below: readonly string[];
  readonly isFolded: boolean;
  readonly boxWidth: number;
  readonly width: number;
  readonly children: Card[];
}

export interface TreeLayout {
  /** With `x` from the left edge. */
  readonly places: readonly HierarchyPointNode<Card>[];
  readonly width: number;
}

export const MOST_LISTED_CLASSES = 4;
export const BOX_PADDING = 4;
const WIDEST_LABEL = 150;
const GAP = 10;
const DEEPEST_BY_DEFAULT = 9;

/** A short threshold stays exact, since rounding 37.935 would put rows of 37.93 or 37.94 on the wrong side. */
function thresholdText(threshold: number): string {
  const isShort = Number(threshold.toPrecision(9)) === Number(threshold.toPrecision(14));
  return numberText(threshold, isShort ? 9 : 5);
}

function splitLines(split: TreeSplit): string[] {
  const name = shorten(split.feature, WIDEST_LABEL);
  if ("threshold" in split) {
    const test = `${split.left === "<" ? "<" : "≥"} ${split.isDate ? dateText(split.threshold) : thresholdText(split.threshold)}`;
    return textWidth(`${name} ${test}`) <= 0.8 * WIDEST_LABEL ? [`${name} ${test}`] : [name, test];
  }
  const levels = split.leftLevels.slice(0, 8).map((level) => shorten(String(level), WIDEST_LABEL - 20));
  const listed = (count: number): string[] => {
    const rest = split.leftLevels.length - count;
    return wrap(`= ${levels.slice(0, count).join(", ")}${rest > 0 ? ` or ${rest} more` : ""}`, WIDEST_LABEL, 9);
  };
  let count = levels.length;
  while (count > 1 && listed(count).length > 2) count--;
  const lines = listed(count);
  return lines.length === 1 && textWidth(`${name} ${lines[0]}`) <= WIDEST_LABEL
    ? [`${name} ${lines[0]}`]
    : [name, ...lines];
}

function boxLines({ prediction, probabilities, weight }: TreeNode, { classes, positive, nodes }: TreeModel): string[] {
  const share = percentText(weight / nodes[0].weight);
  if (!probabilities) return [numberText(prediction as number), share];
  const chances =
    classes.length === 2 && positive !== undefined
      ? [probabilities[classes.indexOf(positive)]]
      : classes.length <= MOST_LISTED_CLASSES
        ? probabilities
        : [probabilities[classes.indexOf(prediction)]];
  const texts = chances.map((chance) => chance.toFixed(2).replace(chances.length > 1 ? /^0/ : /^$/, ""));
  return [shorten(String(prediction), 110), texts.join(" "), share];
}

function leafCounts(nodes: readonly TreeNode[]): Int32Array {
  const counts = new Int32Array(nodes.length);
  for (let position = nodes.length - 1; position >= 0; position--) {
    const { split } = nodes[position];
    counts[position] = split ? counts[split.children[0]] + counts[split.children[1]] : 1;
  }
  return counts;
}

function layoutTo(model: TreeModel, depth: number, leaves: Int32Array): TreeLayout {
  const cards = new Map<number | null, Card>();
  for (const [position, node] of model.nodes.entries()) {
    if (node.depth > depth) continue;
    const isFolded = node.split !== undefined && node.depth === depth;
    const below = isFolded ? [counted(leaves[position], "leaf", "leaves")] : node.split ? splitLines(node.split) : [];
    const lines = boxLines(node, model);
    const boxWidth = Math.max(36, 1.08 * textWidth(lines[0]), widest(lines)) + 3 * BOX_PADDING;
    const card = { node, lines, below, isFolded, boxWidth, width: Math.max(boxWidth + 4, widest(below)), children: [] };
    cards.get(node.parent)?.children.push(card);
    cards.set(position, card);
  }
  const places = tree<Card>()
    .nodeSize([1, 1])
    .separation((a, b) => (a.data.width + b.data.width) / 2 + GAP)(hierarchy(cards.get(0) as Card))
    .descendants();
  const left = places.reduce((least, { x, data }) => Math.min(least, x - data.width / 2), 0);
  for (const place of places) place.x -= left;
  return { places, width: places.reduce((most, { x, data }) => Math.max(most, x + data.width / 2), 0) };
}

/** Down to `depth`, or without one, as deep as fits in `width`. */
export function layoutTree(model: TreeModel, width: number, depth?: number): TreeLayout {
  const leaves = leafCounts(model.nodes);
  let layout = layoutTo(model, depth ?? 1, leaves);
  for (let next = 2; depth === undefined && next <= DEEPEST_BY_DEFAULT; next++) {
    if (!layout.places.some(({ data }) => data.isFolded)) break;
    const deeper = layoutTo(model, next, leaves);
    if (deeper.width > width) break;
    layout = deeper;
  }
  return layout;
}

export function boxHeight({ lines }: Card): number {
  return lines.length * (LINE_HEIGHT - 1) + 2 * BOX_PADDING;
}
