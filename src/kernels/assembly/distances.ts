// Euclidean distances on doubles, as plain sums of squared differences. Positions count doubles.
// A panel holds eight points axis by axis, so that each lane sums its own point's axes in order.

const PANEL: usize = 8;

/** Copies into panels the points whose numbers are the 32-bit integers at `list`. They are stored one after another. */
export function gatherPanels(points: usize, width: usize, list: usize, count: usize, panels: usize): void {
  const bytes = width << 3;
  for (let index: usize = 0; index < count; index += 2) {
    const first = (points << 3) + <usize>load<i32>((list << 3) + (index << 2)) * bytes;
    const second = (points << 3) + <usize>load<i32>((list << 3) + (min(index + 1, count - 1) << 2)) * bytes;
    let to = (panels + (index / PANEL) * PANEL * width + (index % PANEL)) << 3;
    for (let axis: usize = 0; axis < bytes; axis += 8, to += 64) {
      v128.store(to, v128.load64_lane(second + axis, v128.load64_zero(first + axis), 1));
    }
  }
}

function addSquare(sum: v128, first: v128, second: v128): v128 {
  const gap = f64x2.sub(first, second);
  return f64x2.add(sum, f64x2.mul(gap, gap));
}

/** The squared distances from the point at `origin` to the first `count` points of the panels, in whole panels. */
export function squaredDistances(origin: usize, panels: usize, width: usize, count: usize, out: usize): void {
  let from = panels << 3;
  for (let to = out << 3, end = (out + count) << 3; to < end; to += 64) {
    let sum0 = f64x2.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    for (let axis = origin << 3, last = (origin + width) << 3; axis < last; axis += 8, from += 64) {
      const coordinate = v128.load64_splat(axis);
      sum0 = addSquare(sum0, v128.load(from), coordinate);
      sum1 = addSquare(sum1, v128.load(from, 16), coordinate);
      sum2 = addSquare(sum2, v128.load(from, 32), coordinate);
      sum3 = addSquare(sum3, v128.load(from, 48), coordinate);
    }
    v128.store(to, sum0);
    v128.store(to, sum1, 16);
    v128.store(to, sum2, 32);
    v128.store(to, sum3, 48);
  }
}

/** Replaces values with their roots, in whole pairs. */
export function takeRoots(values: usize, count: usize): void {
  for (let at = values << 3, end = (values + count) << 3; at < end; at += 16) v128.store(at, f64x2.sqrt(v128.load(at)));
}

/** Lowers each value to its bound, in whole pairs, and returns their sum. */
export function lowerTo(values: usize, bounds: usize, count: usize): f64 {
  let sum = f64x2.splat(0);
  for (let at = values << 3, bound = bounds << 3, end = (values + count) << 3; at < end; at += 16, bound += 16) {
    const lowered = f64x2.pmin(v128.load(at), v128.load(bound));
    v128.store(at, lowered);
    sum = f64x2.add(sum, lowered);
  }
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}

/**
 * From one row of squared distances for each centre, `stride` apart: each point's first nearest centre, and how much
 * farther the second nearest lies.
 */
export function nearestTwo(
  squares: usize,
  stride: usize,
  centers: usize,
  count: usize,
  nearest: usize,
  margins: usize,
): void {
  for (let point: usize = 0; point < count; point += 2) {
    let least = f64x2.splat(Infinity);
    let second = least;
    let best = f64x2.splat(0);
    let center = best;
    for (let at = (squares + point) << 3, end = at + ((centers * stride) << 3); at < end; at += stride << 3) {
      const square = v128.load(at);
      best = f64x2.pmax(best, v128.and(center, f64x2.lt(square, least)));
      second = f64x2.pmin(second, f64x2.pmax(square, least));
      least = f64x2.pmin(least, square);
      center = f64x2.add(center, f64x2.splat(1));
    }
    v128.store((nearest + point) << 3, best);
    v128.store((margins + point) << 3, f64x2.sub(f64x2.sqrt(second), f64x2.sqrt(least)));
  }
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
