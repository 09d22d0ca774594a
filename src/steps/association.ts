import type { Training } from "../learner/index.ts";

/** A likelihood-ratio statistic for "no association", with its degrees of freedom. */
interface Evidence {
  readonly statistic: number;
  readonly degrees: number;
}

/** A feature or the response at each training row: numbers, or codes of `levelCount` levels. */
interface Side {
  readonly values: Float64Array;
  readonly levelCount?: number;
}

function fromShareExplained(share: number, count: number, degrees: number): Evidence {
  // A level for each row explains everything and shows nothing, hence the residual degrees of freedom.
  return { statistic: -(count - degrees - 1) * Math.log1p(-Math.min(share, 1 - Number.EPSILON)), degrees };
}

/** Centres in place, and returns the sum of squares. */
function center(values: Float64Array): number {
  const origin = values[0];
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index] - origin;
  const shift = sum / values.length;
  let squares = 0;
  for (let index = 0; index < values.length; index++) {
    values[index] = values[index] - origin - shift;
    squares += values[index] * values[index];
  }
  return squares;
}

function correlation(first: Float64Array, second: Float64Array): Evidence {
  const squares = center(first) * center(second);
  let products = 0;
  for (let index = 0; index < first.length; index++) products += first[index] * second[index];
  return fromShareExplained((products * products) / squares, first.length, 1);
}

function analysisOfVariance(values: Float64Array, codes: Float64Array, levelCount: number): Evidence {
  const squares = center(values);
  const [sums, counts] = [new Float64Array(levelCount), new Float64Array(levelCount)];
  for (let index = 0; index < values.length; index++) {
    sums[codes[index]] += values[index];
    counts[codes[index]]++;
  }
  const between = sums.reduce((total, sum, level) => total + (counts[level] > 0 ? (sum * sum) / counts[level] : 0), 0);
  return fromShareExplained(between / squares, values.length, counts.filter(Boolean).length - 1);
}

/** Σ n log n over the distinct keys, and how many there are. */
function entropyTerm(keys: Float64Array): { sum: number; distinct: number } {
  const counts = new Map<number, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  let sum = 0;
  for (const count of counts.values()) sum += count * Math.log(count);
  return { sum, distinct: counts.size };
}

/** The G-test of a contingency table. */
function contingency(first: Float64Array, second: Float64Array, secondLevels: number): Evidence {
  const cells = entropyTerm(first.map((code, index) => code * secondLevels + second[index]));
  const [rows, columns] = [entropyTerm(first), entropyTerm(second)];
  const statistic = 2 * (cells.sum - rows.sum - columns.sum + first.length * Math.log(first.length));
  return { statistic, degrees: (rows.distinct - 1) * (columns.distinct - 1) };
}

function evidenceOf(feature: Side, response: Side): Evidence {
  if (feature.levelCount !== undefined && response.levelCount !== undefined) {
    return contingency(feature.values, response.values, response.levelCount);
  }
  if (feature.levelCount !== undefined) return analysisOfVariance(response.values, feature.values, feature.levelCount);
  if (response.levelCount !== undefined)
    return analysisOfVariance(feature.values, response.values, response.levelCount);
  return correlation(feature.values, response.values);
}

/**
 * How strongly each feature alone goes with the response, over the training rows that have it, as a normal score
 * (Wilson and Hilferty, 1931). Scores order features as p-values do, but never underflow to a tie.
 */
export function associations({ frame, rows, response, target }: Training): number[] {
  const [left, right] = [new Float64Array(rows.length), new Float64Array(rows.length)];
  const classCount = target.task === "classification" ? target.classes.length : undefined;
  return frame.layout.features.map((feature, position) => {
    const values = frame.values[position];
    const levelCount = feature.kind === "categorical" ? feature.levels.length : undefined;
    const least = levelCount === undefined ? -Infinity : 0;
    let count = 0;
    for (let index = 0; index < rows.length; index++) {
      left[count] = values[rows[index]];
      right[count] = response[index];
      if (left[count] >= least) count++;
    }
    const { statistic, degrees } = evidenceOf(
      { values: left.subarray(0, count), levelCount },
      { values: right.subarray(0, count), levelCount: classCount },
    );
    const spread = 2 / (9 * degrees);
    const score = (Math.cbrt(statistic / degrees) - 1 + spread) / Math.sqrt(spread);
    return Number.isFinite(score) ? score : -Number.MAX_VALUE;
  });
}
