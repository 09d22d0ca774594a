// The element-wise steps of a neural network. Positions count doubles, and lengths are multiples of 4.
import { exponential, join, line } from "./shared/exponential";

export { binomial, gaussian, multinomial } from "./active-set/likelihoods";

/** x = height / (1 + exp(−height·x)) − (height − 1): the logistic function at height 1, and tanh at 2. */
export function squash(x: usize, length: usize, height: f64): void {
  const heights = f64x2.splat(height);
  const lowered = f64x2.splat(1 - height);
  const end = (x + length) << 3;
  // Three short loops let the processor work on several pairs at once. The bounds keep slopes clear of subnormal numbers.
  for (let place = x << 3; place < end; place += 16) {
    const exponent = f64x2.mul(f64x2.splat(-height), v128.load(place));
    v128.store(place, f64x2.pmin(f64x2.pmax(exponent, f64x2.splat(-60)), f64x2.splat(60)));
  }
  for (let place = x << 3; place < end; place += 32) {
    const low = v128.load(place);
    const high = v128.load(place, 16);
    v128.store(place, inline.always(exponential(low)));
    v128.store(place, inline.always(exponential(high)), 16);
  }
  for (let place = x << 3; place < end; place += 16) {
    v128.store(place, f64x2.add(f64x2.div(heights, f64x2.add(f64x2.splat(1), v128.load(place))), lowered));
  }
}

/** Multiplies each error by the slope of `squash` where it gave x. */
export function throughSquash(errors: usize, x: usize, length: usize, height: f64): void {
  for (let to = errors << 3, from = x << 3, end = (x + length) << 3; from < end; from += 16, to += 16) {
    const value = v128.load(from);
    const slope = f64x2.mul(f64x2.add(value, f64x2.splat(height - 1)), f64x2.sub(f64x2.splat(1), value));
    v128.store(to, f64x2.mul(v128.load(to), slope));
  }
}

/** x = max(x, 0) */
export function rectify(x: usize, length: usize): void {
  const zero = f64x2.splat(0);
  for (let place = x << 3, end = (x + length) << 3; place < end; place += 32) {
    v128.store(place, f64x2.pmax(v128.load(place), zero));
    v128.store(place, f64x2.pmax(v128.load(place, 16), zero), 16);
  }
}

/** Keeps the errors where `rectify` gave an x above 0. */
export function throughRectifier(errors: usize, x: usize, length: usize): void {
  const zero = f64x2.splat(0);
  for (let to = errors << 3, from = x << 3, end = (x + length) << 3; from < end; from += 32, to += 32) {
    v128.store(to, v128.and(v128.load(to), f64x2.gt(v128.load(from), zero)));
    v128.store(to, v128.and(v128.load(to, 16), f64x2.gt(v128.load(from, 16), zero)), 16);
  }
}

/**
 * A step of Adam (Kingma and Ba, 2015), with decay rates 0.9 and 0.999, on the gradient `share`·sums + `ridge`·weights.
 * The two moments follow one another at `moments`. `rate` includes their bias correction.
 */
export function adam(
  weights: usize,
  sums: usize,
  moments: usize,
  length: usize,
  share: f64,
  ridge: f64,
  rate: f64,
): void {
  for (let index: usize = 0; index < length; index += 2) {
    const place = (weights + index) << 3;
    const first = (moments + index) << 3;
    const second = first + (length << 3);
    // The tiny constant stops the moments of an idle weight short of the subnormal numbers.
    const slope = join(line(1e-100, share, v128.load((sums + index) << 3)), f64x2.splat(ridge), v128.load(place));
    const mean = join(slope, f64x2.splat(0.9), f64x2.sub(v128.load(first), slope));
    const squared = f64x2.mul(slope, slope);
    const meanSquare = join(squared, f64x2.splat(0.999), f64x2.sub(v128.load(second), squared));
    v128.store(first, mean);
    v128.store(second, meanSquare);
    const direction = f64x2.div(mean, f64x2.add(f64x2.sqrt(meanSquare), f64x2.splat(1e-8)));
    v128.store(place, join(v128.load(place), f64x2.splat(-rate), direction));
  }
}

/** Turns `count` rows of `width` values into columns of `count`. */
export function transpose(rows: usize, count: usize, width: usize, out: usize): void {
  const step = width << 3;
  for (let column: usize = 0, to = out << 3; column < width; column++) {
    for (let from = (rows + column) << 3, end = to + (count << 3); to < end; from += 4 * step, to += 32) {
      store<f64>(to, load<f64>(from));
      store<f64>(to, load<f64>(from + step), 8);
      store<f64>(to, load<f64>(from + 2 * step), 16);
      store<f64>(to, load<f64>(from + 3 * step), 24);
    }
  }
}
