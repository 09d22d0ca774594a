// Dense linear algebra on doubles. Positions and strides count doubles, and matrices are stored column by column.

function at(position: usize): f64 {
  return load<f64>(position << 3);
}

function addAt(position: usize, value: f64): void {
  store<f64>(position << 3, at(position) + value);
}

function addPairAt(position: usize, pair: v128): void {
  v128.store(position << 3, f64x2.add(v128.load(position << 3), pair));
}

function total(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

/** Σ x·y */
export function dot(x: usize, y: usize, length: usize): f64 {
  let sum0 = f64x2.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  const whole = length & ~7;
  for (let left = x << 3, right = y << 3, end = (x + whole) << 3; left < end; left += 64, right += 64) {
    sum0 = f64x2.add(sum0, f64x2.mul(v128.load(left), v128.load(right)));
    sum1 = f64x2.add(sum1, f64x2.mul(v128.load(left, 16), v128.load(right, 16)));
    sum2 = f64x2.add(sum2, f64x2.mul(v128.load(left, 32), v128.load(right, 32)));
    sum3 = f64x2.add(sum3, f64x2.mul(v128.load(left, 48), v128.load(right, 48)));
  }
  let sum = total(f64x2.add(f64x2.add(sum0, sum1), f64x2.add(sum2, sum3)));
  for (let index = whole; index < length; index++) sum += at(x + index) * at(y + index);
  return sum;
}

/** y += factor·x */
export function axpy(factor: f64, x: usize, y: usize, length: usize): void {
  const factors = f64x2.splat(factor);
  const whole = length & ~7;
  for (let from = x << 3, to = y << 3, end = (x + whole) << 3; from < end; from += 64, to += 64) {
    v128.store(to, f64x2.add(v128.load(to), f64x2.mul(factors, v128.load(from))));
    v128.store(to, f64x2.add(v128.load(to, 16), f64x2.mul(factors, v128.load(from, 16))), 16);
    v128.store(to, f64x2.add(v128.load(to, 32), f64x2.mul(factors, v128.load(from, 32))), 32);
    v128.store(to, f64x2.add(v128.load(to, 48), f64x2.mul(factors, v128.load(from, 48))), 48);
  }
  for (let index = whole; index < length; index++) addAt(y + index, factor * at(x + index));
}

/** x = (x − centre)·factor */
export function standardize(x: usize, centre: f64, factor: f64, length: usize): void {
  const centres = f64x2.splat(centre);
  const factors = f64x2.splat(factor);
  const whole = length & ~3;
  for (let place = x << 3, end = (x + whole) << 3; place < end; place += 32) {
    v128.store(place, f64x2.mul(f64x2.sub(v128.load(place), centres), factors));
    v128.store(place, f64x2.mul(f64x2.sub(v128.load(place, 16), centres), factors), 16);
  }
  for (let index = whole; index < length; index++) store<f64>((x + index) << 3, (at(x + index) - centre) * factor);
}

/** out = x·y, entry by entry. `out` may be `x`. */
export function multiplyEach(x: usize, y: usize, out: usize, length: usize): void {
  const whole = length & ~3;
  for (let left = x << 3, right = y << 3, to = out << 3, end = (x + whole) << 3; left < end; left += 32) {
    v128.store(to, f64x2.mul(v128.load(left), v128.load(right)));
    v128.store(to, f64x2.mul(v128.load(left, 16), v128.load(right, 16)), 16);
    right += 32;
    to += 32;
  }
  for (let index = whole; index < length; index++) store<f64>((out + index) << 3, at(x + index) * at(y + index));
}

/** (x, y) = (cosine·x − sine·y, sine·x + cosine·y) */
export function rotate(x: usize, y: usize, cosine: f64, sine: f64, length: usize): void {
  const cosines = f64x2.splat(cosine);
  const sines = f64x2.splat(sine);
  const whole = length & ~1;
  for (let left = x << 3, right = y << 3, end = (x + whole) << 3; left < end; left += 16, right += 16) {
    const first = v128.load(left);
    const second = v128.load(right);
    v128.store(left, f64x2.sub(f64x2.mul(cosines, first), f64x2.mul(sines, second)));
    v128.store(right, f64x2.add(f64x2.mul(sines, first), f64x2.mul(cosines, second)));
  }
  if (whole === length) return;
  const first = at(x + whole);
  const second = at(y + whole);
  store<f64>((x + whole) << 3, cosine * first - sine * second);
  store<f64>((y + whole) << 3, sine * first + cosine * second);
}

/** The dot products of four columns of `a` with two of `b`, whose eight sums stay in registers. `length` is even. */
function addDotsTile(a: usize, b: usize, stride: usize, length: usize, out: usize, outStride: usize): void {
  let sum00 = f64x2.splat(0);
  let sum10 = sum00;
  let sum20 = sum00;
  let sum30 = sum00;
  let sum01 = sum00;
  let sum11 = sum00;
  let sum21 = sum00;
  let sum31 = sum00;
  const step = stride << 3;
  for (let left = a << 3, right = b << 3, end = (a + length) << 3; left < end; left += 16, right += 16) {
    const b0 = v128.load(right);
    const b1 = v128.load(right + step);
    let pair = v128.load(left);
    sum00 = f64x2.add(sum00, f64x2.mul(pair, b0));
    sum01 = f64x2.add(sum01, f64x2.mul(pair, b1));
    pair = v128.load(left + step);
    sum10 = f64x2.add(sum10, f64x2.mul(pair, b0));
    sum11 = f64x2.add(sum11, f64x2.mul(pair, b1));
    pair = v128.load(left + 2 * step);
    sum20 = f64x2.add(sum20, f64x2.mul(pair, b0));
    sum21 = f64x2.add(sum21, f64x2.mul(pair, b1));
    pair = v128.load(left + 3 * step);
    sum30 = f64x2.add(sum30, f64x2.mul(pair, b0));
    sum31 = f64x2.add(sum31, f64x2.mul(pair, b1));
  }
  addPairAt(out, f64x2(total(sum00), total(sum10)));
  addPairAt(out + 2, f64x2(total(sum20), total(sum30)));
  addPairAt(out + outStride, f64x2(total(sum01), total(sum11)));
  addPairAt(out + outStride + 2, f64x2(total(sum21), total(sum31)));
}

/** The dot products of four columns of `a` with the one column `b`. `length` is even. */
function addDotsStrip(a: usize, b: usize, stride: usize, length: usize, out: usize): void {
  let sum0 = f64x2.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  const step = stride << 3;
  for (let left = a << 3, right = b << 3, end = (a + length) << 3; left < end; left += 16, right += 16) {
    const pair = v128.load(right);
    sum0 = f64x2.add(sum0, f64x2.mul(v128.load(left), pair));
    sum1 = f64x2.add(sum1, f64x2.mul(v128.load(left + step), pair));
    sum2 = f64x2.add(sum2, f64x2.mul(v128.load(left + 2 * step), pair));
    sum3 = f64x2.add(sum3, f64x2.mul(v128.load(left + 3 * step), pair));
  }
  addPairAt(out, f64x2(total(sum0), total(sum1)));
  addPairAt(out + 2, f64x2(total(sum2), total(sum3)));
}

/** out += AᵀB, for columns of `length` entries that lie `stride` apart. `upper` may skip entries below the diagonal. */
export function addDots(
  a: usize,
  aColumns: usize,
  b: usize,
  bColumns: usize,
  length: usize,
  stride: usize,
  out: usize,
  outStride: usize,
  upper: bool,
): void {
  const even = length & ~1;
  for (let j: usize = 0; j < bColumns; j += 2) {
    const pairEnd = min(j + 2, bColumns);
    const needed = upper ? min(pairEnd, aColumns) : aColumns;
    const tiled = min((needed + 3) & ~3, aColumns & ~3);
    for (let i: usize = 0; i < tiled; i += 4) {
      const sums = out + j * outStride + i;
      if (pairEnd - j === 2) addDotsTile(a + i * stride, b + j * stride, stride, even, sums, outStride);
      else addDotsStrip(a + i * stride, b + j * stride, stride, even, sums);
    }
    for (let column = j; column < pairEnd; column++) {
      const right = b + column * stride;
      const sums = out + column * outStride;
      for (let i = tiled; i < needed; i++) addAt(sums + i, dot(a + i * stride, right, length));
      if (even === length) continue;
      for (let i: usize = 0; i < tiled; i++) addAt(sums + i, at(a + i * stride + even) * at(right + even));
    }
  }
}

/** Four rows by four columns of a product, whose sixteen sums stay in registers. */
function addProductTile(
  a: usize,
  aStride: usize,
  b: usize,
  bRowStep: usize,
  bColumnStep: usize,
  inner: usize,
  out: usize,
  outStride: usize,
): void {
  let top0 = f64x2.splat(0);
  let top1 = top0;
  let top2 = top0;
  let top3 = top0;
  let bottom0 = top0;
  let bottom1 = top0;
  let bottom2 = top0;
  let bottom3 = top0;
  const step = bColumnStep << 3;
  for (let left = a << 3, right = b << 3; inner > 0; inner--, left += aStride << 3, right += bRowStep << 3) {
    const top = v128.load(left);
    const bottom = v128.load(left, 16);
    let factor = v128.load64_splat(right);
    top0 = f64x2.add(top0, f64x2.mul(top, factor));
    bottom0 = f64x2.add(bottom0, f64x2.mul(bottom, factor));
    factor = v128.load64_splat(right + step);
    top1 = f64x2.add(top1, f64x2.mul(top, factor));
    bottom1 = f64x2.add(bottom1, f64x2.mul(bottom, factor));
    factor = v128.load64_splat(right + 2 * step);
    top2 = f64x2.add(top2, f64x2.mul(top, factor));
    bottom2 = f64x2.add(bottom2, f64x2.mul(bottom, factor));
    factor = v128.load64_splat(right + 3 * step);
    top3 = f64x2.add(top3, f64x2.mul(top, factor));
    bottom3 = f64x2.add(bottom3, f64x2.mul(bottom, factor));
  }
  addPairAt(out, top0);
  addPairAt(out + 2, bottom0);
  addPairAt(out + outStride, top1);
  addPairAt(out + outStride + 2, bottom1);
  addPairAt(out + 2 * outStride, top2);
  addPairAt(out + 2 * outStride + 2, bottom2);
  addPairAt(out + 3 * outStride, top3);
  addPairAt(out + 3 * outStride + 2, bottom3);
}

/** out += AB, where B's entry (k, j) is at `b + k·bRowStep + j·bColumnStep`, so that it may be a transpose. */
export function addProduct(
  a: usize,
  aStride: usize,
  b: usize,
  bRowStep: usize,
  bColumnStep: usize,
  out: usize,
  outStride: usize,
  rows: usize,
  inner: usize,
  columns: usize,
): void {
  const tiledRows = rows & ~3;
  const tiledColumns = columns & ~3;
  for (let j: usize = 0; j < tiledColumns; j += 4) {
    const right = b + j * bColumnStep;
    for (let i: usize = 0; i < tiledRows; i += 4) {
      addProductTile(a + i, aStride, right, bRowStep, bColumnStep, inner, out + j * outStride + i, outStride);
    }
    // The last rows sum in the same order as the tiles, so a row's result does not depend on its place.
    for (let column = j; column < j + 4; column++) {
      for (let i = tiledRows; i < rows; i++) {
        let sum: f64 = 0;
        for (let k: usize = 0; k < inner; k++)
          sum += at(a + k * aStride + i) * at(b + k * bRowStep + column * bColumnStep);
        addAt(out + column * outStride + i, sum);
      }
    }
  }
  for (let j = tiledColumns; j < columns; j++) {
    for (let k: usize = 0; k < inner; k++) {
      axpy(at(b + k * bRowStep + j * bColumnStep), a + k * aStride, out + j * outStride, rows);
    }
  }
}

/** Householder reflections that merge a block of rows into the upper triangle R, keeping RᵀR + BᵀB. Spoils the block. */
export function absorbRows(triangle: usize, width: usize, block: usize, stride: usize, count: usize): void {
  for (let j: usize = 0; j < width; j++) {
    const column = block + j * stride;
    const below = dot(column, column, count);
    if (below === 0) continue;
    const diagonal = at(triangle + j * width + j);
    const reflected = -copysign(sqrt(diagonal * diagonal + below), diagonal);
    const head = diagonal - reflected;
    store<f64>((triangle + j * width + j) << 3, reflected);
    for (let k = j + 1; k < width; k++) {
      const entry = triangle + k * width + j;
      const factor = (head * at(entry) + dot(column, block + k * stride, count)) / reflected / head;
      addAt(entry, factor * head);
      axpy(factor, column, block + k * stride, count);
    }
  }
}
