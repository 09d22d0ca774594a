import { allRows } from "../common/index.ts";
import { distinctSets, membersOf, sortKeys } from "../resampling/index.ts";
import { type Column, cellAt, columnLength, takeColumn } from "../table/index.ts";

/**
 * Up to `points` values that the column has, in order: its commonest levels, or numbers at evenly spaced ranks.
 * Taking observed values keeps the grid valid for a number that the model treats as a category.
 */
export function gridOf(column: Column, points: number): Column {
  const sets = distinctSets(sortKeys(column, allRows(columnLength(column))));
  const { positions, starts } = membersOf(sets);
  const rowOf = (set: number): number => positions[starts[set]];
  const count = cellAt(column, rowOf(sets.count - 1)) === null ? sets.count - 1 : sets.count;
  let chosen = allRows(count);
  if (count > points && column.type === "category") {
    const size = (set: number): number => starts[set + 1] - starts[set];
    chosen = chosen
      .sort((first, second) => size(second) - size(first))
      .subarray(0, points)
      .sort();
  } else if (count > points) {
    const atRanks = allRows(points).map(
      (point) => sets.of[positions[Math.floor(((point + 0.5) * starts[count]) / points)]],
    );
    chosen = Int32Array.from(new Set(atRanks));
  }
  return takeColumn(column, chosen.map(rowOf));
}
