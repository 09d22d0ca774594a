import type { HierarchyPointNode } from "d3-hierarchy";
import { wholeNumber } from "../../common/index.ts";
import type { Model } from "../../learner/index.ts";
import type { TreeFields, TreeNode } from "../../models/tree/index.ts";
import { extent } from "../drawing/axis.ts";
import { readOptions } from "../drawing/figure.ts";
import type { Legend } from "../drawing/legend.ts";
import { keyOf } from "../drawing/marks.ts";
import { compose, PADDING, type Picture, type PictureOptions } from "../drawing/picture.ts";
import { DARK, GREY, paleBlues, styleAt, tint } from "../drawing/style.ts";
import { moved, tag, textAt } from "../drawing/svg.ts";
import { LINE_HEIGHT } from "../drawing/text.ts";
import { modelWith } from "./model.ts";
import { BOX_PADDING, boxHeight, type Card, layoutTree, MOST_LISTED_CLASSES, type TreeModel } from "./tree-layout.ts";

/** The options of `treePlot`. */
export interface TreePlotOptions extends Omit<PictureOptions, "height"> {
  /** Folds the nodes below this depth, and widens the picture as needed. Default: as deep as fits in `width`. */
  readonly depth?: number;
}

type Place = HierarchyPointNode<Card>;

const DROP = 16;
/** Past this, colours repeat. The boxes name their classes anyway. */
const MOST_KEYS = 14;
const NARROWEST = 380;
const MOST_STRETCH = 1.6;

function coloring(
  model: TreeModel,
  nodes: readonly TreeNode[],
): { fillOf: (node: TreeNode) => string; legend: Legend } {
  if (model.task === "regression") {
    const ramp = paleBlues("Prediction", extent(nodes.map(({ prediction }) => prediction as number)));
    return { fillOf: ({ prediction }) => ramp.colorOf(prediction as number), legend: nodes.length > 1 ? { ramp } : {} };
  }
  const { classes } = model;
  const named = classes.filter((label) => classes.length <= 7 || nodes.some(({ prediction }) => prediction === label));
  const colorOf = (label: TreeNode["prediction"]): string => styleAt(named.indexOf(label)).color;
  const fillOf = ({ prediction, probabilities = [] }: TreeNode): string => {
    const purity = (probabilities[classes.indexOf(prediction)] * classes.length - 1) / (classes.length - 1 || 1);
    return tint(colorOf(prediction), 0.12 + 0.46 * purity);
  };
  const keys = named.map((label) => keyOf(String(label), "area", { color: tint(colorOf(label), 0.58) }));
  return { fillOf, legend: keys.length > MOST_KEYS ? {} : { legendTitle: model.response, keys } };
}

/** The top of each level of the tree, and last the bottom of the lowest. */
function levelTops(places: readonly Place[]): number[] {
  const lines: number[] = [];
  for (const { depth, data } of places) lines[depth] = Math.max(lines[depth] ?? 0, data.below.length);
  const tops = [2];
  for (const count of lines)
    tops.push(tops[tops.length - 1] + boxHeight(places[0].data) + count * LINE_HEIGHT + 10 + DROP);
  return tops;
}

function cardMarkup(card: Card, fill: string): string {
  const { lines, below, boxWidth: width, isFolded } = card;
  const height = boxHeight(card);
  const box = (shift: number): string =>
    tag("rect", { x: shift - width / 2, y: shift, width, height, rx: 5, fill, stroke: GREY });
  const inside = lines.map((line, index) =>
    textAt(line, 0, BOX_PADDING + (index + 0.5) * (LINE_HEIGHT - 1), {
      fill: DARK,
      "font-weight": index ? undefined : "bold",
    }),
  );
  const under = below.map((line, index) =>
    textAt(line, 0, height + (isFolded ? 14 : 10) + index * LINE_HEIGHT, {
      "font-style": isFolded ? "italic" : undefined,
    }),
  );
  return [isFolded ? box(3) : "", box(0), ...inside, ...under].join("");
}

function branchMarkup({ x, depth, data, children }: Place, tops: readonly number[]): string {
  if (!children) return "";
  const [start, end] = [tops[depth] + boxHeight(data) + data.below.length * LINE_HEIGHT + 4, tops[depth + 1]];
  const [yes, no] = children;
  const d = `M${x},${start}V${end - DROP}M${yes.x},${end}V${end - DROP}H${no.x}V${end}`;
  const answer = (text: string, at: number, anchor: string): string =>
    textAt(text, at, end - DROP / 2, { "text-anchor": anchor, "font-size": 10, "font-style": "italic" });
  return (
    tag("path", { d, fill: "none", stroke: GREY, "stroke-width": 1.2 }) +
    answer("yes", yes.x + 4, "start") +
    answer("no", no.x - 4, "end")
  );
}

function readingNote({ task, classes, positive }: TreeModel): string {
  if (task === "regression") return "Each box gives the prediction and the share of the rows.";
  const listed =
    classes.length <= MOST_LISTED_CLASSES ? "the probability of each class in the legend's order" : "its probability";
  const chance = classes.length === 2 && positive !== undefined ? `the probability of ${positive}` : listed;
  return `Each box gives the predicted class, ${chance}, and the share of the rows.`;
}

/** A tree with each node's prediction, probability and share of the rows. A large one folds its deeper nodes. */
export function treePlot(source: Model, given?: TreePlotOptions): Picture {
  const options = readOptions<TreePlotOptions>("treePlot", given, { depth: wholeNumber(0) });
  const model = modelWith<TreeFields>("treePlot", source, "nodes", "tree");
  const { places, width: needed } = layoutTree(model, (options.width ?? 1000) - 2 * PADDING, options.depth);
  const width = Math.max(needed, (options.width ?? NARROWEST) - 2 * PADDING);
  const stretch = Math.min(MOST_STRETCH, width / needed);
  for (const place of places) place.x *= stretch;
  const tops = levelTops(places);
  const { fillOf, legend } = coloring(
    model,
    places.map(({ data }) => data.node),
  );
  const parts = places.map(
    (place) =>
      branchMarkup(place, tops) +
      moved(place.x, tops[place.depth], cardMarkup(place.data, fillOf(place.data.node)), { "aria-label": "node" }),
  );
  const isFolded = places.some(({ data }) => data.isFolded);
  const notes = [readingNote(model), isFolded && "Stacked boxes stand for the leaves below them."];
  const drawing = {
    markup: moved((width - stretch * needed) / 2, 0, parts.join("")),
    width,
    height: tops[tops.length - 1] - DROP,
  };
  return compose({ title: `Decision tree for ${model.response}`, ...legend, notes }, drawing, options);
}
