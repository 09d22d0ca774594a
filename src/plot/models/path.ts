import type { Model } from "../../learner/index.ts";
import type { PenalizedFields } from "../../models/penalized/index.ts";
import { logAxis, numberAxis } from "../drawing/axis.ts";
import { draw, readOptions, shownNote } from "../drawing/figure.ts";
import { calloutMarkup } from "../drawing/labels.ts";
import { GUIDE, guide, keyOf, line, type Point } from "../drawing/marks.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { drawn } from "../drawing/render.ts";
import { GREY, styleAt } from "../drawing/style.ts";
import { numberText, shortenAll, widest } from "../drawing/text.ts";
import { isSlope, termName } from "./coefficients.ts";
import { modelWith } from "./model.ts";

const MOST_LINES = 100;
const MOST_NAMED = 12;

/** Each coefficient of a lasso, ridge or elastic net as the penalty falls. */
export function pathPlot(source: Model, given?: PictureOptions): Picture {
  const options = readOptions("pathPlot", given, {});
  const model = modelWith<PenalizedFields>("pathPlot", source, "path", "lasso, ridge or elasticNet");
  const path = model.path.filter(({ lambda }) => lambda > 0);
  const all = model.coefficients
    .map((term, position) => ({
      term,
      points: path.map(({ lambda, coefficients }): Point => [lambda, coefficients[position].estimate]),
    }))
    .filter(({ term, points }) => isSlope(term) && points.some(([, estimate]) => estimate !== 0))
    .map(({ term, points }) => ({ name: termName(term), points, end: points[points.length - 1] }))
    .sort((a, b) => Math.abs(b.end[1]) - Math.abs(a.end[1]));
  const lines = all.slice(0, MOST_LINES);
  const named = lines.slice(0, Math.min(MOST_NAMED, (options.height ?? Infinity) / 20));
  const texts = shortenAll(
    named.map(({ name }) => name),
    0.24 * (options.width ?? 640),
  );
  const names = drawn("names", (area) => {
    const callouts = named.map(({ end }, index) => ({ text: texts[index], x: area.x(end[0]), y: area.y(end[1]) }));
    return calloutMarkup(callouts, 1, Infinity, area);
  });
  const marks = [
    guide("y", 0, { color: GREY }),
    lines
      .slice(named.length)
      .map(({ points }) => line(points, { color: GREY }, { strokeWidth: 0.7, strokeOpacity: 0.5 })),
    named.map(({ points }, index) => line(points, styleAt(index))),
    model.lambda > 0 ? guide("x", model.lambda) : null,
    names,
  ];
  const { domain, ...lambdas } = logAxis("lambda", [...path.map(({ lambda }) => lambda), model.lambda]);
  const y = numberAxis("Coefficient", [0], ...lines.map(({ points }) => points.map(([, estimate]) => estimate)));
  const panels = [{ x: { ...lambdas, domain: [domain[1], domain[0]] as const }, y, marks, gutter: widest(texts) + 6 }];
  const keys =
    model.lambda > 0
      ? [keyOf(`This model: lambda ${numberText(model.lambda)}, ${model.nonzero} not zero`, "line", GUIDE)]
      : [];
  const notes = ["The penalty falls from left to right.", shownNote(lines.length, all.length, "largest", "paths")];
  return draw({ title: `Coefficient paths for ${model.response}`, panels, keys, notes }, options);
}
