export function weightedMean(values: Float64Array, weights: Float64Array | undefined): number {
  let sum = 0;
  let total = 0;
  // Sums about the first value keep their digits when all values are far from zero.
  for (let index = 0; index < values.length; index++) {
    const weight = weights === undefined ? 1 : weights[index];
    sum += weight * (values[index] - values[0]);
    total += weight;
  }
  return values[0] + sum / total;
}

/** Moves the values below `bound`, or also those equal to it, to the front of a range. Returns where they end. */
function moveBelow(
  values: Float64Array,
  weights: Float64Array,
  [start, end]: readonly [number, number],
  bound: number,
  orEqual: boolean,
): number {
  let middle = start;
  for (let at = start; at < end; at++) {
    const value = values[at];
    const weight = weights[at];
    values[at] = values[middle];
    weights[at] = weights[middle];
    values[middle] = value;
    weights[middle] = weight;
    middle += orEqual ? +(value <= bound) : +(value < bound);
  }
  return middle;
}

function sumOf(weights: Float64Array, start: number, end: number): number {
  let sum = 0;
  for (let at = start; at < end; at++) sum += weights[at];
  return sum;
}

/** The value that minimises the weighted quantile loss, or the middle of those that do. It reorders both arrays. */
export function weightedQuantile(values: Float64Array, weights: Float64Array, share: number): number {
  let wanted = share * sumOf(weights, 0, values.length);
  const slack = 1e-12 * wanted;
  let start = 0;
  let end = values.length;
  let leastPastEnd = Infinity;
  for (let draw = 0.5; ; draw = (draw + Math.SQRT1_2) % 1) {
    const pivot = values[start + Math.floor(draw * (end - start))];
    const belowEnd = moveBelow(values, weights, [start, end], pivot, false);
    const below = sumOf(weights, start, belowEnd);
    if (belowEnd > start && below >= wanted - slack) {
      end = belowEnd;
      leastPastEnd = pivot;
      continue;
    }
    start = moveBelow(values, weights, [belowEnd, end], pivot, true);
    wanted -= below + sumOf(weights, belowEnd, start);
    if (wanted < -slack || start === values.length) return pivot;
    if (wanted > slack && start < end) continue;
    return pivot / 2 + values.subarray(start, end).reduce((least, value) => Math.min(least, value), leastPastEnd) / 2;
  }
}
