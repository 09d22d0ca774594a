import { cholesky, crossProduct, type FillBlock, matrixColumn, mean, solveCholesky } from "../../math/index.ts";
import { type Deletions, type Draws, drawnUnits, eachStratum } from "./samples.ts";

/** Deleting random blocks estimates the same skewness as deleting single rows (Efron and Narasimhan, 2020). */
export const JACKKNIFE_BLOCKS = 200;
/** The regression takes time in proportion to the square of its columns. */
const MOST_REGRESSED = 500;

function centre(influence: Float64Array, units: Int32Array): void {
  const average = mean(Float64Array.from(units, (unit) => influence[unit]));
  for (const unit of units) influence[unit] -= average;
}

/** BCa's acceleration: a sixth of the skewness of the statistic's linear approximation. */
export function acceleration(influence: Float64Array): number {
  const largest = influence.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const moment = (power: number): number => influence.reduce((sum, value) => sum + (value / largest) ** power, 0);
  return largest > 0 ? moment(3) / (6 * moment(2) ** 1.5) : 0;
}

/** Each block's influence on a statistic, from the statistic's `values` without each block. */
export function jackknifeInfluence({ population, blockOfUnit, count }: Deletions, values: Float64Array): Float64Array {
  const average = mean(values.filter(Number.isFinite));
  const influence = values.map((value) => (Number.isFinite(value) ? average - value : 0));
  if (count < population.unitCount) return influence;
  for (const units of eachStratum(population.strata)) {
    const blocks = units.map((unit) => blockOfUnit[unit]);
    centre(influence, blocks);
    for (const block of blocks) influence[block] *= 1 - 1 / blocks.length;
  }
  return influence;
}

/**
 * Each unit's influence on each statistic, by regressing the replicates on how often the unit was drawn, as `boot.ci`
 * does. It needs no further refits, but only works with few units and no missing replicate.
 */
export function regressedInfluence(draws: Draws, replicates: readonly Float64Array[]): Float64Array[] | undefined {
  const { unitCount } = draws.population;
  const isSmall = Math.max(unitCount, replicates.length) <= MOST_REGRESSED && draws.count >= 2 * unitCount;
  if (!isSmall || !replicates.every((values) => values.every(Number.isFinite))) return undefined;
  const strata = eachStratum(draws.population.strata);
  // A stratum's counts have a fixed sum, so its first unit is left out. Column 0 is the intercept.
  const columnOfUnit = new Int32Array(unitCount);
  let width = 1;
  for (const units of strata) for (const unit of units.subarray(1)) columnOfUnit[unit] = width++;
  const fill = countsAndReplicates(draws, columnOfUnit, width, replicates);
  const products = crossProduct(draws.count, width + replicates.length, fill);
  const leading = (column: number): Float64Array => matrixColumn(products, column).subarray(0, width);
  const square = new Float64Array(width * width);
  for (let column = 0; column < width; column++) square.set(leading(column), column * width);
  const factor = cholesky({ rows: width, columns: width, values: square }, 1e-9);
  if (factor === undefined) return undefined;
  return replicates.map((_, term) => {
    const slopes = solveCholesky(factor, leading(width + term)).fill(0, 0, 1);
    const influence = Float64Array.from(columnOfUnit, (column) => slopes[column]);
    for (const units of strata) centre(influence, units);
    return influence;
  });
}

function countsAndReplicates(
  draws: Draws,
  columnOfUnit: Int32Array,
  width: number,
  replicates: readonly Float64Array[],
): FillBlock {
  const units = new Int32Array(columnOfUnit.length);
  return (start, count, out, stride) => {
    // Counts less their expected 1 keep the columns nearly orthogonal to the intercept.
    out.fill(-1, 0, width * stride);
    for (let index = 0; index < count; index++) {
      drawnUnits(draws, start + index, units);
      for (let place = 0; place < units.length; place++) out[columnOfUnit[units[place]] * stride + index]++;
      out[index] = 1;
      for (const [term, values] of replicates.entries()) {
        out[(width + term) * stride + index] = values[start + index] - values[0];
      }
    }
  };
}
