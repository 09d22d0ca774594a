import { fillDesign } from "../../formula/index.ts";
import { BLOCK_ROWS, dotProduct, type Matrix, multiplyTransposed, multiplyVector } from "../../math/index.ts";
import type { Sample } from "../regression/index.ts";

/** Sums of products that keep what rounding would drop, and so have twice the precision (Ogita, Rump and Oishi, 2005). */
class ExactSums {
  readonly high: Float64Array;
  readonly low: Float64Array;

  constructor(count: number) {
    this.high = new Float64Array(count);
    this.low = new Float64Array(count);
  }

  addProduct(index: number, a: number, b: number): void {
    const product = a * b;
    const aHigh = leadingHalf(a);
    const bHigh = leadingHalf(b);
    const dropped = aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
    const before = this.high[index];
    const sum = before + product;
    const added = sum - before;
    this.high[index] = sum;
    this.low[index] += before - (sum - added) + (product - added) + dropped;
  }

  total(index: number): number {
    return this.high[index] + this.low[index];
  }
}

/** The first 26 bits, whose products are exact (Dekker, 1971). */
function leadingHalf(value: number): number {
  const spread = 134217729 * value;
  return spread - (spread - value);
}

/** The coordinates' products with the weighted residuals of `estimates`, and the residual sum of squares. */
function exactGradient(sample: Sample, estimates: Float64Array): { gradient: Float64Array; squares: number } {
  const { design, frame, rows, response, weights, shifts } = sample;
  const stride = Math.min(BLOCK_ROWS, rows.length);
  const block = new Float64Array(shifts.length * stride).fill(1, 0, stride);
  const products = new ExactSums(shifts.length);
  const residual = new ExactSums(1);
  let squares = 0;
  for (let start = 0; start < rows.length; start += stride) {
    const count = Math.min(stride, rows.length - start);
    fillDesign(design, frame, rows, start, count, block.subarray(stride), stride);
    for (let i = 0; i < count; i++) {
      residual.high[0] = response[start + i];
      residual.low[0] = 0;
      if (frame.offset) residual.addProduct(0, -1, frame.offset[rows[start + i]]);
      for (let j = 0; j < shifts.length; j++) residual.addProduct(0, -estimates[j], block[j * stride + i]);
      const weighted = residual.total(0) * (weights ? weights[start + i] : 1);
      for (let j = 0; j < shifts.length; j++) products.addProduct(j, weighted, block[j * stride + i]);
      squares += weighted * residual.total(0);
    }
  }
  for (let j = 1; j < shifts.length; j++) {
    products.addProduct(j, -shifts[j], products.high[0]);
    products.addProduct(j, -shifts[j], products.low[0]);
  }
  return { gradient: shifts.map((_, j) => products.total(j)), squares };
}

export interface Solution {
  /** On the coordinates. */
  readonly coefficients: Float64Array;
  /** On the design's own columns, with NaN where there is none. */
  readonly estimates: Float64Array;
  readonly residualSquares: number;
}

/** A step of iterative refinement with residuals in twice the precision, which wins back what the factoring lost. */
export function refine(sample: Sample, basis: Matrix, solution: Solution): Solution {
  const { shifts } = sample;
  const known = solution.estimates.map((estimate) => estimate || 0);
  const { gradient, squares } = exactGradient(sample, known);
  const effects = multiplyTransposed(basis, gradient);
  const correction = multiplyVector(basis, effects);
  const atShifts = new ExactSums(1);
  atShifts.high[0] = known[0];
  for (let j = 1; j < shifts.length; j++) atShifts.addProduct(0, known[j], shifts[j]);
  const coefficients = correction.map((step, j) => (j === 0 ? atShifts.total(0) : known[j]) + step);
  correction[0] -= dotProduct(shifts, correction);
  return {
    coefficients,
    estimates: solution.estimates.map((estimate, j) => estimate + correction[j]),
    residualSquares: Math.max(0, squares - dotProduct(effects, effects)),
  };
}
