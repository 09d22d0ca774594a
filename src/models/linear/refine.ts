import {
  blocksOf,
  dotProduct,
  invertUpper,
  type Matrix,
  multiply,
  multiplyTransposed,
  multiplyVector,
  triangularFactor,
  zeroMatrix,
} from "../../math/index.ts";
import type { Sample } from "../regression/index.ts";
import { ExactSums, forEachExactRow } from "./exact.ts";

export interface Solution {
  /** On the coordinates. */
  readonly coefficients: Float64Array;
  /** On the design's own columns, with NaN where there is none. */
  readonly estimates: Float64Array;
  readonly residualSquares: number;
}

/** The coordinates' products with the weighted residuals of `estimates`, and the residual sum of squares. */
function exactGradient(sample: Sample, estimates: Float64Array): { gradient: Float64Array; squares: number } {
  const { frame, rows, response, weights, shifts } = sample;
  const products = new ExactSums(shifts.length);
  const residual = new ExactSums(1);
  let squares = 0;
  forEachExactRow(sample, ({ high, low }, entry) => {
    residual.set(0, response[entry]);
    if (frame.offset) residual.add(0, -1, frame.offset[rows[entry]]);
    for (let j = 0; j < shifts.length; j++) residual.add(0, -estimates[j], high[j], low[j]);
    const weighted = residual.total(0) * (weights ? weights[entry] : 1);
    for (let j = 0; j < shifts.length; j++) products.add(j, weighted, high[j], low[j]);
    squares += weighted * residual.total(0);
  });
  for (let j = 1; j < shifts.length; j++) products.add(j, -shifts[j], products.high[0], products.low[0]);
  return { gradient: shifts.map((_, j) => products.total(j)), squares };
}

/** A step of iterative refinement with residuals in twice the precision, which wins back what the factoring lost. */
export function refineSolution(sample: Sample, basis: Matrix, solution: Solution): Solution {
  const { shifts } = sample;
  const known = solution.estimates.map((estimate) => estimate || 0);
  const { gradient, squares } = exactGradient(sample, known);
  const effects = multiplyTransposed(basis, gradient);
  const correction = multiplyVector(basis, effects);
  const atShifts = new ExactSums(1);
  atShifts.set(0, known[0]);
  for (let j = 1; j < shifts.length; j++) atShifts.add(0, known[j], shifts[j]);
  const coefficients = correction.map((step, j) => (j === 0 ? atShifts.total(0) : known[j]) + step);
  correction[0] -= dotProduct(shifts, correction);
  return {
    coefficients,
    estimates: solution.estimates.map((estimate, j) => estimate + correction[j]),
    residualSquares: Math.max(0, squares - dotProduct(effects, effects)),
  };
}

/** Makes a nearly orthonormal basis orthonormal, which does for the standard errors what refinement does for the estimates. */
export function refineBasis(sample: Sample, basis: Matrix): Matrix {
  const { rows, weights, shifts } = sample;
  const combined = zeroMatrix(rows.length, basis.columns);
  const sum = new ExactSums(1);
  forEachExactRow(sample, (row, entry) => {
    for (let j = 1; j < shifts.length; j++) row.add(j, -1, shifts[j]);
    for (let k = 0; k < basis.columns; k++) {
      sum.set(0, 0);
      for (let j = 0; j < shifts.length; j++) sum.add(0, basis.values[k * basis.rows + j], row.high[j], row.low[j]);
      combined.values[k * rows.length + entry] = sum.total(0) * Math.sqrt(weights ? weights[entry] : 1);
    }
  });
  return multiply(basis, invertUpper(triangularFactor(rows.length, basis.columns, blocksOf(combined))));
}
