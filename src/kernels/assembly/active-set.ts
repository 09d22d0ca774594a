// Work on a changing set of columns, for penalised regression. Positions count doubles, and a list holds positions
// as 32-bit integers. Every column's length is a multiple of 8.
import { axpy, dot } from "./dense";

export { binomial, gaussian, multinomial, poisson } from "./active-set/likelihoods";
export { axpy, dot, multiplyEach, rotate, standardize } from "./dense";

function listed(list: usize, index: usize): usize {
  return load<u32>((list << 3) + (index << 2));
}

function totals(first: v128, second: v128): v128 {
  return f64x2.add(v128.shuffle<f64>(first, second, 0, 2), v128.shuffle<f64>(first, second, 1, 3));
}

/** The dot product of `vector` with each listed column, four columns at a time. */
export function dotListed(list: usize, count: usize, vector: usize, length: usize, out: usize): void {
  const whole = count & ~3;
  for (let index: usize = 0; index < whole; index += 4) {
    const column0 = (listed(list, index) - vector) << 3;
    const column1 = (listed(list, index + 1) - vector) << 3;
    const column2 = (listed(list, index + 2) - vector) << 3;
    const column3 = (listed(list, index + 3) - vector) << 3;
    let sum0 = f64x2.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    for (let place = vector << 3, end = (vector + length) << 3; place < end; place += 16) {
      const pair = v128.load(place);
      sum0 = f64x2.add(sum0, f64x2.mul(pair, v128.load(place + column0)));
      sum1 = f64x2.add(sum1, f64x2.mul(pair, v128.load(place + column1)));
      sum2 = f64x2.add(sum2, f64x2.mul(pair, v128.load(place + column2)));
      sum3 = f64x2.add(sum3, f64x2.mul(pair, v128.load(place + column3)));
    }
    v128.store((out + index) << 3, totals(sum0, sum1));
    v128.store((out + index) << 3, totals(sum2, sum3), 16);
  }
  for (let index = whole; index < count; index++)
    store<f64>((out + index) << 3, dot(listed(list, index), vector, length));
}

/** vector += Σ factor·column over the listed columns, four at a time. */
export function addListed(list: usize, count: usize, factors: usize, vector: usize, length: usize): void {
  const whole = count & ~3;
  for (let index: usize = 0; index < whole; index += 4) {
    const column0 = (listed(list, index) - vector) << 3;
    const column1 = (listed(list, index + 1) - vector) << 3;
    const column2 = (listed(list, index + 2) - vector) << 3;
    const column3 = (listed(list, index + 3) - vector) << 3;
    const factor0 = v128.load64_splat((factors + index) << 3);
    const factor1 = v128.load64_splat((factors + index) << 3, 8);
    const factor2 = v128.load64_splat((factors + index) << 3, 16);
    const factor3 = v128.load64_splat((factors + index) << 3, 24);
    for (let place = vector << 3, end = (vector + length) << 3; place < end; place += 16) {
      const front = f64x2.add(
        f64x2.mul(factor0, v128.load(place + column0)),
        f64x2.mul(factor1, v128.load(place + column1)),
      );
      const back = f64x2.add(
        f64x2.mul(factor2, v128.load(place + column2)),
        f64x2.mul(factor3, v128.load(place + column3)),
      );
      v128.store(place, f64x2.add(v128.load(place), f64x2.add(front, back)));
    }
  }
  for (let index = whole; index < count; index++)
    axpy(load<f64>((factors + index) << 3), listed(list, index), vector, length);
}

/** x = L⁻¹x, for a lower triangle whose columns lie `stride` apart. */
export function solveLower(lower: usize, stride: usize, size: usize, x: usize): void {
  for (let j: usize = 0; j < size; j++) {
    const diagonal = lower + j * stride + j;
    const value = load<f64>((x + j) << 3) / load<f64>(diagonal << 3);
    store<f64>((x + j) << 3, value);
    axpy(-value, diagonal + 1, x + j + 1, size - j - 1);
  }
}

/** x = L⁻ᵀx */
export function solveLowerTransposed(lower: usize, stride: usize, size: usize, x: usize): void {
  for (let j = size; j-- > 0; ) {
    const diagonal = lower + j * stride + j;
    const remainder = load<f64>((x + j) << 3) - dot(diagonal + 1, x + j + 1, size - j - 1);
    store<f64>((x + j) << 3, remainder / load<f64>(diagonal << 3));
  }
}

/** Four doubles times `factor`, rounded. Adding 1.5 × 2⁵² leaves the nearest integer in a double's low bits. */
function roundFour(place: usize, factor: v128): v128 {
  const magic = f64x2.splat(6755399441055744);
  const front = f64x2.add(f64x2.mul(v128.load(place), factor), magic);
  const back = f64x2.add(f64x2.mul(v128.load(place, 16), factor), magic);
  return v128.shuffle<i32>(front, back, 0, 2, 4, 6);
}

/** Writes x·factor as 16-bit integers, which take `length / 4` positions. */
export function round(x: usize, factor: f64, length: usize, out: usize): void {
  const factors = f64x2.splat(factor);
  for (let from = x << 3, to = out << 3, end = (x + length) << 3; from < end; from += 64, to += 16) {
    v128.store(to, i16x8.narrow_i32x4_s(roundFour(from, factors), roundFour(from + 32, factors)));
  }
}

/** The sums of neighbouring lanes: two from `first`, then two from `second`. */
function addNeighbours(first: v128, second: v128): v128 {
  return i32x4.add(v128.shuffle<i32>(first, second, 0, 2, 4, 6), v128.shuffle<i32>(first, second, 1, 3, 5, 7));
}

/**
 * The dot products of a rounded vector with `count` adjacent rounded columns, reading up to three past them. For each
 * that is at least `least` in size, `out` gets two integers: the column and the product. Returns how many there are.
 */
export function dotRounded(columns: usize, count: usize, vector: usize, length: usize, least: i32, out: usize): usize {
  const step = length << 1;
  let found: usize = 0;
  for (let index: usize = 0; index < count; index += 4) {
    let sum0 = i32x4.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    let column = (columns << 3) + index * step;
    for (let place = vector << 3, end = place + step; place < end; place += 16, column += 16) {
      const eight = v128.load(place);
      sum0 = i32x4.add(sum0, i32x4.dot_i16x8_s(eight, v128.load(column)));
      sum1 = i32x4.add(sum1, i32x4.dot_i16x8_s(eight, v128.load(column + step)));
      sum2 = i32x4.add(sum2, i32x4.dot_i16x8_s(eight, v128.load(column + 2 * step)));
      sum3 = i32x4.add(sum3, i32x4.dot_i16x8_s(eight, v128.load(column + 3 * step)));
    }
    const products = addNeighbours(addNeighbours(sum0, sum1), addNeighbours(sum2, sum3));
    const spare = (out + count) << 3;
    v128.store(spare, products);
    for (let hits = i32x4.bitmask(i32x4.ge_s(i32x4.abs(products), i32x4.splat(least))); hits !== 0; hits &= hits - 1) {
      const lane: usize = ctz(hits);
      if (index + lane >= count) break;
      store<i32>((out + found) << 3, index + lane);
      store<i32>((out + found++) << 3, load<i32>(spare + (lane << 2)), 4);
    }
  }
  return found;
}
