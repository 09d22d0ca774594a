// Gradients and hessians in single precision, four rows at a time. Rows that only pad a shard have no weight.

const SQUARED = 0;
const HUBER = 1;
const QUANTILE = 2;
const POISSON = 3;
const LOGISTIC = 4;

/** Poisson hessians are raised by e^0.7, which keeps a Newton step from overshooting where the mean is too low. */
const POISSON_CAUTION: f32 = 2.0137527;

/** e^x as 2^k times a Taylor series, with x cut to ±30 so that squares stay normal numbers. */
function exp(values: v128): v128 {
  const bounded = f32x4.pmin(f32x4.pmax(values, f32x4.splat(-30)), f32x4.splat(30));
  const power = f32x4.nearest(f32x4.mul(bounded, f32x4.splat(Mathf.LOG2E)));
  const rest = f32x4.sub(bounded, f32x4.mul(power, f32x4.splat(Mathf.LN2)));
  const square = f32x4.mul(rest, rest);
  const middle = f32x4.add(f32x4.splat(0.5), f32x4.mul(rest, f32x4.splat(1 / 6.0)));
  const top = f32x4.add(
    f32x4.add(f32x4.splat(1 / 24.0), f32x4.mul(rest, f32x4.splat(1 / 120.0))),
    f32x4.mul(square, f32x4.splat(1 / 720.0)),
  );
  const tail = f32x4.mul(square, f32x4.add(middle, f32x4.mul(square, top)));
  return i32x4.add(
    f32x4.add(f32x4.add(f32x4.splat(1), rest), tail),
    i32x4.shl(f32x4.add(power, f32x4.splat(12582912)), 23),
  );
}

function narrow(low: v128, high: v128): v128 {
  return v128.shuffle<f64>(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 2);
}

/** (values − shift) × factor for four doubles. */
function rescaled(values: usize, lowShift: v128, highShift: v128, factor: v128): v128 {
  const low = f64x2.mul(f64x2.sub(v128.load(values), lowShift), factor);
  return narrow(low, f64x2.mul(f64x2.sub(v128.load(values, 16), highShift), factor));
}

function sumOfLanes(values: v128): f64 {
  const low = <f64>f32x4.extract_lane(values, 0) + <f64>f32x4.extract_lane(values, 1);
  return low + <f64>f32x4.extract_lane(values, 2) + <f64>f32x4.extract_lane(values, 3);
}

/** Each class's probabilities from its scores. Both hold one class after another, `stride` rows apart. */
export function softmax(scores: usize, count: u32, classes: u32, stride: u32, probabilities: usize): void {
  for (let row: u32 = 0; row < count; row += 4) {
    const end = row + classes * stride;
    let low = f64x2.splat(-Infinity);
    let high = low;
    for (let at = row; at < end; at += stride) {
      low = f64x2.pmax(low, v128.load(scores + (at << 3)));
      high = f64x2.pmax(high, v128.load(scores + (at << 3), 16));
    }
    let sum = f32x4.splat(0);
    for (let at = row; at < end; at += stride) {
      const odds = inline.always(exp(rescaled(scores + (at << 3), low, high, f64x2.splat(1))));
      v128.store(probabilities + (at << 2), odds);
      sum = f32x4.add(sum, odds);
    }
    for (let at = row; at < end; at += stride) {
      v128.store(probabilities + (at << 2), f32x4.div(v128.load(probabilities + (at << 2)), sum));
    }
  }
}

/**
 * Writes each row's weighted gradient and hessian to `pairs`, and the sums of squared gradients and of hessians to
 * `sums`. The response counts in units of `1 / factor`. `parameter` is Huber's threshold, the quantile, the log of
 * the Poisson unit, or the class in question. For many classes, `scores` are its probabilities and `factor` damps.
 */
export function computeGradients(
  loss: i32,
  parameter: f64,
  factor: f64,
  scores: usize,
  response: usize,
  weights: usize,
  count: u32,
  pairs: usize,
  sums: usize,
): void {
  const zero = f32x4.splat(0);
  const one = f32x4.splat(1);
  const given = f32x4.splat(<f32>parameter);
  let squares = zero;
  let hessians = zero;
  for (let row: u32 = 0; row < count; row += 4) {
    const low = v128.load(response + (row << 3));
    const high = v128.load(response + (row << 3), 16);
    const score = scores + (row << 3);
    let gradient = zero;
    let hessian = one;
    if (loss <= QUANTILE) {
      gradient = inline.always(rescaled(score, low, high, f64x2.splat(factor)));
      if (loss === HUBER) gradient = f32x4.pmin(f32x4.pmax(gradient, f32x4.neg(given)), given);
      else if (loss !== SQUARED) {
        gradient = v128.and(f32x4.sub(v128.and(f32x4.gt(gradient, zero), one), given), f32x4.ne(gradient, zero));
      }
    } else if (loss === POISSON) {
      const shift = f64x2.splat(parameter);
      const mean = inline.always(exp(rescaled(score, shift, shift, f64x2.splat(1))));
      gradient = f32x4.sub(mean, rescaled(response + (row << 3), zero, zero, f64x2.splat(factor)));
      hessian = f32x4.mul(mean, f32x4.splat(POISSON_CAUTION));
    } else if (loss === LOGISTIC) {
      // From the probability of the wrong class, which keeps its digits when it is tiny.
      const sign = v128.and(f32x4.eq(narrow(low, high), given), i32x4.splat(i32.MIN_VALUE));
      const odds = inline.always(exp(v128.xor(narrow(v128.load(score), v128.load(score, 16)), sign)));
      const right = f32x4.div(one, f32x4.add(one, odds));
      const wrong = f32x4.mul(odds, right);
      gradient = v128.xor(wrong, sign);
      hessian = f32x4.mul(wrong, right);
    } else {
      const probability = v128.load(scores + (row << 2));
      gradient = f32x4.sub(probability, v128.and(f32x4.eq(narrow(low, high), given), one));
      hessian = f32x4.mul(f32x4.mul(probability, f32x4.sub(one, probability)), f32x4.splat(<f32>factor));
    }
    const weight = v128.load(weights + (row << 2));
    gradient = f32x4.mul(gradient, weight);
    hessian = f32x4.mul(hessian, weight);
    squares = f32x4.add(squares, f32x4.mul(gradient, gradient));
    hessians = f32x4.add(hessians, hessian);
    v128.store(pairs + (row << 3), v128.shuffle<f32>(gradient, hessian, 0, 4, 1, 5));
    v128.store(pairs + (row << 3), v128.shuffle<f32>(gradient, hessian, 2, 6, 3, 7), 16);
  }
  store<f64>(sums, sumOfLanes(squares));
  store<f64>(sums, sumOfLanes(hessians), 8);
}
