import * as v from "valibot";
import { type StoredSchema, storedCount, storedNumber } from "../../common/index.ts";
import type { Layout } from "../../formula/index.ts";
import type { Problem, Target } from "../../learner/index.ts";
import type { Matrix } from "../../math/index.ts";
import { type LinearPredictor, linearPredictorSchema } from "../linear-predictor/index.ts";
import type { Alias } from "./aliases.ts";
import type { Sample } from "./sample.ts";

/** What every unpenalised regression keeps. */
export interface Regression {
  readonly predictor: LinearPredictor;
  /** For each output the intercept and then the slopes, with NaN where there is none. */
  readonly estimates: Float64Array;
  readonly aliases: readonly Alias[];
  readonly shifts: Float64Array;
  /** Times its transpose, the covariance of the coordinates' coefficients. Without it there is no inference. */
  readonly covarianceRoot?: Matrix;
  /** How many coefficients were estimated. */
  readonly rank: number;
  readonly dfResidual: number;
  readonly deviance: number;
  /** Of the model with nothing but the intercept, if this one has it, and the offset. */
  readonly nullDeviance: number;
  readonly logLikelihood: number;
  /** Left out where the distribution fixes it at 1. */
  readonly dispersion?: number;
}

/** The intercepts and slopes on the design's own columns, from coefficients on the coordinates. */
export function estimatesOf(coefficients: Float64Array, shifts: Float64Array, kept: Int32Array): Float64Array {
  const estimates = new Float64Array(coefficients.length).fill(Number.NaN);
  for (let first = 0; first < coefficients.length; first += shifts.length) {
    for (const j of kept) estimates[first + j] = coefficients[first + j];
    for (let j = 1; j < shifts.length; j++) estimates[first] -= coefficients[first + j] * shifts[j];
  }
  return estimates;
}

export function predictorOf(
  link: LinearPredictor["link"],
  coefficients: Float64Array,
  shifts: Float64Array,
  centres: Float64Array,
): LinearPredictor {
  const width = centres.length;
  const intercepts = new Float64Array(coefficients.length / shifts.length);
  const slopes = new Float64Array(intercepts.length * width);
  for (let k = 0; k < intercepts.length; k++) {
    intercepts[k] = coefficients[k * shifts.length];
    for (let j = 0; j < width; j++) {
      slopes[k * width + j] = coefficients[k * shifts.length + j + 1];
      intercepts[k] += slopes[k * width + j] * (centres[j] - shifts[j + 1]);
    }
  }
  return { link, coding: "treatment", centres, intercepts, slopes };
}

export function totalWeight({ rows, weights }: Pick<Sample, "rows" | "weights">): number {
  if (!weights) return rows.length;
  let total = 0;
  for (let entry = 0; entry < weights.length; entry++) total += weights[entry];
  return total;
}

/** The normal log-likelihood at the variance that maximises it. A weight divides its row's variance. */
export function normalLogLikelihood({ rows, weights }: Pick<Sample, "rows" | "weights">, squares: number): number {
  const logWeights = weights?.reduce((sum, weight) => sum + Math.log(weight), 0) ?? 0;
  return (logWeights - rows.length * (Math.log((2 * Math.PI * squares) / rows.length) + 1)) / 2;
}

export function matrixSchema(rows: number, leastColumns = 0): StoredSchema<Matrix> {
  return v.pipe(
    v.object({
      rows: v.literal(rows),
      columns: v.pipe(storedCount(), v.minValue(leastColumns), v.maxValue(rows)),
      values: v.instance(Float64Array),
    }),
    v.check(({ columns, values }) => values.length === rows * columns),
  );
}

export function doublesSchema(length: number): StoredSchema<Float64Array> {
  return v.pipe(
    v.instance(Float64Array),
    v.check((values) => values.length === length),
  );
}

/** The entries of the schema of a regression on `width` columns. */
export function regressionEntries(
  layout: Layout,
  target: Target,
  width: number,
): { [Key in keyof Regression]-?: StoredSchema<Regression[Key]> } {
  const size = Math.max(1, target.classes.length - 1) * (width + 1);
  return {
    predictor: linearPredictorSchema(layout, target),
    estimates: doublesSchema(size),
    aliases: v.array(v.object({ term: v.string(), duplicates: v.array(v.string()) })),
    shifts: doublesSchema(width + 1),
    covarianceRoot: v.optional(matrixSchema(size)),
    rank: storedCount(),
    dfResidual: v.pipe(v.number(), v.safeInteger()),
    deviance: storedNumber(),
    nullDeviance: storedNumber(),
    logLikelihood: storedNumber(),
    dispersion: v.optional(storedNumber()),
  };
}

const MOST_SUGGESTED_COEFFICIENTS = 500;

/** Whether an unpenalised fit is quick, and has rows enough for its coefficients. */
export function isWorthTrying({ rowCount, width, classCount }: Problem): boolean {
  const coefficients = width * Math.max(1, classCount - 1);
  return coefficients <= MOST_SUGGESTED_COEFFICIENTS && coefficients <= Math.max(1, rowCount / 2);
}
