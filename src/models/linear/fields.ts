import { checkOptions, FoldwiseError, once, oneOf } from "../../common/index.ts";
import type { ModelFit } from "../../learner/index.ts";
import {
  cholesky,
  dotProduct,
  fUpper,
  outerSquare,
  pickColumns,
  solveUpperTransposed,
  transpose,
} from "../../math/index.ts";
import { levelOption } from "../../metrics/index.ts";
import type { TableLike } from "../../table/index.ts";
import {
  finiteOrNull,
  type Influence,
  influenceOf,
  type LevelOptions,
  leverages,
  mergeFields,
  type PredictionInterval,
  predictionIntervals,
  project,
  type Reduction,
  type RegressionFields,
  regressionFields,
  type TermTests,
  termTests,
  trainingOf,
  treatmentDesign,
} from "../regression/index.ts";
import {
  conditionNumber,
  diagnoseResiduals,
  type ResidualDiagnostics,
  type VarianceInflation,
  varianceInflation,
} from "./diagnostics.ts";
import { type LinearOptions, type LinearState, residualsOf } from "./fit.ts";

export type LinearFit = ModelFit<LinearOptions, LinearState>;

/** The test that every coefficient but the intercept is zero. */
export interface FTest {
  readonly statistic: number;
  readonly df: number;
  readonly dfResidual: number;
  readonly p: number;
}

/** The options of a linear model's `intervals`. */
export interface IntervalOptions extends LevelOptions {
  /** "confidence", the default, covers the mean response. "prediction" covers a new observation of weight 1. */
  readonly kind?: "confidence" | "prediction";
}

/** What a linear model has besides its predictions. */
export interface LinearFields extends RegressionFields, TermTests {
  /** The residual standard error. */
  readonly sigma: number | null;
  readonly rSquared: number | null;
  readonly adjustedRSquared: number | null;
  readonly fTest: FTest | null;
  readonly diagnostics: ResidualDiagnostics;
  /** Of the weighted design with its column of ones, unscaled. */
  readonly conditionNumber: number | null;
  /** How much collinearity inflates the variance of the estimates. */
  vif(): VarianceInflation[];
  /** Residuals, leverage and Cook's distance of the training rows. A saved model has none. */
  influence(): Influence;
  /** A confidence or prediction interval for each row, or `null` where it cannot be predicted. */
  intervals(rows: TableLike, options?: IntervalOptions): (PredictionInterval | null)[];
}

function weighted(residuals: Float64Array, weights?: Float64Array): Float64Array {
  return weights ? residuals.map((residual, entry) => residual * Math.sqrt(weights[entry])) : residuals;
}

export function diagnosticsOf(fit: LinearFit): ResidualDiagnostics {
  if (fit.state.diagnostics) return fit.state.diagnostics;
  const training = trainingOf(fit, "diagnostics");
  const residuals = fit.state.deviance > 0 ? residualsOf(fit.state, training) : new Float64Array(fit.rowCount);
  return diagnoseResiduals(weighted(residuals, training.weights));
}

function reductionOf({ state }: LinearFit, what: string): Reduction {
  if (state.reduction) return state.reduction;
  throw new FoldwiseError("too-little-data", `A minimum-norm fit has no ${what}: it has more columns than rows.`);
}

/** bᵀV⁻¹b of the slopes b, for a covariance V that need not be the classical one. */
function waldSquares({ estimates, covarianceRoot }: LinearState): number {
  const slopes = Array.from(estimates.keys()).filter((j) => j > 0 && !Number.isNaN(estimates[j]));
  const factor =
    covarianceRoot && cholesky(outerSquare(transpose(pickColumns(transpose(covarianceRoot), slopes))), 1e-12);
  if (!factor) return Number.NaN;
  const whitened = solveUpperTransposed(
    factor,
    Float64Array.from(slopes, (j) => estimates[j]),
  );
  return dotProduct(whitened, whitened);
}

function fTestOf({ state, layout, options }: LinearFit): FTest | null {
  const { rank, dfResidual, deviance, nullDeviance, dispersion = Number.NaN } = state;
  const df = rank - Number(layout.intercept);
  const isClassical = (options.standardErrors ?? "classical") === "classical";
  const statistic = (isClassical ? (nullDeviance - deviance) / dispersion : waldSquares(state)) / df;
  return df === 0 || Number.isNaN(statistic)
    ? null
    : { statistic, df, dfResidual, p: fUpper(statistic, df, dfResidual) };
}

function influence(fit: LinearFit): Influence {
  const { state, layout } = fit;
  const training = trainingOf(fit, "influence");
  const { frame, rows, response, weights } = training;
  const design = treatmentDesign(layout);
  const { basis } = project(reductionOf(fit, "leverages"), design, layout);
  const residuals = residualsOf(state, training);
  const fitted = response.map((value, entry) => value - residuals[entry]);
  const leverage = leverages({ frame, rows, design, shifts: state.shifts }, basis, weights);
  const pearson = weighted(residuals, weights).map((residual) => residual / Math.sqrt(state.dispersion ?? 1));
  return influenceOf({ rows, fitted, residuals, leverage }, pearson, state.rank);
}

export function linearFields(fit: LinearFit): LinearFields {
  const { state, layout, rowCount } = fit;
  const { dispersion = Number.NaN, deviance, nullDeviance } = state;
  const diagnostics = once(() => diagnosticsOf(fit));
  const condition = once(() => (state.reduction ? conditionNumber(state.reduction, layout) : null));
  const tests = termTests(fit, (uses) => {
    const { kept, residualSquares } = project(reductionOf(fit, "tests"), treatmentDesign(layout), layout, uses);
    return { rank: kept.length, deviance: residualSquares };
  });
  return mergeFields(regressionFields(fit), {
    sigma: finiteOrNull(Math.sqrt(dispersion)),
    rSquared: finiteOrNull(1 - deviance / nullDeviance),
    adjustedRSquared: finiteOrNull(1 - (dispersion * (rowCount - Number(layout.intercept))) / nullDeviance),
    get fTest(): FTest | null {
      return fTestOf(fit);
    },
    get diagnostics(): ResidualDiagnostics {
      return diagnostics();
    },
    get conditionNumber(): number | null {
      return condition();
    },
    ...tests,
    vif: () => varianceInflation(reductionOf(fit, "variance inflation"), layout),
    influence: () => influence(fit),
    intervals: (rows: TableLike, options?: IntervalOptions) => {
      const schemas = { level: levelOption(), kind: oneOf("confidence", "prediction") };
      const { level, kind } = checkOptions<IntervalOptions>("intervals", schemas, options);
      return predictionIntervals(fit, rows, level, kind === "prediction" ? dispersion : 0);
    },
  });
}
