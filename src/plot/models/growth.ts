import { FoldwiseError } from "../../common/index.ts";
import type { Model } from "../../learner/index.ts";
import type { ForestFields } from "../../models/forest/index.ts";
import type { TreeFields } from "../../models/tree/index.ts";
import { numberAxis, sizeAxis, wholeAxis } from "../drawing/axis.ts";
import { draw, readOptions } from "../drawing/figure.ts";
import { GUIDE, guide, joinedDots, keyOf, thinned } from "../drawing/marks.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { BLUE } from "../drawing/style.ts";
import { numberText } from "../drawing/text.ts";
import { modelWith } from "./model.ts";

/** A forest's out-of-bag error as trees are added. */
export function outOfBagPlot(source: Model, given?: PictureOptions): Picture {
  const options = readOptions("outOfBagPlot", given, {});
  const { outOfBag, task, response } = modelWith<ForestFields>("outOfBagPlot", source, "outOfBag", "forest");
  if (outOfBag.error === null)
    throw new FoldwiseError("too-little-data", "No tree left a row out, so there is no out-of-bag error.");
  const errors = outOfBag.errorByTrees.map((error) => error ?? NaN);
  const counts = errors.map((_, index) => index + 1);
  const y = numberAxis(task === "regression" ? "Out-of-bag MSE" : "Out-of-bag error rate", errors);
  const marks = [guide("y", outOfBag.error), joinedDots(thinned(counts, errors), { color: BLUE }, 30)];
  const keys = [keyOf(`All trees: ${numberText(outOfBag.error)}`, "line", GUIDE)];
  return draw(
    { title: `Out-of-bag error for ${response}`, panels: [{ x: wholeAxis("Trees", counts), y, marks }], keys },
    options,
  );
}

/** The training error of each subtree in a tree's pruning sequence. */
export function pruningPlot(source: Model, given?: PictureOptions): Picture {
  const options = readOptions("pruningPlot", given, {});
  const { cpTable, response } = modelWith<TreeFields>("pruningPlot", source, "cpTable", "tree");
  const [sizes, errors] = [cpTable.map(({ splits }) => splits + 1), cpTable.map(({ relativeError }) => relativeError)];
  const marks = [joinedDots(thinned(sizes, errors), { color: BLUE })];
  const panels = [
    { x: wholeAxis("Leaves", sizes), y: sizeAxis("Training error, as a share of the root's", errors), marks },
  ];
  return draw({ title: `Training error by size of tree for ${response}`, panels }, options);
}
