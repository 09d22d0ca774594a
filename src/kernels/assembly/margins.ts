// The inner loops of a support vector machine's solver. Positions count doubles, and lengths are multiples of 16.
// Rows of the kernel's matrix are in single precision.
import { join } from "./shared/exponential";

export { compareDoubles, compareSingles } from "./margins/similarity";

/** The largest difference that the last `choosePartner` saw. */
let largestGap: f64 = 0;

function largest(pair: v128): f64 {
  return max(f64x2.extract_lane(pair, 0), f64x2.extract_lane(pair, 1));
}

/** Two singles as doubles. */
function widened(place: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(place));
}

/** gradient −= step·(first − second). Returns the first index with the largest gradient + rise, or −1 if none is finite. */
export function transfer(gradient: usize, rise: usize, length: usize, first: usize, second: usize, step: f64): i32 {
  const steps = f64x2.splat(step);
  let best = f64x2.splat(-Infinity);
  let chosen = -1;
  for (let index: usize = 0; index < length; index += 4) {
    const slopes = (gradient + index) << 3;
    const added = (first << 3) + (index << 2);
    const taken = (second << 3) + (index << 2);
    const low = join(v128.load(slopes), steps, f64x2.sub(widened(taken), widened(added)));
    const high = join(v128.load(slopes, 16), steps, f64x2.sub(widened(taken + 8), widened(added + 8)));
    v128.store(slopes, low);
    v128.store(slopes, high, 16);
    const lowGain = f64x2.add(low, v128.load((rise + index) << 3));
    const highGain = f64x2.add(high, v128.load((rise + index) << 3, 16));
    const gains = f64x2.pmax(lowGain, highGain);
    if (!v128.any_true(f64x2.gt(gains, best))) continue;
    best = f64x2.splat(largest(gains));
    chosen = i32(index) + firstEqual(lowGain, highGain, best);
  }
  return chosen;
}

function firstEqual(low: v128, high: v128, value: v128): i32 {
  return ctz(i64x2.bitmask(f64x2.eq(low, value)) | (i64x2.bitmask(f64x2.eq(high, value)) << 2) | 8);
}

/** Of a transfer between two points: K(i, i) + K(j, j) − 2·K(i, j), kept above zero. */
function curvature(own: v128, other: v128, between: v128): v128 {
  return f64x2.pmax(f64x2.sub(f64x2.add(own, other), f64x2.add(between, between)), f64x2.splat(1e-12));
}

/**
 * The point whose fall, against the rise of `first`, gains most to second order: difference² / curvature (Fan, Chen
 * and Lin, 2005). `row` holds the kernel values of `first`. Returns −1 if no point gains.
 */
export function choosePartner(
  gradient: usize,
  fall: usize,
  length: usize,
  diagonal: usize,
  first: usize,
  row: usize,
  top: f64,
): i32 {
  const own = v128.load64_splat((diagonal + first) << 3);
  const tops = f64x2.splat(top);
  const zero = f64x2.splat(0);
  let gaps = zero;
  let best = zero;
  let chosen = -1;
  for (let index: usize = 0; index < length; index += 4) {
    const slopes = (gradient + index) << 3;
    const falls = (fall + index) << 3;
    const selves = (diagonal + index) << 3;
    const values = (row << 3) + (index << 2);
    const low = f64x2.pmax(zero, f64x2.sub(tops, f64x2.add(v128.load(slopes), v128.load(falls))));
    const high = f64x2.pmax(zero, f64x2.sub(tops, f64x2.add(v128.load(slopes, 16), v128.load(falls, 16))));
    gaps = f64x2.pmax(gaps, f64x2.pmax(low, high));
    const lowGain = f64x2.div(f64x2.mul(low, low), curvature(own, v128.load(selves), widened(values)));
    const highGain = f64x2.div(f64x2.mul(high, high), curvature(own, v128.load(selves, 16), widened(values + 8)));
    const gains = f64x2.pmax(lowGain, highGain);
    if (!v128.any_true(f64x2.gt(gains, best))) continue;
    best = f64x2.splat(largest(gains));
    chosen = i32(index) + firstEqual(lowGain, highGain, best);
  }
  largestGap = largest(gaps);
  return chosen;
}

export function gap(): f64 {
  return largestGap;
}
