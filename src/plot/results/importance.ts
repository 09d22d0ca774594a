import { FoldwiseError, wholeNumber } from "../../common/index.ts";
import type { PermutationImportance } from "../../explain/index.ts";
import type { Model } from "../../learner/index.ts";
import type { BoostFields } from "../../models/boost/index.ts";
import type { ColumnImportance } from "../../models/tree/index.ts";
import { draw, kindOf, readOptions, refuse, shownNote } from "../drawing/figure.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { barPanel, type Estimate } from "../drawing/rows.ts";
import { metricLabel } from "../drawing/text.ts";

export interface TopOptions extends PictureOptions {
  /** The most rows to draw. Default 20. */
  readonly top?: number;
}

interface Ranking {
  readonly rows: readonly Estimate[];
  readonly label: string;
  readonly note?: string;
}

export const DEFAULT_TOP = 20;

export function topOption(): ReturnType<typeof wholeNumber> {
  return wholeNumber(1, 500);
}

function estimateOf({ column, importance, se = NaN }: ColumnImportance): Estimate {
  return { name: column, value: importance, lower: importance - se, upper: importance + se };
}

function rankingOf(source: PermutationImportance | Model): Ranking {
  if (kindOf(source) === "permutationImportance") {
    const { columns, metric, isTrainingError } = source as PermutationImportance;
    return {
      rows: columns.map((column) => estimateOf({ ...column, se: column.sd })),
      label: `${metricLabel(metric)} worsens by this much when shuffled`,
      note: `Lines reach one standard deviation of the shuffles each way.${isTrainingError ? " Measured on training rows." : ""}`,
    };
  }
  const model = (source ?? {}) as Partial<Model & BoostFields & { importance(): ColumnImportance[] }>;
  if (model.gains)
    return {
      rows: model.gains.map(({ feature, share }) => ({ name: feature, value: share })),
      label: "Share of the splits' gain",
    };
  if (!model.importance)
    return refuse("importancePlot", "a tree, forest or boost model, or the result of permutationImportance(…)");
  const rows = model.importance().map(estimateOf);
  if (model.family === "tree") return { rows, label: "Impurity removed" };
  return { rows, label: "Rise in out-of-bag error when shuffled", note: "Lines reach one standard error each way." };
}

/** How much each column matters, the most important first. */
export function importancePlot(source: PermutationImportance | Model, given?: TopOptions): Picture {
  const { top = DEFAULT_TOP, ...options } = readOptions("importancePlot", given, { top: topOption() });
  const { rows, label, note } = rankingOf(source);
  if (rows.length === 0)
    throw new FoldwiseError("too-little-data", "The model uses no column, so none has an importance.");
  const notes = [note, shownNote(top, rows.length, "most important", "columns")];
  return draw({ title: "Importance of each column", panels: [barPanel(rows.slice(0, top), label)], notes }, options);
}
