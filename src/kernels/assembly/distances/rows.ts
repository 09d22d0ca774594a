// Points stored one after another. Positions count doubles.

export function addSquare(sum: v128, first: v128, second: v128): v128 {
  const gap = f64x2.sub(first, second);
  return f64x2.add(sum, f64x2.mul(gap, gap));
}

/** The squared distance between two points, in four running sums. `squaredDistance` adds in the same order. */
export function squaredGap(first: usize, second: usize, width: usize): f64 {
  let low = f64x2.splat(0);
  let high = low;
  let left = first << 3;
  let right = second << 3;
  for (const end = (first + (width & ~3)) << 3; left < end; left += 32, right += 32) {
    low = addSquare(low, v128.load(left), v128.load(right));
    high = addSquare(high, v128.load(left, 16), v128.load(right, 16));
  }
  const pair = f64x2.add(low, high);
  let sum = f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
  for (const end = (first + width) << 3; left < end; left += 8, right += 8) {
    const gap = load<f64>(left) - load<f64>(right);
    sum += gap * gap;
  }
  return sum;
}

/** Adds `sign` times the point at `point` to the sums at `sums`. */
export function addPoint(point: usize, width: usize, sign: f64, sums: usize): void {
  const signs = f64x2.splat(sign);
  let from = point << 3;
  let to = sums << 3;
  for (const end = (point + (width & ~1)) << 3; from < end; from += 16, to += 16) {
    v128.store(to, f64x2.add(v128.load(to), f64x2.mul(signs, v128.load(from))));
  }
  if (width & 1) store<f64>(to, load<f64>(to) + sign * load<f64>(from));
}
