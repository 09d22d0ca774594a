import { allRows } from "../common/index.ts";
import { levelTotals } from "../formula/index.ts";
import type { CategoryColumn, Column } from "../table/index.ts";

/** Up to `points` values that the column has, in order. */
export function gridOf(column: Column, points: number): Column {
  if (column.type === "category") return { ...column, codes: commonestLevels(column, points) };
  return { ...column, values: spreadValues(column.values, points) };
}

function commonestLevels({ codes, levels }: CategoryColumn, points: number): Int32Array {
  const counts = levelTotals(codes, levels.length, allRows(codes.length));
  const present = allRows(levels.length).filter((code) => counts[code] > 0);
  return present
    .sort((first, second) => counts[second] - counts[first])
    .slice(0, points)
    .sort();
}

/** Numbers at evenly spaced ranks. Observed ones keep the grid valid where the model treats them as categories. */
function spreadValues(values: Float64Array, points: number): Float64Array {
  const sorted = values.filter(Number.isFinite).sort();
  const distinct = sorted.filter((value, rank) => value !== sorted[rank - 1]);
  if (distinct.length <= points) return distinct;
  const ranks = Array.from({ length: points }, (_, point) => Math.floor(((point + 0.5) * sorted.length) / points));
  return Float64Array.from(new Set(ranks.map((rank) => sorted[rank])));
}
