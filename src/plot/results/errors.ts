import { FoldwiseError } from "../../common/index.ts";
import type { HasScored, Scored } from "../../metrics/index.ts";
import { type Axis, extent, numberAxis } from "../drawing/axis.ts";
import { cloudMarks, cloudNote } from "../drawing/cloud.ts";
import { draw, readOptions } from "../drawing/figure.ts";
import { GUIDE, guide, keyOf, line } from "../drawing/marks.ts";
import type { Panel } from "../drawing/panel.ts";
import { type Picture, type PictureOptions, textOption } from "../drawing/picture.ts";
import { RED } from "../drawing/style.ts";
import { checkScored } from "./scored.ts";
import { trend } from "./trend.ts";

export interface ResponseOptions extends PictureOptions {
  /** The response's name for the axes, where the result does not have it. */
  readonly response?: string;
}

/** For points that a line runs through. */
export const FAINT = { r: 2.2, fillOpacity: 0.45 };
export const TREND_KEY = { label: "Local mean", glyph: "line", color: RED } as const;

function regressionOf(owner: string, source: HasScored, given?: ResponseOptions): [Scored, string, PictureOptions] {
  const options = readOptions(owner, given, { response: textOption() });
  const { scored } = checkScored(owner, source);
  if (scored.task !== "regression") {
    throw new FoldwiseError("unsupported", `${owner} is for regression. For classes, use confusionPlot.`);
  }
  // A result's own response may be log(y), while its predictions are of y.
  const { response, model } = source as { response?: string; model?: string };
  const written = response ?? model?.match(/^[^:]*: *(.*?) *~/)?.[1];
  return [
    scored,
    options.response ?? (written?.includes("(") ? undefined : written?.replaceAll("`", "")) ?? "value",
    options,
  ];
}

/** Points with their local mean. */
export function trendPanel(x: Axis, label: string, xs: Float64Array, ys: Float64Array): Panel {
  return {
    x,
    y: numberAxis(label, ys, [0]),
    marks: [cloudMarks({ xs, ys }, FAINT), guide("y", 0), line(trend(xs, ys), TREND_KEY)],
  };
}

/** Each row's prediction against its actual value. */
export function predictedPlot(source: HasScored, given?: ResponseOptions): Picture {
  const [{ actual, predicted }, response, options] = regressionOf("predictedPlot", source, given);
  const range = extent(actual, predicted);
  const marks = [
    cloudMarks({ xs: actual, ys: predicted }),
    line(
      range.map((end) => [end, end]),
      GUIDE,
    ),
  ];
  const panels = [{ x: numberAxis(`Actual ${response}`, range), y: numberAxis(`Predicted ${response}`, range), marks }];
  const keys = [keyOf("Perfect prediction", "line", GUIDE)];
  const title = `Predicted against actual ${response}`;
  return draw({ title, panels, keys, notes: [cloudNote(actual.length)], isSquare: true }, options);
}

/** Each row's error against its prediction. A curve or a funnel shows what the model misses. */
export function residualPlot(source: HasScored, given?: ResponseOptions): Picture {
  const [{ actual, predicted }, response, options] = regressionOf("residualPlot", source, given);
  const residuals = actual.map((value, row) => value - predicted[row]);
  const panels = [
    trendPanel(numberAxis(`Predicted ${response}`, predicted), "Residual (actual − predicted)", predicted, residuals),
  ];
  return draw(
    { title: `Residuals of ${response}`, panels, keys: [TREND_KEY], notes: [cloudNote(actual.length)] },
    options,
  );
}
