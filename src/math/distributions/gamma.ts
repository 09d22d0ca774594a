/** Both sides of a distribution at one point. The smaller is computed directly, so it keeps its digits. */
export interface Tails {
  readonly lower: number;
  readonly upper: number;
}

/** From here on, five terms of Stirling's series are exact in doubles. */
const STIRLING_FROM = 15;
const HALF_LOG_TWO_PI = 0.9189385332046728;
/** The fractions and series below take a few times √shape terms. */
const MOST_TERMS = 1e7;

/** log Γ(x) less Stirling's approximation of it. */
export function stirlingError(x: number): number {
  if (x < STIRLING_FROM) return stirlingError(x + 1) + (x + 0.5) * Math.log1p(1 / x) - 1;
  const inverse = 1 / (x * x);
  return (1 / 12 - inverse * (1 / 360 - inverse * (1 / 1260 - inverse * (1 / 1680 - inverse / 1188)))) / x;
}

/** log Γ(x) for x above zero. */
export function logGamma(x: number): number {
  if (!(x > 0)) return x === 0 ? Infinity : NaN;
  if (x === 1 || x === 2) return 0;
  let shifted = x;
  let product = 1;
  while (shifted < STIRLING_FROM) product *= shifted++;
  return (shifted - 0.5) * Math.log(shifted) - shifted + HALF_LOG_TWO_PI + stirlingError(shifted) - Math.log(product);
}

/** k log(k / m) + m − k, without the cancellation near k = m (Loader, 2000). */
export function saddleDeviance(k: number, m: number): number {
  const ratio = (k - m) / (k + m);
  if (!(Math.abs(ratio) < 0.2)) return k * (m > 1e-280 ? Math.log(k / m) : Math.log(k) - Math.log(m)) + m - k;
  let sum = (k - m) * ratio;
  let power = 2 * k * ratio;
  for (let odd = 3; odd < 27; odd += 2) {
    power *= ratio * ratio;
    sum += power / odd;
  }
  return sum;
}

/** first + a₁ / (b₁ + a₂ / (b₂ + …)), by Lentz's method. */
export function continuedFraction(
  first: number,
  numerator: (term: number) => number,
  denominator: (term: number) => number,
): number {
  let value = first;
  let forward = first;
  let backward = 0;
  for (let term = 1; term < MOST_TERMS; term++) {
    const [above, below] = [numerator(term), denominator(term)];
    backward = 1 / (below + above * backward);
    forward = below + above / forward;
    value *= forward * backward;
    if (!(Math.abs(forward * backward - 1) > Number.EPSILON)) break;
  }
  return value;
}

/** The regularised incomplete gamma functions: a series up to the mean, Legendre's fraction past it. */
export function gammaTails(x: number, shape: number): Tails {
  if (x <= 0) return { lower: 0, upper: 1 };
  if (x === Infinity) return { lower: 1, upper: 0 };
  if (!(x > 0 && shape > 0)) return { lower: NaN, upper: NaN };
  const front = Math.sqrt(shape / (2 * Math.PI)) * Math.exp(-stirlingError(shape) - saddleDeviance(shape, x));
  if (x >= shape + 1) {
    const start = x - shape + 1;
    const numerator = (term: number): number => term * (shape - term);
    const upper = front / continuedFraction(start, numerator, (term) => start + 2 * term);
    return { lower: 1 - upper, upper };
  }
  let sum = 0;
  for (let term = 1, addend = 1 / shape; term < MOST_TERMS && sum + addend > sum; term++) {
    sum += addend;
    addend *= x / (shape + term);
  }
  return { lower: front * sum, upper: 1 - front * sum };
}
