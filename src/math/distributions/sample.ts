/** The mean, with a second pass that removes the rounding of the first. NaN for no values. */
export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index];
  const rough = sum / values.length;
  if (!Number.isFinite(rough)) return rough;
  let residue = 0;
  for (let index = 0; index < values.length; index++) residue += values[index] - rough;
  return rough + residue / values.length;
}

/** The sample variance, over n − 1. NaN for fewer than two values. */
export function variance(values: ArrayLike<number>): number {
  if (values.length < 2) return NaN;
  const centre = mean(values);
  let squares = 0;
  for (let index = 0; index < values.length; index++) squares += (values[index] - centre) ** 2;
  return squares / (values.length - 1);
}

/** The p-quantile of ascending values, as R's default (type 7). NaN for no values. */
export function quantile(sorted: ArrayLike<number>, p: number): number {
  if (sorted.length === 0) return NaN;
  const position = (sorted.length - 1) * p;
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  const share = position - Math.floor(position);
  return below === above ? below : (1 - share) * below + share * above;
}
