import { checkOptions, FoldwiseError, once } from "../../common/index.ts";
import type { ModelFit } from "../../learner/index.ts";
import { dotProduct, type Matrix, outerSquare, tQuantile, tTwoSided, zeroMatrix } from "../../math/index.ts";
import { levelOption } from "../../metrics/index.ts";
import type { Label } from "../../table/index.ts";
import type { Alias } from "./aliases.ts";
import type { Regression } from "./regression.ts";
import { treatmentDesign } from "./sample.ts";

export type RegressionFit<State extends Regression = Regression> = ModelFit<object, State>;

/** The options of whatever gives intervals. */
export interface LevelOptions {
  /** The confidence level. Default 0.95. */
  readonly level?: number;
}

interface Named {
  /** As R names it. */
  readonly term: string;
  /** In a multinomial model, the class that it sets against the first. */
  readonly class?: Label;
}

/** A coefficient with its Wald test. What is aliased or unavailable is `null`. */
export interface Coefficient extends Named {
  readonly estimate: number | null;
  readonly se: number | null;
  /** t where the dispersion is estimated, and otherwise z. */
  readonly statistic: number | null;
  readonly p: number | null;
}

/** An estimate with its confidence interval. */
export interface CoefficientInterval extends Named {
  readonly estimate: number | null;
  readonly lower: number | null;
  readonly upper: number | null;
}

/** What linear and generalised linear models have in common. */
export interface RegressionFields {
  readonly coefficients: readonly Coefficient[];
  readonly aliased: readonly Alias[];
  /** How many coefficients were estimated. */
  readonly rank: number;
  readonly dfResidual: number;
  /** For a linear model, the weighted sum of squared residuals. */
  readonly deviance: number;
  readonly nullDeviance: number | null;
  readonly logLikelihood: number | null;
  /** As in R, an estimated dispersion counts as a parameter. */
  readonly aic: number | null;
  readonly bic: number | null;
  /** Wald intervals, at 95% unless `level` says otherwise. */
  confidenceIntervals(options?: LevelOptions): CoefficientInterval[];
  /** The covariances of the estimates, in the order of `coefficients`. */
  covariance(): (number | null)[][];
}

export const INTERCEPT = "(Intercept)";

export function finiteOrNull(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

/** The degrees of freedom of a model's Wald statistics. Infinity makes them normal. */
export function waldDegrees({ dispersion, dfResidual }: Regression): number {
  return dispersion === undefined ? Infinity : dfResidual;
}

/** The positions in `estimates` that are coefficients: all but the intercepts of a model without one. */
function listedPositions({ state, layout }: RegressionFit): number[] {
  return Array.from(state.estimates.keys()).filter(
    (position) => layout.intercept || position % state.shifts.length > 0,
  );
}

/** The root of the covariance of `estimates`, whose intercepts lie at zero and not at the shifts. */
export function unshiftRoot(root: Matrix, shifts: Float64Array): Matrix {
  const values = root.values.slice();
  for (let first = 0; first < values.length; first += shifts.length) {
    values[first] -= dotProduct(shifts, root.values.subarray(first));
  }
  return { ...root, values };
}

/** The sum of squares of each row: the variances, if this is the root of a covariance. */
export function rowSquares({ rows, values }: Matrix): Float64Array {
  const sums = new Float64Array(rows);
  for (let first = 0; first < values.length; first += rows) {
    for (let i = 0; i < rows; i++) sums[i] += values[first + i] ** 2;
  }
  return sums;
}

function estimateRoot({ covarianceRoot, estimates, shifts }: Regression): Matrix {
  const unknown = zeroMatrix(estimates.length, 1);
  unknown.values.fill(Number.NaN);
  return covarianceRoot ? unshiftRoot(covarianceRoot, shifts) : unknown;
}

function coefficientsOf(fit: RegressionFit, withheld: ReadonlySet<number>): Coefficient[] {
  const { state, layout, target } = fit;
  const names = [INTERCEPT, ...treatmentDesign(layout).names];
  const variances = rowSquares(estimateRoot(state));
  return listedPositions(fit).map((position) => {
    const estimate = state.estimates[position];
    const se = Number.isNaN(estimate) || withheld.has(position) ? Number.NaN : Math.sqrt(variances[position]);
    const statistic = estimate / se;
    return Object.freeze({
      ...(target.classes.length > 2 && { class: target.classes[1 + Math.floor(position / names.length)] }),
      term: names[position % names.length],
      estimate: finiteOrNull(estimate),
      se: finiteOrNull(se),
      statistic: Number.isNaN(statistic) ? null : statistic,
      p: Number.isNaN(statistic) ? null : tTwoSided(statistic, waldDegrees(state)),
    });
  });
}

/** The multiple of a standard error that a two-sided interval reaches to each side. */
export function criticalValue(state: Regression, level = 0.95): number {
  return state.covarianceRoot ? -tQuantile((1 - level) / 2, waldDegrees(state)) : Number.NaN;
}

/** One object with the fields of both, whose getters stay lazy. */
export function mergeFields<First extends object, Second extends object>(first: First, second: Second): First & Second {
  return Object.defineProperties(first, Object.getOwnPropertyDescriptors(second)) as First & Second;
}

/** `withheld` holds the positions in `estimates` whose Wald inference means nothing. */
export function regressionFields(fit: RegressionFit, withheld: Iterable<number> = []): RegressionFields {
  const { state, rowCount } = fit;
  const coefficients = once(() => Object.freeze(coefficientsOf(fit, new Set(withheld))));
  const parameters = state.rank + (state.dispersion === undefined ? 0 : 1);
  return {
    get coefficients(): readonly Coefficient[] {
      return coefficients();
    },
    aliased: state.aliases,
    rank: state.rank,
    dfResidual: state.dfResidual,
    deviance: state.deviance,
    nullDeviance: finiteOrNull(state.nullDeviance),
    logLikelihood: finiteOrNull(state.logLikelihood),
    aic: finiteOrNull(2 * parameters - 2 * state.logLikelihood),
    bic: finiteOrNull(Math.log(rowCount) * parameters - 2 * state.logLikelihood),
    confidenceIntervals: (options) => {
      const { level } = checkOptions<LevelOptions>("confidenceIntervals", { level: levelOption() }, options);
      const reach = criticalValue(state, level);
      return coefficients().map(({ se, statistic: _statistic, p: _p, ...named }) => {
        const { estimate } = named;
        if (estimate === null || se === null) return { ...named, lower: null, upper: null };
        return { ...named, lower: estimate - reach * se, upper: estimate + reach * se };
      });
    },
    covariance: () => {
      const { rows, values } = outerSquare(estimateRoot(state));
      const known = coefficients().map(({ se }) => se !== null);
      const positions = listedPositions(fit);
      return positions.map((j, row) =>
        positions.map((i, column) => (known[row] && known[column] ? values[j * rows + i] : null)),
      );
    },
  };
}

/** The rows that a model was fitted on, which `what` cannot do without. */
export function trainingOf({ training }: RegressionFit, what: string): NonNullable<RegressionFit["training"]> {
  if (training) return training;
  throw new FoldwiseError(
    "unsupported",
    `${what} needs the training rows, which a saved model does not keep. Fit the model again.`,
  );
}
