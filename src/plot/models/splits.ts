import { allRows, counted, FoldwiseError, wholeNumber } from "../../common/index.ts";
import { type Model, prepareFit } from "../../learner/index.ts";
import type { TreeFields, TreeOptions } from "../../models/tree/index.ts";
import { asTable, type TableLike } from "../../table/index.ts";
import { extent, numberAxis } from "../drawing/axis.ts";
import { draw, readOptions, shownNote } from "../drawing/figure.ts";
import { GUIDE, guide, joinedDots, keyOf, ring, thinned } from "../drawing/marks.ts";
import type { Panel } from "../drawing/panel.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { BLUE, RED } from "../drawing/style.ts";
import { modelWith } from "./model.ts";
import { entriesAt, splitErrors } from "./split-errors.ts";

export interface SplitPlotOptions extends PictureOptions {
  /** The node's number, as the tree prints it. Default 1, the root. */
  readonly node?: number;
}

const MOST_FEATURES = 9;
const ERROR_NAMES = { squares: "Squared error", gini: "Gini impurity", entropy: "Entropy", deviance: "Deviance" };

/** The error that each split point of each numeric predictor would leave in one node. `data` is the training table. */
export function splitPlot(source: Model, data: TableLike, given?: SplitPlotOptions): Picture {
  const { node = 1, ...options } = readOptions("splitPlot", given, { node: wholeNumber(1) });
  const { nodes, record, task } = modelWith<TreeFields>("splitPlot", source, "nodes", "tree");
  const position = nodes.findIndex(({ id }) => id === node);
  if (position < 0)
    throw new FoldwiseError("bad-option", `The tree has no node ${node}. String(model) lists its nodes.`);
  const table = asTable(data);
  const { training } = prepareFit(record.spec, table, allRows(table.rowCount), { seed: 1 });
  const entries = entriesAt(nodes, position, training);
  const impurity = task === "regression" ? "squares" : ((record.spec.options as TreeOptions).criterion ?? "gini");
  const curves = training.frame.layout.features
    .flatMap((feature, index) => {
      if (feature.kind !== "numeric" || !record.pipeline.layout.features.some(({ name }) => name === feature.name))
        return [];
      const { cuts, errors, whole } = splitErrors(
        training.frame.values[index] as Float64Array,
        entries,
        training,
        impurity,
      );
      return cuts.length > 0 ? [{ feature, cuts, errors, whole, least: extent(errors)[0] }] : [];
    })
    .sort((a, b) => a.least - b.least);
  if (curves.length === 0) throw new FoldwiseError("too-little-data", `No numeric predictor varies in node ${node}.`);
  const y = numberAxis(ERROR_NAMES[impurity], [curves[0].least, curves[0].whole]);
  const { split, condition } = nodes[position];
  const panels = curves.slice(0, MOST_FEATURES).map(({ feature, cuts, errors, whole }): Panel => {
    const chosen =
      split?.feature === feature.name && "threshold" in split ? cuts.findIndex((cut) => cut >= split.threshold) : -1;
    const marks = [
      guide("y", whole),
      joinedDots(thinned(cuts, errors), { color: BLUE }, 15),
      chosen < 0 ? null : ring([cuts[chosen], errors[chosen]], { color: RED }, 5),
    ];
    return { x: { ...numberAxis(feature.name, cuts), scale: feature.isDate ? "date" : undefined }, y, marks };
  });
  const keys = [keyOf("Split here", "line", { color: BLUE }), keyOf("No split", "line", GUIDE)];
  if (split && "threshold" in split) keys.push(keyOf("The tree's choice", "ring", { color: RED }));
  const notes = [
    `Node ${node} (${condition}), with ${counted(entries.length, "row")}.`,
    split && "leftLevels" in split && `The tree splits it by the categories of ${split.feature}.`,
    shownNote(panels.length, curves.length, "best", "numeric predictors"),
  ];
  return draw({ title: `Error of each split of node ${node}`, panels, keys, notes }, options);
}
