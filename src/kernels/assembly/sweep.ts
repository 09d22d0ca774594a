// The loops of a regression's pass over a block of rows. Positions and strides count doubles, and every column has
// room for eight rows more. `levels` holds, row after row, the slot of each factor's level as a 32-bit integer.
import { exponential, join, logOnePlus } from "./shared/exponential";

function addTo(address: usize, value: f64): void {
  store<f64>(address, load<f64>(address) + value);
}

/** Each column of `out` is that of `x` times `weights`. */
export function weighColumns(x: usize, columns: usize, stride: usize, count: usize, weights: usize, out: usize): void {
  for (let column: usize = 0; column < columns; column++) {
    let from = (x + column * stride) << 3;
    let to = (out + column * stride) << 3;
    for (let weight = weights << 3, end = (weights + count) << 3; weight < end; weight += 64, from += 64, to += 64) {
      v128.store(to, f64x2.mul(v128.load(from), v128.load(weight)));
      v128.store(to, f64x2.mul(v128.load(from, 16), v128.load(weight, 16)), 16);
      v128.store(to, f64x2.mul(v128.load(from, 32), v128.load(weight, 32)), 32);
      v128.store(to, f64x2.mul(v128.load(from, 48), v128.load(weight, 48)), 48);
    }
  }
}

/** Adds to η the columns times their coefficients. Eight rows at a time stay in registers across all the columns. */
export function addColumns(
  x: usize,
  columns: usize,
  stride: usize,
  count: usize,
  coefficients: usize,
  eta: usize,
): void {
  for (let i: usize = 0; i < count; i += 8) {
    const to = (eta + i) << 3;
    let sum0 = v128.load(to);
    let sum1 = v128.load(to, 16);
    let sum2 = v128.load(to, 32);
    let sum3 = v128.load(to, 48);
    for (let column: usize = 0, from = (x + i) << 3; column < columns; column++, from += stride << 3) {
      const factor = v128.load64_splat((coefficients + column) << 3);
      sum0 = f64x2.add(sum0, f64x2.mul(factor, v128.load(from)));
      sum1 = f64x2.add(sum1, f64x2.mul(factor, v128.load(from, 16)));
      sum2 = f64x2.add(sum2, f64x2.mul(factor, v128.load(from, 32)));
      sum3 = f64x2.add(sum3, f64x2.mul(factor, v128.load(from, 48)));
    }
    v128.store(to, sum0);
    v128.store(to, sum1, 16);
    v128.store(to, sum2, 32);
    v128.store(to, sum3, 48);
  }
}

/** Adds to each row's η the effects of its levels. */
export function addEffects(levels: usize, factors: usize, count: usize, effects: usize, eta: usize): void {
  for (let i: usize = 0, level = levels << 3; i < count; i++) {
    let sum: f64 = 0;
    for (const end = level + (factors << 2); level < end; level += 4)
      sum += load<f64>((effects + load<u32>(level)) << 3);
    addTo((eta + i) << 3, sum);
  }
}

/** Adds each row's value to the sums of its levels. */
export function addByLevel(levels: usize, factors: usize, count: usize, values: usize, sums: usize): void {
  for (let i: usize = 0, level = levels << 3; i < count; i++) {
    const value = load<f64>((values + i) << 3);
    for (const end = level + (factors << 2); level < end; level += 4) addTo((sums + load<u32>(level)) << 3, value);
  }
}

/**
 * Adds to the upper triangle of a square the products of the levels' indicators with the weighted columns and with each
 * other. The first weighted column is the weight itself. `row` is room to gather one row in.
 */
export function addLevelProducts(
  levels: usize,
  factors: usize,
  count: usize,
  weighted: usize,
  columns: usize,
  stride: usize,
  row: usize,
  square: usize,
  slots: usize,
): void {
  const gathered = row << 3;
  const bytes = columns << 3;
  const step = stride << 3;
  for (let i: usize = 0, first = levels << 3; i < count; i++, first += factors << 2) {
    for (let from = (weighted + i) << 3, at: usize = 0; at < bytes; at += 16, from += 2 * step) {
      const pair = v128.load64_zero(from);
      v128.store(gathered + at, at + 8 < bytes ? v128.load64_lane(from + step, pair, 1) : pair);
    }
    const weight = load<f64>(gathered);
    for (let level = first; level < first + (factors << 2); level += 4) {
      const sums = (square + load<u32>(level) * slots) << 3;
      for (let at: usize = 0; at < bytes; at += 16) {
        v128.store(sums + at, f64x2.add(v128.load(sums + at), v128.load(gathered + at)));
      }
      for (let other = first; other <= level; other += 4) addTo(sums + (load<u32>(other) << 3), weight);
    }
  }
}

/**
 * Turns responses at `score` and weights at `curvature` into the scores and curvatures of a logistic regression, and
 * returns the log loss. Both chances come from exp(−|η|), so the smaller keeps its digits however far η goes.
 */
export function logistic(eta: usize, score: usize, curvature: usize, count: usize): f64 {
  store<f64>((eta + count) << 3, 0);
  store<f64>((score + count) << 3, 0);
  store<f64>((curvature + count) << 3, 0);
  const one = f64x2.splat(1);
  let loss = f64x2.splat(0);
  for (let i: usize = 0; i < count; i += 2) {
    const logOdds = v128.load((eta + i) << 3);
    const weight = v128.load((curvature + i) << 3);
    const size = f64x2.abs(logOdds);
    const odds = exponential(f64x2.neg(f64x2.pmin(size, f64x2.splat(600))));
    const smaller = f64x2.div(odds, f64x2.add(one, odds));
    const isAbove = f64x2.gt(logOdds, f64x2.splat(0));
    const miss = f64x2.sub(v128.load((score + i) << 3), v128.and(isAbove, one));
    const residual = f64x2.add(miss, v128.bitselect(smaller, f64x2.neg(smaller), isAbove));
    v128.store((score + i) << 3, f64x2.mul(weight, residual));
    v128.store((curvature + i) << 3, f64x2.mul(weight, f64x2.mul(smaller, f64x2.sub(one, smaller))));
    loss = join(loss, weight, join(logOnePlus(odds), f64x2.abs(miss), size));
  }
  return f64x2.extract_lane(loss, 0) + f64x2.extract_lane(loss, 1);
}
