import { selectRank } from "../math/index.ts";

/** The median of at least one value, in linear time. Reorders the values. */
export function medianOf(values: Float64Array): number {
  const middle = values.length >> 1;
  selectRank(values, middle);
  if (values.length % 2 === 1) return values[middle];
  let below = values[0];
  for (let index = 1; index < middle; index++) if (values[index] > below) below = values[index];
  return below / 2 + values[middle] / 2;
}
