/** a + b·x */
export function line(a: f64, b: f64, x: v128): v128 {
  return f64x2.add(f64x2.splat(a), f64x2.mul(f64x2.splat(b), x));
}

/** low + high·x */
export function join(low: v128, high: v128, x: v128): v128 {
  return f64x2.add(low, f64x2.mul(high, x));
}

/** exp(x) for x from −708 to 708, as 2ᵏ·exp(r) with |r| ≤ log(2)/2, where 14 terms of the series give every digit. */
export function exponential(x: v128): v128 {
  // Adding 1.5·2⁵² rounds to a whole number and leaves it in the low bits.
  const shifted = line(6755399441055744.0, Math.LOG2E, x);
  const k = f64x2.sub(shifted, f64x2.splat(6755399441055744.0));
  const r = join(join(x, k, f64x2.splat(-0.6931471803691238)), k, f64x2.splat(-1.9082149292705877e-10));
  const r2 = f64x2.mul(r, r);
  const r4 = f64x2.mul(r2, r2);
  const second = join(line(1.0 / 2, 1.0 / 6, r), line(1.0 / 24, 1.0 / 120, r), r2);
  const sixth = join(line(1.0 / 720, 1.0 / 5040, r), line(1.0 / 40320, 1.0 / 362880, r), r2);
  const tenth = join(line(1.0 / 3628800, 1.0 / 39916800, r), line(1.0 / 479001600, 1.0 / 6227020800.0, r), r2);
  const series = f64x2.add(f64x2.splat(1), join(r, join(second, join(sixth, tenth, r4), r4), r2));
  return f64x2.mul(series, i64x2.shl(i64x2.add(shifted, i64x2.splat(1023)), 52));
}

/** log(1 + x) for x from 0 to 1, as 2·atanh(s) with s = x/(2 + x) ≤ 1/3, where 16 terms give every digit. */
export function logOnePlus(x: v128): v128 {
  const s = f64x2.div(x, f64x2.add(x, f64x2.splat(2)));
  const s2 = f64x2.mul(s, s);
  const s4 = f64x2.mul(s2, s2);
  const s8 = f64x2.mul(s4, s4);
  const first = join(line(1, 1.0 / 3, s2), line(1.0 / 5, 1.0 / 7, s2), s4);
  const fifth = join(line(1.0 / 9, 1.0 / 11, s2), line(1.0 / 13, 1.0 / 15, s2), s4);
  const ninth = join(line(1.0 / 17, 1.0 / 19, s2), line(1.0 / 21, 1.0 / 23, s2), s4);
  const thirteenth = join(line(1.0 / 25, 1.0 / 27, s2), line(1.0 / 29, 1.0 / 31, s2), s4);
  const late = join(ninth, thirteenth, s8);
  return f64x2.mul(f64x2.add(s, s), join(first, join(fifth, late, s8), s8));
}
