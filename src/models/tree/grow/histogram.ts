import type { Items } from "./items.ts";

function addItems(items: Items, start: number, end: number, ranks: Int32Array, classCount: number, cells: Items): void {
  const { rows, counts, weights, values } = items;
  const { rows: cellRows, counts: cellCounts, weights: cellWeights, values: cellValues } = cells;
  for (let at = start; at < end; at++) {
    const row = rows[at];
    const cell = classCount === 0 ? ranks[row] : ranks[row] * classCount + (values[at] | 0);
    cellRows[cell] = row;
    cellCounts[cell] += counts[at];
    cellWeights[cell] += weights[at];
    cellValues[cell] = classCount === 0 ? cellValues[cell] + values[at] : values[at];
  }
}

/** Merges the items that share a rank, and a class if there are classes. Lists the cells in use, and counts them. */
export function mergeItems(
  items: Items,
  start: number,
  end: number,
  ranks: Int32Array,
  classCount: number,
  cells: Items,
  order: Int32Array,
  cellCount: number,
): number {
  const { rows, counts, weights, values } = cells;
  for (let cell = 0; cell < cellCount; cell++) {
    rows[cell] = -1;
    counts[cell] = 0;
    weights[cell] = 0;
    values[cell] = 0;
  }
  addItems(items, start, end, ranks, classCount, cells);
  let filled = 0;
  for (let cell = 0; cell < cellCount; cell++) {
    order[filled] = cell;
    filled += +(rows[cell] >= 0);
  }
  return filled;
}
