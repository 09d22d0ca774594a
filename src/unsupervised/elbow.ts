import { alignColumns, formatNumber, printable, wholeNumber, withNotes } from "../common/index.ts";
import { learnScaling } from "../steps/index.ts";
import type { TableLike } from "../table/index.ts";
import { MOST_CLUSTERS, searchOptions } from "./k-means.ts";
import { measurementsOf, startAnalysis, type UnsupervisedOptions } from "./measurements.ts";
import { countDistinct, pointsOf } from "./points.ts";
import { bestPartition, type SearchOptions, sumOf } from "./restarts.ts";
import { type SilhouetteOptions, silhouetteOf } from "./silhouette.ts";

export interface ElbowOptions extends UnsupervisedOptions, SearchOptions, SilhouetteOptions {
  /** Tries k from 1 to this, or to the number of distinct rows. Default 10. */
  readonly maxK?: number;
}

/** How k-means does for each k. `String(result)` is its table. */
export interface Elbow {
  readonly kind: "elbow";
  /** `within` is the sum of squares inside the clusters. One cluster has no silhouette. */
  readonly candidates: readonly { readonly k: number; readonly within: number; readonly silhouette: number | null }[];
  /** The k whose sum of squares lies farthest below the line from the first to the last. */
  readonly elbow: number;
  /** The k with the highest mean silhouette. */
  readonly bestSilhouette: number;
  readonly notes: readonly string[];
}

function print({ candidates, elbow, bestSilhouette, notes }: Elbow): string {
  const lines = candidates.map(({ k, within, silhouette }) => [
    String(k),
    formatNumber(within),
    silhouette?.toFixed(3) ?? "",
  ]);
  const verdict = `The elbow is at k = ${elbow}, and the best silhouette at k = ${bestSilhouette}.`;
  return withNotes([alignColumns([["k", "within", "silhouette"], ...lines], "r"), verdict], notes);
}

/** The k, counted from 1, of the first highest score. */
function highest(scores: readonly number[]): number {
  return scores.indexOf(Math.max(...scores)) + 1;
}

/** Runs k-means for each k, to help choose the number of clusters. */
export async function elbow(data: TableLike, given?: ElbowOptions): Promise<Elbow> {
  const own = { maxK: wholeNumber(2, MOST_CLUSTERS), sampleSize: wholeNumber(2), ...searchOptions() };
  const { options, context } = startAnalysis("elbow", own, given);
  const { columns, rows, rowCount, notes } = measurementsOf("elbow", data, options.columns);
  const points = pointsOf(columns, rows, learnScaling(columns, rows, options.scale));
  const maxK = countDistinct(points, options.maxK ?? 10);
  const candidates: Elbow["candidates"][number][] = [];
  for (let k = 1; k <= maxK; k++) {
    const { clusters, withinSquares } = await bestPartition(points, k, options, { ...context, onProgress: undefined });
    const clustered = { points, clusters, rows, rowCount, seed: context.seed };
    const silhouette = k > 1 ? silhouetteOf(clustered, { sampleSize: options.sampleSize }).mean : null;
    candidates.push({ k, within: sumOf(withinSquares), silhouette });
    context.onProgress?.({ stage: "elbow", done: k, total: maxK });
  }
  const slope = (candidates[maxK - 1].within - candidates[0].within) / Math.max(1, maxK - 1);
  const result: Elbow = {
    kind: "elbow",
    candidates,
    elbow: highest(candidates.map(({ k, within }) => slope * (k - 1) - within)),
    bestSilhouette: highest(candidates.map(({ silhouette }) => silhouette ?? -Infinity)),
    notes,
  };
  return Object.freeze(printable(result, print));
}
