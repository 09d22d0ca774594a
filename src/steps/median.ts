/** Hoare's selection: afterwards nothing before `rank` is larger than the value there, and nothing after is smaller. */
function select(values: Float64Array, rank: number): void {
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

/** The median of at least one value, in linear time. Reorders the values. */
export function medianOf(values: Float64Array): number {
  const middle = values.length >> 1;
  select(values, middle);
  if (values.length % 2 === 1) return values[middle];
  let below = values[0];
  for (let index = 1; index < middle; index++) if (values[index] > below) below = values[index];
  return below / 2 + values[middle] / 2;
}
