// A panel holds eight points axis by axis, so that each lane sums its own point's axes in order.
import { addSquare } from "./rows";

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
