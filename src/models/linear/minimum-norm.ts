import { fillDesign } from "../../formula/index.ts";
import {
  applyQ,
  blocksOf,
  dotProduct,
  matrixColumn,
  pivotedQr,
  solveUpper,
  transpose,
  triangularFactor,
  zeroMatrix,
} from "../../math/index.ts";
import { estimatesOf, predictorOf, type Regression, type Sample, totalWeight } from "../regression/index.ts";

const LEAST_NEW_SHARE = 1e-11;

/** Takes off each column's mean, if `isCentred`, and multiplies it by the roots of the weights. Returns the means. */
function centreAndWeigh(columns: Float64Array, sample: Sample, isCentred: boolean): Float64Array {
  const count = sample.rows.length;
  const weights = sample.weights ?? new Float64Array(count).fill(1);
  const total = totalWeight(sample);
  return new Float64Array(columns.length / count).map((_, j) => {
    const column = columns.subarray(j * count, (j + 1) * count);
    const first = column[0];
    const mean = first + column.reduce((sum, value, i) => sum + weights[i] * (value - first), 0) / total;
    for (let i = 0; i < count; i++) column[i] = (column[i] - (isCentred ? mean : 0)) * Math.sqrt(weights[i]);
    return mean;
  });
}

/**
 * Of all least-squares fits, the one whose slopes are shortest. They lie in the span of the rows, so with Xᵀ = QR they
 * are Qz for the z that fits Rᵀz to the response.
 */
export function minimumNormFit(sample: Sample): Regression {
  const { design, frame, rows, response } = sample;
  const { intercept } = frame.layout;
  const x = zeroMatrix(rows.length, design.width);
  fillDesign(design, frame, rows, 0, rows.length, x.values, rows.length);
  const y = response.map((value, entry) => value - (frame.offset?.[rows[entry]] ?? 0));
  const centres = centreAndWeigh(x.values, sample, intercept);
  const [responseMean] = centreAndWeigh(y, sample, intercept);

  const { rank, order, r, reflectors } = pivotedQr(transpose(x), LEAST_NEW_SHARE);
  const reduced = zeroMatrix(rows.length, rank + 1);
  reduced.values.set(transpose(r).values);
  reduced.values.set(
    Float64Array.from(order, (entry) => y[entry]),
    rank * rows.length,
  );
  const factor = triangularFactor(rows.length, rank + 1, blocksOf(reduced));
  const effects = matrixColumn(factor, rank);
  const slopes = applyQ(reflectors, {
    rows: rank,
    columns: 1,
    values: solveUpper(factor, effects.slice(0, rank)),
  }).values;

  const shifts = new Float64Array(design.width + 1);
  const coefficients = new Float64Array(design.width + 1);
  shifts.set(centres, 1);
  coefficients.set(slopes, 1);
  coefficients[0] = intercept ? responseMean : dotProduct(slopes, centres);
  const estimated = Math.min(rows.length, rank + Number(intercept));
  return {
    predictor: predictorOf("identity", coefficients, shifts, centres),
    estimates: estimatesOf(coefficients, shifts, Int32Array.from(shifts.keys()).subarray(intercept ? 0 : 1)),
    aliases: [],
    shifts,
    rank: estimated,
    dfResidual: rows.length - estimated,
    deviance: estimated === rows.length ? 0 : effects[rank] ** 2,
    nullDeviance: dotProduct(y, y),
    logLikelihood: Number.NaN,
    dispersion: Number.NaN,
  };
}
