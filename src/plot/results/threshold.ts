import type { ThresholdChoice } from "../../metrics/index.ts";
import { draw, readOptions } from "../drawing/figure.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { barPanel } from "../drawing/rows.ts";
import { numberText } from "../drawing/text.ts";

/** The rates that a chosen threshold gives. */
export function thresholdPlot(choice: ThresholdChoice, given?: PictureOptions): Picture {
  const rows = (["sensitivity", "specificity", "precision", "accuracy"] as const).map((name) => ({
    name,
    value: choice[name],
  }));
  const title = `Rate when ${choice.positive} is predicted from ${numberText(choice.threshold)} up`;
  const panel = barPanel(rows, title);
  return draw({ title, panels: [{ ...panel, x: { ...panel.x, domain: [0, 1] } }] }, readOptions("plot", given, {}));
}
