// A kernel's values between one point and many, in either precision. Places count bytes.
// Points lie in panels, which have a line of 64 bytes for each coordinate.
import { exponential } from "../shared/exponential";

const RADIAL = 0;

function singleLine(a: f32, b: f32, x: v128): v128 {
  return f32x4.add(f32x4.splat(a), f32x4.mul(f32x4.splat(b), x));
}

/** exp(x) for x from −87 to 0, reduced as for doubles. Eight terms of the series give every digit of a single. */
function singleExponential(x: v128): v128 {
  const shifted = singleLine(12582912.0, f32(Math.LOG2E), x);
  const k = f32x4.sub(shifted, f32x4.splat(12582912.0));
  const r = f32x4.add(f32x4.sub(x, f32x4.mul(k, f32x4.splat(0.693359375))), f32x4.mul(k, f32x4.splat(2.1219444e-4)));
  const r2 = f32x4.mul(r, r);
  const fourth = f32x4.add(singleLine(1.0 / 24, 1.0 / 120, r), f32x4.mul(singleLine(1.0 / 720, 1.0 / 5040, r), r2));
  const second = f32x4.add(singleLine(1.0 / 2, 1.0 / 6, r), f32x4.mul(fourth, r2));
  const series = f32x4.add(f32x4.splat(1), f32x4.add(r, f32x4.mul(second, r2)));
  return f32x4.mul(series, i32x4.shl(i32x4.add(shifted, i32x4.splat(127)), 23));
}

function addSquare<Real>(sum: v128, first: v128, second: v128): v128 {
  const difference = v128.sub<Real>(first, second);
  return v128.add<Real>(sum, v128.mul<Real>(difference, difference));
}

/** Writes squared distances, or else dot products. */
function sumOverCoordinates<Real>(
  point: usize,
  from: usize,
  width: usize,
  to: usize,
  end: usize,
  isDistance: bool,
): void {
  const pointEnd = point + (width << 6);
  for (; to < end; to += 64) {
    let sum0 = f64x2.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    let own = point;
    if (isDistance) {
      for (; own < pointEnd; own += 64, from += 64) {
        const coordinate = v128.load_splat<Real>(own);
        sum0 = addSquare<Real>(sum0, coordinate, v128.load(from));
        sum1 = addSquare<Real>(sum1, coordinate, v128.load(from, 16));
        sum2 = addSquare<Real>(sum2, coordinate, v128.load(from, 32));
        sum3 = addSquare<Real>(sum3, coordinate, v128.load(from, 48));
      }
    } else {
      for (; own < pointEnd; own += 64, from += 64) {
        const coordinate = v128.load_splat<Real>(own);
        sum0 = v128.add<Real>(sum0, v128.mul<Real>(coordinate, v128.load(from)));
        sum1 = v128.add<Real>(sum1, v128.mul<Real>(coordinate, v128.load(from, 16)));
        sum2 = v128.add<Real>(sum2, v128.mul<Real>(coordinate, v128.load(from, 32)));
        sum3 = v128.add<Real>(sum3, v128.mul<Real>(coordinate, v128.load(from, 48)));
      }
    }
    v128.store(to, sum0);
    v128.store(to, sum1, 16);
    v128.store(to, sum2, 32);
    v128.store(to, sum3, 48);
  }
}

/** exp(−γ·|x − z|²) at the degree `RADIAL`, and otherwise (γ·x·z + constant)^degree. */
function compare<Real>(
  point: usize,
  panels: usize,
  width: usize,
  out: usize,
  end: usize,
  gamma: Real,
  constant: Real,
  degree: i32,
): void {
  sumOverCoordinates<Real>(point, panels, width, out, end, degree === RADIAL);
  const gammas = v128.splat<Real>(gamma);
  if (degree === RADIAL) {
    for (let to = out; to < end; to += 16) {
      // The bound keeps the values clear of the slow subnormal numbers.
      const exponent = v128.neg<Real>(v128.pmin<Real>(v128.mul<Real>(gammas, v128.load(to)), v128.splat<Real>(80)));
      v128.store(to, sizeof<Real>() === 4 ? singleExponential(exponent) : exponential(exponent));
    }
    return;
  }
  for (let to = out; to < end; to += 16) {
    const base = v128.add<Real>(v128.mul<Real>(gammas, v128.load(to)), v128.splat<Real>(constant));
    let power = base;
    for (let factors = 1; factors < degree; factors++) power = v128.mul<Real>(power, base);
    v128.store(to, power);
  }
}

export function compareSingles(
  point: usize,
  panels: usize,
  width: usize,
  out: usize,
  end: usize,
  gamma: f32,
  constant: f32,
  degree: i32,
): void {
  compare<f32>(point, panels, width, out, end, gamma, constant, degree);
}

export function compareDoubles(
  point: usize,
  panels: usize,
  width: usize,
  out: usize,
  end: usize,
  gamma: f64,
  constant: f64,
  degree: i32,
): void {
  compare<f64>(point, panels, width, out, end, gamma, constant, degree);
}
