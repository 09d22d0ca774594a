import { FoldwiseError } from "../common/index.ts";
import type { Model } from "../learner/index.ts";
import type { HasScored } from "../metrics/index.ts";
import type { Study } from "../study/index.ts";
import type { Table, TableLike } from "../table/index.ts";
import type { KMeans } from "../unsupervised/index.ts";
import { evaluate } from "../validation/index.ts";
import { columnsPlot } from "./data/histogram.ts";
import { kindOf, refuse } from "./drawing/figure.ts";
import type { Picture, PictureOptions } from "./drawing/picture.ts";
import { coefficientPlot } from "./models/coefficients.ts";
import { classMeansPlot, discriminantPlot } from "./models/discriminant.ts";
import { fitPlot } from "./models/fit.ts";
import { outOfBagPlot } from "./models/growth.ts";
import { isModel } from "./models/model.ts";
import { pathPlot } from "./models/path.ts";
import { regionPlot } from "./models/regions.ts";
import { treePlot } from "./models/tree.ts";
import { bootstrapPlot } from "./results/bootstrap.ts";
import { comparisonPlot } from "./results/comparison.ts";
import { confusionPlot } from "./results/confusion.ts";
import { contributionPlot } from "./results/contributions.ts";
import { calibrationPlot, precisionRecallPlot, rocPlot } from "./results/curves.ts";
import { dependencePlot } from "./results/dependence.ts";
import { predictedPlot } from "./results/errors.ts";
import { biasVariancePlot, learningPlot } from "./results/flexibility.ts";
import { importancePlot } from "./results/importance.ts";
import { thresholdPlot } from "./results/threshold.ts";
import { tuningPlot } from "./results/tuning.ts";
import { clusterPlot, elbowPlot, silhouettePlot } from "./unsupervised/clusters.ts";
import { screePlot } from "./unsupervised/components.ts";
import { dendrogramPlot } from "./unsupervised/dendrogram.ts";

/** Those of every picture, and any that the chosen picture takes. */
export interface PlotOptions extends PictureOptions {
  /** Rows to draw a model or a k-means result over. */
  readonly data?: TableLike;
  readonly [option: string]: unknown;
}

type Painter = (subject: never, options: PictureOptions) => Picture;

function scoredPlot(result: HasScored, options: PictureOptions): Picture {
  return (result.scored.task === "regression" ? predictedPlot : confusionPlot)(result, options);
}

const BY_KIND = new Map<unknown, Painter>([
  ["comparison", comparisonPlot],
  ["study", (study: Study, options) => comparisonPlot(study.comparison, options)],
  ["crossValidation", scoredPlot],
  ["evaluation", scoredPlot],
  ["tuning", tuningPlot],
  ["validationCurve", tuningPlot],
  ["learningCurve", learningPlot],
  ["biasVariance", biasVariancePlot],
  ["bootstrap", bootstrapPlot],
  ["confusionMatrix", confusionPlot],
  ["rocCurve", rocPlot],
  ["precisionRecallCurve", precisionRecallPlot],
  ["calibration", calibrationPlot],
  ["threshold", thresholdPlot],
  ["permutationImportance", importancePlot],
  ["partialDependence", dependencePlot],
  ["contributions", contributionPlot],
  ["principalComponents", screePlot],
  ["kMeans", silhouettePlot],
  ["silhouette", silhouettePlot],
  ["elbow", elbowPlot],
  ["hierarchy", dendrogramPlot],
]);

/** By what a model has and not by its family, so that a new family needs no entry. The first that applies wins. */
const BY_FIELD: readonly (readonly [string, Painter])[] = [
  ["nodes", treePlot],
  ["outOfBag", outOfBagPlot],
  ["path", pathPlot],
  ["confidenceIntervals", coefficientPlot],
  ["gains", importancePlot],
  ["groups", classMeansPlot],
  ["tuning", tuningPlot],
];

function modelOverData(model: Model, data: TableLike, options: Omit<PlotOptions, "data">): Picture {
  const count = model.inputs.length;
  if (options.y !== undefined) return regionPlot(model, data, options);
  if (count === 1 || options.x !== undefined || options.group !== undefined) return fitPlot(model, data, options);
  if (count === 2) {
    const category = model.inputs.find(({ type }) => type === "category" || type === "boolean");
    const hasOneCurve = model.classes.length <= 2;
    return category && hasOneCurve
      ? fitPlot(model, data, { ...options, group: category.name })
      : regionPlot(model, data, options);
  }
  return "discriminants" in model ? discriminantPlot(model, data, options) : scoredPlot(evaluate(model, data), options);
}

function modelPlot(model: Model, options: PictureOptions): Picture {
  const painter = BY_FIELD.find(([field]) => field in model)?.[1];
  if (painter) return painter(model as never, options);
  throw new FoldwiseError(
    "bad-option",
    `A ${model.family} model is drawn over rows. Pass them as in plot(model, { data }).`,
  );
}

/** The natural picture of a model, a result or a table. */
export function plot(
  subject: Model | { readonly kind: string } | Table | readonly object[],
  given?: PlotOptions,
): Picture {
  const { data, ...options } = given ?? {};
  if (isModel(subject)) return data === undefined ? modelPlot(subject, options) : modelOverData(subject, data, options);
  if (data !== undefined && kindOf(subject) === "kMeans") return clusterPlot(subject as KMeans, data, options);
  const isTable = Array.isArray(subject) || typeof (subject as Table | undefined)?.stored === "function";
  const painter = isTable ? columnsPlot : BY_KIND.get(kindOf(subject));
  return (
    painter?.(subject as never, given ?? {}) ??
    refuse("plot", "a fitted model, a result or a table, awaited if it is a promise")
  );
}
