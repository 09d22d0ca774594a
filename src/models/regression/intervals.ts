import { FoldwiseError } from "../../common/index.ts";
import type { TableLike } from "../../table/index.ts";
import { type LinkName, linearScorer, links } from "../linear-predictor/index.ts";
import { criticalValue, type RegressionFit } from "./inference.ts";
import { squaredLengths } from "./influence.ts";
import { treatmentDesign } from "./sample.ts";

/** A prediction with its interval. */
export interface PredictionInterval {
  readonly prediction: number;
  readonly lower: number;
  readonly upper: number;
}

/** Wald intervals for η, whose variance `noise` adds to, mapped through the link. A row with a gap gets `null`. */
export function predictionIntervals(
  fit: RegressionFit,
  data: TableLike,
  level: number | undefined,
  noise = 0,
): (PredictionInterval | null)[] {
  const { state, layout, target } = fit;
  const { covarianceRoot, predictor, shifts } = state;
  if (!covarianceRoot) {
    throw new FoldwiseError(
      "too-little-data",
      "This model has no intervals: it has no rows left to estimate its errors from.",
    );
  }
  const { frame, rows } = fit.encode(data);
  const scores = linearScorer(predictor, layout)(frame, rows);
  const variances = squaredLengths({ frame, rows, design: treatmentDesign(layout), shifts }, covarianceRoot);
  const reach = criticalValue(state, level);
  const { mean } = links[predictor.link as LinkName];
  const [predictions, ...ends] = [0, -reach, reach].map((multiple) => {
    const means = scores.map((eta, entry) => {
      const moved = eta + multiple * Math.sqrt(variances[entry] + noise);
      return predictor.link === "inverse" && moved * eta < 0 ? eta * Infinity : mean(moved);
    });
    return target.task === "regression" ? fit.toResponseScale(means) : means;
  });
  const intervals = new Array<PredictionInterval | null>(frame.rowCount).fill(null);
  for (const [entry, row] of rows.entries()) {
    const [first, second] = [ends[0][entry], ends[1][entry]];
    intervals[row] = { prediction: predictions[entry], lower: Math.min(first, second), upper: Math.max(first, second) };
  }
  return intervals;
}
