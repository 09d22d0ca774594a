import { checkOptions, FoldwiseError, once } from "../../common/index.ts";
import type { ModelFit } from "../../learner/index.ts";
import { chiSquaredUpper } from "../../math/index.ts";
import { levelOption } from "../../metrics/index.ts";
import type { TableLike } from "../../table/index.ts";
import { type LinkName, links } from "../linear-predictor/index.ts";
import {
  type CoefficientInterval,
  finiteOrNull,
  INTERCEPT,
  type Influence,
  influenceOf,
  type LevelOptions,
  leverages,
  mergeFields,
  type PredictionInterval,
  predictionIntervals,
  type RegressionFields,
  regressionFields,
  runPassesNow,
  type Submodel,
  scaleMatrix,
  type TermTests,
  termTests,
  trainingOf,
  treatmentDesign,
} from "../regression/index.ts";
import { baselineOf } from "./baseline.ts";
import { distributions, type GlmFamily } from "./distributions.ts";
import { decomposeDesign } from "./estimate.ts";
import { type GlmState, scoresOf, workingWeights } from "./fit.ts";
import { familyOf, type GlmOptions, likelihoodOf } from "./options.ts";
import { fitSubmodel } from "./submodels.ts";

export type GlmFit = ModelFit<GlmOptions, GlmState>;

/** The test that every coefficient but the intercept is zero. */
export interface LikelihoodRatioTest {
  readonly statistic: number;
  readonly df: number;
  readonly p: number;
}

/** What a logistic or other generalised linear model has besides its predictions. */
export interface GlmFields extends RegressionFields, TermTests {
  readonly distribution: GlmFamily | "multinomial";
  readonly link: LinkName;
  /** 1 for the binomial and Poisson families, and otherwise Pearson's estimate. */
  readonly dispersion: number | null;
  readonly dfNull: number;
  readonly likelihoodRatio: LikelihoodRatioTest | null;
  readonly iterations: number;
  readonly converged: boolean;
  /** The terms whose estimates separation drives to infinity. */
  readonly separated: readonly string[];
  /** The exponentials of the estimates and of their Wald intervals. For the logit link. */
  oddsRatios(options?: LevelOptions): CoefficientInterval[];
  /** Residuals, leverage and Cook's distance of the training rows. A saved model has none. */
  influence(): Influence;
  /** Confidence intervals for the mean response, or for the chance of the positive class. */
  intervals(rows: TableLike, options?: LevelOptions): (PredictionInterval | null)[];
}

function refuseMultinomial({ target }: GlmFit, what: string): void {
  if (target.classes.length > 2)
    throw new FoldwiseError("unsupported", `A model of more than two classes has no ${what}.`);
}

function influence(fit: GlmFit): Influence {
  refuseMultinomial(fit, "influence measures");
  const { predictor, covarianceRoot, dispersion = 1, rank } = fit.state;
  if (!covarianceRoot) throw new FoldwiseError("too-little-data", "An exact fit has no influence measures.");
  const likelihood = likelihoodOf(trainingOf(fit, "influence"), fit.options);
  const { sample, link, family } = likelihood;
  const { admit, variance } = distributions[family];
  const scores = scoresOf(predictor, sample);
  const fitted = scores.map(links[link].mean);
  const residuals = fitted.map((mean, entry) => sample.response[entry] - mean);
  const leverage = leverages(
    sample,
    scaleMatrix(covarianceRoot, dispersion ** -0.5),
    workingWeights(likelihood, scores),
  );
  const pearson = residuals.map(
    (residual, entry) =>
      residual * Math.sqrt((sample.weights?.[entry] ?? 1) / (dispersion * variance(admit(fitted[entry])))),
  );
  return influenceOf({ rows: sample.rows, fitted, residuals, leverage }, pearson, rank);
}

/** Refits on some of the columns. Firth's penalised deviances are moved so that the whole model's is its deviance. */
function refitter(fit: GlmFit): (uses: (column: number) => boolean) => Submodel {
  const likelihood = likelihoodOf(trainingOf(fit, "termTests"), fit.options);
  const whole = {
    likelihood,
    baseline: baselineOf(likelihood),
    decomposition: runPassesNow(decomposeDesign(likelihood)),
  };
  const { firth = false } = fit.options;
  const shift = firth ? fit.state.deviance - runPassesNow(fitSubmodel(whole, () => true, true)).deviance : 0;
  return (uses) => {
    const { rank, deviance } = runPassesNow(fitSubmodel(whole, uses, firth));
    return { rank, deviance: deviance + shift };
  };
}

function oddsRatios(intervals: CoefficientInterval[], link: LinkName): CoefficientInterval[] {
  if (link !== "logit")
    throw new FoldwiseError("unsupported", `Odds ratios need the logit link, and this model has the ${link} link.`);
  const raise = (value: number | null): number | null => (value === null ? null : Math.exp(value));
  return intervals.map((row) => ({
    ...row,
    estimate: raise(row.estimate),
    lower: raise(row.lower),
    upper: raise(row.upper),
  }));
}

export function glmFields(fit: GlmFit): GlmFields {
  const { state, layout, target, options } = fit;
  const { predictor, dispersion = 1, separated, shifts } = state;
  const common = regressionFields(fit, separated);
  const link = predictor.link === "softmax" ? "logit" : predictor.link;
  const df = state.rank - (layout.intercept ? state.estimates.length / shifts.length : 0);
  const statistic = Math.max(0, state.gain) / dispersion;
  const { names } = treatmentDesign(layout);
  const refit = once(() => refitter(fit));
  return mergeFields(common, {
    distribution: target.classes.length > 2 ? ("multinomial" as const) : familyOf(options, target),
    link,
    dispersion: finiteOrNull(dispersion),
    dfNull: state.dfResidual + df,
    likelihoodRatio: df > 0 && Number.isFinite(statistic) ? { statistic, df, p: chiSquaredUpper(statistic, df) } : null,
    iterations: state.iterations,
    converged: state.converged,
    separated: [...new Set(separated.map((position) => names[(position % shifts.length) - 1] ?? INTERCEPT))],
    ...termTests(fit, (uses) => refit()(uses)),
    oddsRatios: (levelOptions?: LevelOptions) => oddsRatios(common.confidenceIntervals(levelOptions), link),
    influence: () => influence(fit),
    intervals: (rows: TableLike, levelOptions?: LevelOptions) => {
      refuseMultinomial(fit, "intervals");
      return predictionIntervals(
        fit,
        rows,
        checkOptions<LevelOptions>("intervals", { level: levelOption() }, levelOptions).level,
      );
    },
  });
}
