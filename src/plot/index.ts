export { boxPlot, type DensityOptions, densityPlot, violinPlot } from "./data/distributions.ts";
export { columnsPlot, type DistributionOptions, type HistogramOptions, histogram } from "./data/histogram.ts";
export { type LineOptions, linePlot } from "./data/lines.ts";
export { type ScatterOptions, scatterPlot } from "./data/scatter.ts";
export type { Picture, PictureOptions } from "./drawing/picture.ts";
export { type CoefficientPlotOptions, coefficientPlot } from "./models/coefficients.ts";
export { diagnosticPlot } from "./models/diagnostics.ts";
export { discriminantPlot } from "./models/discriminant.ts";
export { type FitOptions, fitPlot } from "./models/fit.ts";
export { outOfBagPlot, pruningPlot } from "./models/growth.ts";
export { pathPlot } from "./models/path.ts";
export { type RegionOptions, regionPlot } from "./models/regions.ts";
export { type SplitPlotOptions, splitPlot } from "./models/splits.ts";
export { type TreePlotOptions, treePlot } from "./models/tree.ts";
export { type PlotOptions, plot } from "./plot.ts";
export { type BootstrapPlotOptions, bootstrapPlot } from "./results/bootstrap.ts";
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
export { biasVariancePlot, learningPlot } from "./results/flexibility.ts";
export { importancePlot, type TopOptions } from "./results/importance.ts";
export { tuningPlot } from "./results/tuning.ts";
export { clusterPlot, elbowPlot, silhouettePlot } from "./unsupervised/clusters.ts";
export { type BiplotOptions, biplot, screePlot } from "./unsupervised/components.ts";
export { type DendrogramOptions, dendrogramPlot } from "./unsupervised/dendrogram.ts";
