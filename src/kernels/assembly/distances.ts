// Euclidean distances on doubles, as plain sums of squared differences. Positions count doubles.
export * from "./distances/assign";
export {
  followChoices,
  movePoint,
  placeBounds,
  placeClusters,
  placeScratch,
  setShape,
  sumClusters,
  sumSquaresWithin,
} from "./distances/clusters";
export * from "./distances/panels";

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
