import { quantile } from "./sample.ts";

/** Hoare's selection: afterwards nothing before `rank` is larger than the value there, and nothing after is smaller. */
export function selectRank(values: Float64Array, rank: number): void {
  let [low, high] = [0, values.length - 1];
  for (let roundsLeft = 64; low < high && roundsLeft > 0; roundsLeft--) {
    const pivot = values[rank];
    let [left, right] = [low, high];
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const moved = values[left];
      values[left++] = values[right];
      values[right--] = moved;
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
  // Only an order that defeats the pivots leaves anything to sort.
  if (low < high) values.subarray(low, high + 1).sort();
}

/** The p-quantile of values in any order, in linear time. Reorders the values. */
export function selectQuantile(values: Float64Array, p: number): number {
  const below = Math.floor((values.length - 1) * p);
  selectRank(values, below);
  selectRank(values.subarray(below + 1), 0);
  return quantile(values, p);
}
