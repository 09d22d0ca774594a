export { columnsPlot, type DistributionOptions, type HistogramOptions, histogram } from "./data/histogram.ts";
export type { Picture, PictureOptions } from "./drawing/picture.ts";
export { type CoefficientPlotOptions, coefficientPlot } from "./models/coefficients.ts";
export { type TreePlotOptions, treePlot } from "./models/tree.ts";
export { comparisonPlot } from "./results/comparison.ts";
export { confusionPlot } from "./results/confusion.ts";
export { type ContributionPlotOptions, contributionPlot } from "./results/contributions.ts";
export {
  type CurvePlotOptions,
  type CurveSource,
  calibrationPlot,
  precisionRecallPlot,
  rocPlot,
} from "./results/curves.ts";
export { dependencePlot } from "./results/dependence.ts";
export { predictedPlot, type ResponseOptions, residualPlot } from "./results/errors.ts";
export { importancePlot, type TopOptions } from "./results/importance.ts";
export { tuningPlot } from "./results/tuning.ts";
