import type { BiasVariance, LearningCurve } from "../../validation/index.ts";
import { categoryAxis, numberAxis, sizeAxis } from "../drawing/axis.ts";
import { checkKind, draw, readOptions } from "../drawing/figure.ts";
import {
  band,
  dots,
  GUIDE,
  joinedDots,
  keyOf,
  line,
  type Point,
  ring,
  type Span,
  seriesKeys,
} from "../drawing/marks.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { INK, RED, styleAt } from "../drawing/style.ts";
import { metricLabel } from "../drawing/text.ts";
import { type Dimension, describe, dimensionsOf, numericDimension } from "./candidates.ts";

/** The training and held-out scores against the number of training rows. */
export function learningPlot(curve: LearningCurve, given?: PictureOptions): Picture {
  const options = readOptions("learningPlot", given, {});
  checkKind("learningPlot", curve, "learningCurve");
  const { axis, positions } = numericDimension(
    "Training rows",
    curve.points.map(({ size }) => size),
  );
  const series = (["heldOut", "training"] as const).map((part) => curve.points.map((point) => point[part]));
  const marks = series.map((scores, index) => [
    band(
      scores.map(({ mean, se }, at): Span => [positions[at], mean - se, mean + se]),
      styleAt(index).color,
    ),
    joinedDots(
      scores.map(({ mean }, at) => [positions[at], mean]),
      styleAt(index),
    ),
  ]);
  const y = numberAxis(
    metricLabel(curve.metric),
    series.flat().flatMap(({ mean, se }) => [mean, mean - se, mean + se]),
  );
  const notes = [`By ${curve.resampling}. Bands reach one standard error each way.`];
  const keys = seriesKeys(["Held out", "Training"], "point");
  return draw({ title: "Learning curve", panels: [{ x: axis, y, marks }], keys, notes }, options);
}

/** Along the one option that varies, or else the candidates side by side. */
function candidateDimension(candidates: readonly Readonly<Record<string, unknown>>[]): Dimension {
  const dimensions = dimensionsOf(candidates);
  if (dimensions.length === 1) return dimensions[0];
  const names = candidates.map((options) => describe(options, Object.keys(options)));
  return { name: "", axis: categoryAxis("Candidate", names), positions: [...names.keys()], isNumeric: false };
}

/** Each candidate's expected squared error, and the squared bias, variance and noise that add up to it. */
export function biasVariancePlot(result: BiasVariance<object>, given?: PictureOptions): Picture {
  const options = readOptions("biasVariancePlot", given, {});
  checkKind("biasVariancePlot", result, "biasVariance");
  const { points } = result;
  const { axis, positions, isNumeric } = candidateDimension(points.map((point) => ({ ...point.options })));
  const [bias, variance, total] = (["squaredBias", "variance", "total"] as const).map((part) =>
    points.map((point, at): Point => [positions[at], point[part]]).sort((a, b) => a[0] - b[0]),
  );
  const styles = [styleAt(0), styleAt(1), { ...styleAt(2), color: INK }];
  const marks = [
    line(
      axis.domain.map((end) => [end, points[0].noise]),
      GUIDE,
    ),
    [bias, variance, total].map((part, index) => (isNumeric ? joinedDots : dots)(part, styles[index])),
    ring(
      total.reduce((least, point) => (point[1] < least[1] ? point : least)),
      { color: RED },
    ),
  ];
  const keys = [
    ...["Squared bias", "Variance", "Total"].map((label, index) => keyOf(label, "point", styles[index])),
    keyOf("Noise", "line", GUIDE),
    keyOf("Least", "ring", { color: RED }),
  ];
  const panels = [
    {
      x: axis,
      y: sizeAxis(
        "Expected squared error",
        total.map(([, error]) => error),
      ),
      marks,
    },
  ];
  return draw(
    { title: "Bias and variance", panels, keys, notes: [`From ${result.simulations} simulated training sets.`] },
    options,
  );
}
