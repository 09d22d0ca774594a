import { type Matrix, multiplyVector } from "../../math/index.ts";
import { estimatesOf } from "./regression.ts";
import type { Sample } from "./sample.ts";

/** The estimates when each training row counts so many times, or nothing where that needs a fit of its own. */
export type Reweighted = (counts: ArrayLike<number>) => Float64Array | undefined;

/** Where rows that carry nearly all that is known of a coefficient are taken away, a shortcut would leave only rounding. */
export const LEAST_REMAINING_SHARE = 1e-4;

/** Whether a part of the rows still informs every coefficient, judged by the Cholesky factors of part and whole. */
export function staysDetermined(part: Matrix, whole: Matrix): boolean {
  for (let diagonal = 0; diagonal < part.values.length; diagonal += part.rows + 1) {
    if ((part.values[diagonal] / whole.values[diagonal]) ** 2 < LEAST_REMAINING_SHARE) return false;
  }
  return true;
}

/** Gives the entries that have a count, weighted by it. Each result overwrites the one before. */
export function recounter(sample: Sample): (counts: ArrayLike<number>) => Sample {
  const rows = new Int32Array(sample.rows.length);
  const response = new Float64Array(rows.length);
  const weights = new Float64Array(rows.length);
  return (counts) => {
    let kept = 0;
    for (let entry = 0; entry < rows.length; entry++) {
      rows[kept] = sample.rows[entry];
      response[kept] = sample.response[entry];
      weights[kept] = counts[entry] * (sample.weights ? sample.weights[entry] : 1);
      kept += +(counts[entry] > 0);
    }
    return {
      ...sample,
      rows: rows.subarray(0, kept),
      response: response.subarray(0, kept),
      weights: weights.subarray(0, kept),
    };
  };
}

/** The estimates in the order of a model's `coefficients`, from coefficients in `basis` or else on the coordinates. */
export function listEstimates(
  { shifts, frame }: Sample,
  kept: Int32Array,
  coefficients: Float64Array,
  basis?: Matrix,
): Float64Array {
  const estimates = estimatesOf(basis ? multiplyVector(basis, coefficients) : coefficients, shifts, kept);
  return frame.layout.intercept ? estimates : estimates.filter((_, position) => position % shifts.length > 0);
}
