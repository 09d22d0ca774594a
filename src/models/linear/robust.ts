import { type Matrix, mirrorUpper, multiply, symmetricEigen } from "../../math/index.ts";
import {
  FULL_LEVERAGE,
  leverages,
  type Passes,
  type Sample,
  squaresJob,
  squaresOf,
  sweepSums,
} from "../regression/index.ts";

/** "classical" assumes equal variances. The others are the sandwich estimators of MacKinnon and White (1985). */
export type StandardErrors = "classical" | "HC0" | "HC1" | "HC2" | "HC3";

const LEVERAGE_POWER = { HC0: 0, HC1: 0, HC2: 1, HC3: 2 };

/** The root of a sandwich covariance. HC2 and HC3 have none when a row is fitted exactly whatever its response. */
export function* sandwichRoot(
  sample: Sample,
  basis: Matrix,
  residuals: Float64Array,
  kind: Exclude<StandardErrors, "classical">,
): Passes<Matrix | undefined> {
  const count = residuals.length;
  const power = LEVERAGE_POWER[kind];
  const leverage = power > 0 ? leverages(sample, basis, sample.weights) : new Float64Array(count);
  if (leverage.some((value) => value > FULL_LEVERAGE)) return undefined;
  const correction = kind === "HC1" ? count / (count - basis.columns) : 1;
  const weights = residuals.map(
    (residual, row) => (correction * (residual * (sample.weights?.[row] ?? 1)) ** 2) / (1 - leverage[row]) ** power,
  );
  // In an orthonormal basis the bread is the identity, which leaves the meat.
  const { hessian } = yield* sweepSums(squaresJob, { ...squaresOf({ ...sample, weights }, 0), basis });
  const { values, vectors } = symmetricEigen(mirrorUpper(hessian));
  const root = vectors.values.map(
    (entry, index) => entry * Math.sqrt(Math.max(0, values[Math.floor(index / vectors.rows)])),
  );
  return multiply(basis, { ...vectors, values: root });
}
