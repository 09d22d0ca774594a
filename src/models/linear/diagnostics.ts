import type { Layout } from "../../formula/index.ts";
import {
  blocksOf,
  chiSquaredUpper,
  crossProduct,
  type Matrix,
  matrixColumn,
  mean,
  outerSquare,
  pickColumns,
  quantile,
  symmetricEigenvalues,
  transpose,
  triangularFactor,
} from "../../math/index.ts";
import {
  finiteOrNull,
  project,
  type Reduction,
  treatmentDesign,
  unshiftedFactor,
  unshiftRoot,
} from "../regression/index.ts";

/** A test of the residuals' normality. */
export interface NormalityTest {
  readonly statistic: number | null;
  readonly p: number | null;
}

/** Checks of the weighted residuals. What too few rows or an exact fit leave undefined is `null`. */
export interface ResidualDiagnostics {
  /** The least, the three quartiles and the greatest. */
  readonly residualQuartiles: readonly number[];
  readonly skew: number | null;
  /** 3 for a normal distribution. */
  readonly kurtosis: number | null;
  /** D'Agostino and Pearson's test, which needs 8 rows. */
  readonly omnibus: NormalityTest;
  readonly jarqueBera: NormalityTest;
  /** Near 2 when neighbouring rows' residuals are uncorrelated. */
  readonly durbinWatson: number | null;
}

/** How much a term's variance grows through its correlation with the others. */
export interface VarianceInflation {
  readonly term: string;
  /** For a term of several columns, the generalised factor of Fox and Monette (1992). `null` if it is aliased. */
  readonly vif: number | null;
  readonly df: number;
}

const LEAST_OMNIBUS_ROWS = 8;

/** The skew as a standard normal deviate (D'Agostino, 1970). */
function skewDeviate(skew: number, n: number): number {
  const scaled = skew * Math.sqrt(((n + 1) * (n + 3)) / (6 * (n - 2)));
  const kurtosisOfSkew = (3 * (n * n + 27 * n - 70) * (n + 1) * (n + 3)) / ((n - 2) * (n + 5) * (n + 7) * (n + 9));
  const wSquared = Math.sqrt(2 * (kurtosisOfSkew - 1)) - 1;
  return Math.asinh(scaled * Math.sqrt((wSquared - 1) / 2)) / Math.sqrt(Math.log(wSquared) / 2);
}

/** The kurtosis as a standard normal deviate (Anscombe and Glynn, 1983). */
function kurtosisDeviate(kurtosis: number, n: number): number {
  const variance = (24 * n * (n - 2) * (n - 3)) / ((n + 1) ** 2 * (n + 3) * (n + 5));
  const standardized = (kurtosis - (3 * (n - 1)) / (n + 1)) / Math.sqrt(variance);
  const skew =
    ((6 * (n * n - 5 * n + 2)) / ((n + 7) * (n + 9))) * Math.sqrt((6 * (n + 3) * (n + 5)) / (n * (n - 2) * (n - 3)));
  const a = 6 + (8 / skew) * (2 / skew + Math.sqrt(1 + 4 / skew ** 2));
  const root = Math.cbrt((1 - 2 / a) / (1 + standardized * Math.sqrt(2 / (a - 4))));
  return (1 - 2 / (9 * a) - root) / Math.sqrt(2 / (9 * a));
}

function normalityTest(statistic: number): NormalityTest {
  return Number.isFinite(statistic) ? { statistic, p: chiSquaredUpper(statistic, 2) } : { statistic: null, p: null };
}

export function diagnoseResiduals(residuals: Float64Array): ResidualDiagnostics {
  const n = residuals.length;
  const sorted = residuals.toSorted();
  const centre = mean(residuals);
  const range = sorted[n - 1] - sorted[0];
  let [second, third, fourth, squares, steps] = [0, 0, 0, 0, 0];
  for (let row = 0; row < n; row++) {
    const deviation = (residuals[row] - centre) / range;
    const square = deviation * deviation;
    second += square / n;
    third += (square * deviation) / n;
    fourth += (square * square) / n;
    squares += residuals[row] ** 2;
    if (row > 0) steps += (residuals[row] - residuals[row - 1]) ** 2;
  }
  const skew = third / second ** 1.5;
  const kurtosis = fourth / second ** 2;
  return {
    residualQuartiles: [0, 0.25, 0.5, 0.75, 1].map((share) => quantile(sorted, share)),
    skew: finiteOrNull(skew),
    kurtosis: finiteOrNull(kurtosis),
    omnibus: normalityTest(
      n < LEAST_OMNIBUS_ROWS ? Number.NaN : skewDeviate(skew, n) ** 2 + kurtosisDeviate(kurtosis, n) ** 2,
    ),
    jarqueBera: normalityTest((n / 6) * (skew ** 2 + (kurtosis - 3) ** 2 / 4)),
    durbinWatson: finiteOrNull(steps / squares),
  };
}

/** The largest singular value of the estimable columns over their smallest, which is the inverse's largest. */
export function conditionNumber(reduction: Reduction, layout: Layout): number | null {
  const { kept, basis } = project(reduction, treatmentDesign(layout), layout);
  const columns = pickColumns(unshiftedFactor(reduction), kept);
  const [largest] = symmetricEigenvalues(crossProduct(columns.rows, columns.columns, blocksOf(columns)));
  const [largestOfInverse] = symmetricEigenvalues(outerSquare(unshiftRoot(basis, reduction.shifts)));
  return finiteOrNull(Math.sqrt(largest) * Math.sqrt(largestOfInverse));
}

/** log det XᵀX */
function logVolume(matrix: Matrix): number {
  const { rows, values } = triangularFactor(matrix.rows, matrix.columns, blocksOf(matrix));
  let sum = 0;
  for (let j = 0; j < rows; j++) sum += 2 * Math.log(Math.abs(values[j * rows + j]));
  return sum;
}

/** The determinant of a term's block of the centred cross-products, times that of its block of their inverse. */
export function varianceInflation(reduction: Reduction, layout: Layout): VarianceInflation[] {
  const design = treatmentDesign(layout);
  const { kept, basis } = project(reduction, design, layout);
  const inverseRoot = transpose(basis);
  const root = unshiftedFactor(reduction);
  if (layout.intercept) for (let j = 0; j < root.columns; j++) matrixColumn(root, j)[0] = 0;
  return layout.terms.map(({ label }, term) => {
    const own = kept.filter((j) => j > 0 && design.columns[j - 1].term === term);
    const vif = Math.exp(logVolume(pickColumns(root, own)) + logVolume(pickColumns(inverseRoot, own)));
    return { term: label, vif: own.length > 0 ? vif : null, df: own.length };
  });
}
