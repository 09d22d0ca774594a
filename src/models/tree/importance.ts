import { alignColumns, formatNumber, printable } from "../../common/index.ts";
import type { Layout } from "../../formula/index.ts";
import { FEATURE_SHIFT, LEAF } from "./flat/trees.ts";
import type { TreeState } from "./state.ts";

/** How much a tree or forest relies on one column of the table. */
export interface ColumnImportance {
  readonly column: string;
  readonly importance: number;
  /** For permutation importance: its standard error over the trees. */
  readonly se?: number;
}

/** The table's columns that the features are computed from. */
export function sourceColumns(layout: Layout): string[] {
  return [...new Set(layout.features.flatMap((feature) => feature.sources))];
}

/** The most important first, printing as a table. */
export function rankImportance(rows: readonly ColumnImportance[]): ColumnImportance[] {
  const print = (ranked: ColumnImportance[]): string => {
    const hasErrors = ranked.some((row) => row.se !== undefined);
    const cells = ranked.map((row) => [
      row.column,
      formatNumber(row.importance),
      hasErrors ? formatNumber(row.se) : "",
    ]);
    return alignColumns([["column", "importance", hasErrors ? "se" : ""], ...cells]);
  };
  return printable(
    rows.toSorted((first, second) => second.importance - first.importance),
    print,
  );
}

/** Credits each feature's gain to its columns in equal parts. */
export function impurityImportance(layout: Layout, gains: Float64Array): ColumnImportance[] {
  const totals = new Map(sourceColumns(layout).map((column) => [column, 0]));
  for (const [feature, { sources }] of layout.features.entries()) {
    for (const column of sources) totals.set(column, (totals.get(column) ?? 0) + gains[feature] / sources.length);
  }
  return rankImportance(Array.from(totals, ([column, importance]) => ({ column, importance })));
}

/** rpart's measure: the gains of a feature's splits, and of those that it stands in for, times its agreement. */
export function featureGains(
  { trees: { splits, surrogates }, gains, agreements }: TreeState,
  count: number,
): Float64Array {
  const totals = new Float64Array(count);
  for (let node = 0; node < splits.length; node++) {
    if (splits[node] === LEAF) continue;
    totals[splits[node] >> FEATURE_SHIFT] += gains[node];
    for (let index = surrogates?.starts[node] ?? 0; surrogates && index < surrogates.starts[node + 1]; index++) {
      totals[surrogates.splits[index] >> FEATURE_SHIFT] += gains[node] * agreements[index];
    }
  }
  return totals;
}
