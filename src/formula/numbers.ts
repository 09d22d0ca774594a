/** The finite values among some rows: how many, their mean, and their sum of squares about it. */
export interface Moments {
  readonly count: number;
  readonly mean: number;
  readonly squares: number;
}

/** The corrected two-pass algorithm, which a large offset does not disturb. No values give a mean of 0. */
export function momentsOf(values: Float64Array, rows: Int32Array): Moments {
  let count = 0;
  let sum = 0;
  for (let index = 0; index < rows.length; index++) {
    const value = values[rows[index]];
    if (!Number.isFinite(value)) continue;
    count++;
    sum += value;
  }
  if (count === 0) return { count, mean: 0, squares: 0 };
  const rough = sum / count;
  let drift = 0;
  let squares = 0;
  for (let index = 0; index < rows.length; index++) {
    const deviation = values[rows[index]] - rough;
    if (!Number.isFinite(deviation)) continue;
    drift += deviation;
    squares += deviation * deviation;
  }
  return { count, mean: rough + drift / count, squares: Math.max(0, squares - drift * (drift / count)) };
}

/** The finite values of some rows, in a new array. */
export function finiteValues(values: Float64Array, rows: Int32Array): Float64Array {
  const found = new Float64Array(rows.length);
  let count = 0;
  for (let index = 0; index < rows.length; index++) {
    const value = values[rows[index]];
    if (Number.isFinite(value)) found[count++] = value;
  }
  return found.subarray(0, count);
}

const gapsFound = new WeakMap<Float64Array | Int32Array, boolean>();

/** A finite sum has only finite terms. Memory delivers four stretches side by side faster than one. */
function hasNonFinite(values: Float64Array): boolean {
  const quarter = values.length >>> 2;
  let sum = 0;
  for (let row = 0; row < quarter; row++) {
    sum += values[row] + values[row + quarter] + values[row + 2 * quarter] + values[row + 3 * quarter];
  }
  for (let row = 4 * quarter; row < values.length; row++) sum += values[row];
  return !Number.isFinite(sum) && !values.every(Number.isFinite);
}

function hasNegative(codes: Int32Array): boolean {
  for (let row = 0; row < codes.length; row++) if (codes[row] < 0) return true;
  return false;
}

/** Whether any number is not finite, or any code names no level. Remembered, so only for arrays that never change. */
export function hasGaps(values: Float64Array | Int32Array): boolean {
  let found = gapsFound.get(values);
  if (found === undefined) {
    found = values instanceof Int32Array ? hasNegative(values) : hasNonFinite(values);
    gapsFound.set(values, found);
  }
  return found;
}

/** The values with NaN for the infinite ones: the same array when there are none. */
export function withoutInfinities(values: Float64Array): Float64Array {
  for (let row = 0; row < values.length; row++) {
    if (Math.abs(values[row]) === Infinity) return values.map((value) => (Number.isFinite(value) ? value : Number.NaN));
  }
  return values;
}
