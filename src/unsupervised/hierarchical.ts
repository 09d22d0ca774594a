import {
  alignColumns,
  checkOptions,
  counted,
  FoldwiseError,
  formatCount,
  formatNumber,
  numberIn,
  oneOf,
  printable,
  wholeNumber,
  withNotes,
} from "../common/index.ts";
import { learnScaling } from "../steps/index.ts";
import type { TableLike } from "../table/index.ts";
import { type Linkage, neighbourChain } from "./chain.ts";
import { clustersAfter, type Dendrogram, dendrogramOf, type Merge, mergesOf } from "./dendrogram.ts";
import { byTableRow, measurementsOf, startAnalysis, type UnsupervisedOptions } from "./measurements.ts";
import { pointsOf } from "./points.ts";
import { type Silhouette, type SilhouetteOptions, silhouetteOf } from "./silhouette.ts";
import { spanningTree } from "./spanning-tree.ts";

export interface HierarchicalOptions extends UnsupervisedOptions {
  /** The distance between two clusters. Default "complete". "ward" is R's "ward.D2". */
  readonly linkage?: Linkage;
}

/** Where to cut a tree: into `k` clusters, or at a height, below and at which rows stay together. */
export type Cut =
  { readonly k: number; readonly height?: undefined } | { readonly height: number; readonly k?: undefined };

/** What R's `hclust` gives. `String(result)` is its summary. */
export interface Hierarchy {
  readonly kind: "hierarchy";
  readonly columns: readonly string[];
  readonly linkage: Linkage;
  /** The table's row of each leaf. Incomplete rows have none. */
  readonly rows: readonly number[];
  /** From the lowest up. */
  readonly merges: readonly Merge[];
  readonly notes: readonly string[];
  /** Each row's cluster, numbered from 0 by first appearance. `null` for an incomplete row. */
  cut(where: Cut): (number | null)[];
  /** How well each row sits in its cluster at this cut. */
  silhouette(where: Cut, options?: SilhouetteOptions): Silhouette;
  /** The merges, laid out for drawing. */
  dendrogram(): Dendrogram;
}

/** Their distances usually take about 1 GB. */
const MOST_ROWS = 20_000;
const MOST_ROWS_FOR_SINGLE = 200_000;
const MOST_PRINTED_MERGES = 8;

function print({ linkage, rows, merges, notes }: Hierarchy): string {
  const sizeOf = (node: number): string => formatCount(merges[node - rows.length]?.size ?? 1);
  const lines = merges
    .slice(-MOST_PRINTED_MERGES)
    .reverse()
    .map(({ left, right, height }, index) => [
      String(index + 2),
      formatNumber(height),
      `${sizeOf(left)} + ${sizeOf(right)}`,
    ]);
  const heading = `Hierarchical clustering of ${counted(rows.length, "row")} by ${linkage} linkage`;
  return withNotes([heading, alignColumns([["clusters", "below height", "split"], ...lines], "r")], notes);
}

function cutTree(merges: readonly Merge[], where: Cut): Int32Array {
  const schemas = { k: wholeNumber(1, merges.length + 1), height: numberIn(0) };
  const { k, height } = checkOptions<{ k?: number; height?: number }>("cut", schemas, where);
  if (k !== undefined && height === undefined) return clustersAfter(merges, merges.length + 1 - k);
  if (k !== undefined || height === undefined)
    throw new FoldwiseError("bad-option", 'cut needs either "k" or "height".');
  return clustersAfter(merges, merges.findLastIndex((merge) => merge.height <= height) + 1);
}

function checkSize(rowCount: number, linkage: Linkage): void {
  const limit = linkage === "single" ? MOST_ROWS_FOR_SINGLE : MOST_ROWS;
  if (rowCount <= limit) return;
  const cause = `hierarchical compares all pairs, so ${linkage} linkage is limited to ${formatCount(limit)} rows`;
  throw new FoldwiseError("limit-exceeded", `${cause}, not ${formatCount(rowCount)}. Take a sample, or use kMeans.`);
}

/** Joins the rows into one tree, nearest clusters first, by Euclidean distance and in quadratic time. */
export async function hierarchical(data: TableLike, given?: HierarchicalOptions): Promise<Hierarchy> {
  const { options, context } = startAnalysis(
    "hierarchical",
    { linkage: oneOf("single", "complete", "average", "ward") },
    given,
  );
  const { linkage = "complete" } = options;
  const { inputs, columns, rows, rowCount, notes } = measurementsOf("hierarchical", data, options.columns);
  checkSize(rows.length, linkage);
  const scaling = learnScaling(columns, rows, options.scale);
  // Centring would round the differences, and so part distances that are tied.
  const points = pointsOf(
    columns,
    rows,
    options.scale ? scaling : { ...scaling, centers: new Float64Array(columns.length) },
  );
  const merges = mergesOf(
    await (linkage === "single" ? spanningTree(points, context) : neighbourChain(points, linkage, context)),
  );
  const result: Hierarchy = {
    kind: "hierarchy",
    columns: inputs.map(({ name }) => name),
    linkage,
    rows: Array.from(rows),
    merges,
    notes,
    cut: (where) => byTableRow({ rows, rowCount }, cutTree(merges, where)),
    silhouette: (where, choice) =>
      silhouetteOf({ points, clusters: cutTree(merges, where), rows, rowCount, seed: context.seed }, choice),
    dendrogram: () => dendrogramOf(merges, result.rows),
  };
  return Object.freeze(printable(result, print));
}
