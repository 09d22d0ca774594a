// The losses of the penalised families, two rows at a time. At `rows` lie vectors of `length` doubles: the weights and
// the response, then for each output the linear predictors, then likewise the means, then the residuals.
// Each function writes the means and the residuals, weight × (mean − response), and returns the weighted loss.
import { exponential, join, logOnePlus } from "../shared/exponential";

function total(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

function boundedExponential(x: v128): v128 {
  return exponential(f64x2.pmin(f64x2.pmax(x, f64x2.splat(-600)), f64x2.splat(700)));
}

/** log(x) for x of 1 or more, from its binary exponent and its mantissa. */
function logarithm(x: v128): v128 {
  const one = f64x2.splat(1);
  const mantissa = v128.or(v128.and(x, i64x2.splat(0xfffffffffffff)), one);
  // An integer in the low bits of 2⁵² adds itself to it.
  const biased = v128.or(i64x2.shr_u(x, 52), f64x2.splat(4503599627370496.0));
  const exponent = f64x2.sub(biased, f64x2.splat(4503599627370496.0 + 1023));
  return join(logOnePlus(f64x2.sub(mantissa, one)), exponent, f64x2.splat(Math.LN2));
}

/** Leaves the means alone. */
export function gaussian(rows: usize, length: usize, _outputs: usize): f64 {
  const step = length << 3;
  let loss = f64x2.splat(0);
  for (let place = rows << 3, end = place + step; place < end; place += 16) {
    const error = f64x2.sub(v128.load(place + 2 * step), v128.load(place + step));
    const residual = f64x2.mul(v128.load(place), error);
    v128.store(place + 4 * step, residual);
    loss = join(loss, residual, error);
  }
  return total(loss) / 2;
}

/** Leaves out the part of the loss that depends on the response alone. */
export function poisson(rows: usize, length: usize, _outputs: usize): f64 {
  const step = length << 3;
  let loss = f64x2.splat(0);
  for (let place = rows << 3, end = place + step; place < end; place += 16) {
    const weight = v128.load(place);
    const count = v128.load(place + step);
    const linear = v128.load(place + 2 * step);
    const mean = boundedExponential(linear);
    v128.store(place + 3 * step, mean);
    v128.store(place + 4 * step, f64x2.mul(weight, f64x2.sub(mean, count)));
    loss = join(loss, weight, f64x2.sub(mean, f64x2.mul(count, linear)));
  }
  return total(loss);
}

export function binomial(rows: usize, length: usize, _outputs: usize): f64 {
  const step = length << 3;
  const one = f64x2.splat(1);
  let loss = f64x2.splat(0);
  for (let place = rows << 3, end = place + step; place < end; place += 16) {
    const weight = v128.load(place);
    const label = v128.load(place + step);
    const linear = v128.load(place + 2 * step);
    const isAbove = f64x2.gt(linear, f64x2.splat(0));
    const odds = boundedExponential(f64x2.neg(f64x2.abs(linear)));
    const mean = f64x2.div(v128.bitselect(one, odds, isAbove), f64x2.add(one, odds));
    v128.store(place + 3 * step, mean);
    v128.store(place + 4 * step, f64x2.mul(weight, f64x2.sub(mean, label)));
    loss = join(loss, weight, join(logOnePlus(odds), linear, f64x2.sub(v128.and(isAbove, one), label)));
  }
  return total(loss);
}

export function multinomial(rows: usize, length: usize, outputs: usize): f64 {
  const step = length << 3;
  const block = outputs * step;
  const one = f64x2.splat(1);
  let loss = f64x2.splat(0);
  for (let place = rows << 3, end = place + step; place < end; place += 16) {
    const first = place + 2 * step;
    const last = first + block;
    let largest = v128.load(first);
    for (let linear = first + step; linear < last; linear += step) largest = f64x2.pmax(largest, v128.load(linear));
    let sum = f64x2.splat(0);
    for (let linear = first; linear < last; linear += step) {
      const odds = boundedExponential(f64x2.sub(v128.load(linear), largest));
      v128.store(linear + block, odds);
      sum = f64x2.add(sum, odds);
    }
    const weight = v128.load(place);
    const share = f64x2.div(one, sum);
    let label = v128.load(place + step);
    for (let linear = first; linear < last; linear += step, label = f64x2.sub(label, one)) {
      const isObserved = f64x2.eq(label, f64x2.splat(0));
      const mean = f64x2.mul(v128.load(linear + block), share);
      v128.store(linear + block, mean);
      v128.store(linear + 2 * block, f64x2.mul(weight, f64x2.sub(mean, v128.and(isObserved, one))));
      largest = f64x2.sub(largest, v128.and(isObserved, v128.load(linear)));
    }
    loss = join(loss, weight, f64x2.add(logarithm(sum), largest));
  }
  return total(loss);
}
