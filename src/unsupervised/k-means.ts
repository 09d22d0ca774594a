import * as v from "valibot";
import {
  alignColumns,
  allRows,
  counted,
  FoldwiseError,
  formatCount,
  formatNumber,
  numberIn,
  type OptionSchemas,
  printable,
  wholeNumber,
  withNotes,
} from "../common/index.ts";
import type { Context } from "../execution/index.ts";
import { rowsWithValues } from "../formula/index.ts";
import type { Scaling } from "../steps/index.ts";
import type { ColumnSchema, TableLike } from "../table/index.ts";
import { partitionFrom } from "./given-start.ts";
import type { Partition } from "./lloyd.ts";
import {
  byTableRow,
  type Measurements,
  measureAgain,
  measurementsOf,
  startAnalysis,
  type UnsupervisedOptions,
} from "./measurements.ts";
import { scalingOnThreads } from "./passes.ts";
import { nearestCenter, needDistinct, type Points, pickPoints, pointAt, pointsOf, renumber } from "./points.ts";
import { bestPartition, DEFAULT_ITERATIONS, type SearchOptions, sumOf } from "./restarts.ts";
import { type Silhouette, type SilhouetteOptions, silhouetteOf } from "./silhouette.ts";

export interface KMeansOptions extends UnsupervisedOptions, SearchOptions {
  /** How many clusters. */
  readonly k?: number;
  /** Starts once from these, in the order and units of the columns, rather than at random. */
  readonly centers?: readonly (readonly number[])[];
}

/** Clusters are numbered from 0. `String(result)` is its summary. */
export interface KMeans {
  readonly kind: "kMeans";
  readonly columns: readonly string[];
  /** Each cluster's mean, in the order and units of `columns`. */
  readonly centers: readonly (readonly number[])[];
  /** For each row of the data. `null` for an incomplete one. */
  readonly clusters: readonly (number | null)[];
  readonly sizes: readonly number[];
  /** Of the distances that were clustered, so after any scaling. */
  readonly sumOfSquares: {
    readonly within: number;
    readonly between: number;
    readonly total: number;
    readonly byCluster: readonly number[];
  };
  readonly iterations: number;
  readonly converged: boolean;
  readonly notes: readonly string[];
  /** The nearest centre to each new row. */
  predict(rows: TableLike): (number | null)[];
  /** How well each row sits in its cluster. */
  silhouette(options?: SilhouetteOptions): Silhouette;
}

export const MOST_CLUSTERS = 10_000;
const MOST_PRINTED_COLUMNS = 8;

export function searchOptions(): OptionSchemas<SearchOptions> {
  return { restarts: wholeNumber(1, 10_000), maxIterations: wholeNumber(1) };
}

function print({ columns, centers, sizes, sumOfSquares, notes }: KMeans): string {
  const { byCluster, between, total } = sumOfSquares;
  const lines = centers.map((center, cluster) => [
    String(cluster),
    formatCount(sizes[cluster]),
    ...[byCluster[cluster], ...center.slice(0, MOST_PRINTED_COLUMNS)].map((value) => formatNumber(value)),
  ]);
  const share = `${formatNumber((100 * between) / (total || 1), 3)}% of the sum of squares lies between them`;
  const table = alignColumns([["cluster", "rows", "within", ...columns.slice(0, MOST_PRINTED_COLUMNS)], ...lines]);
  return withNotes([`k-means: ${counted(centers.length, "cluster")}; ${share}`, table], notes);
}

function givenCenters(given: readonly (readonly number[])[], { centers, scales }: Scaling): Points {
  const width = centers.length;
  if (given.some(({ length }) => length !== width)) {
    throw new FoldwiseError(
      "bad-option",
      `Each of the centers of kMeans needs ${counted(width, "number")}, one for each column.`,
    );
  }
  const values = Float64Array.from(
    given.flatMap((center) => center.map((value, axis) => (value - centers[axis]) / scales[axis])),
  );
  return { count: given.length, width, values };
}

async function findPartition(
  { columns, rows }: Measurements,
  scaling: Scaling,
  options: KMeansOptions,
  context: Context,
): Promise<Partition> {
  const { centers, k = centers?.length, maxIterations = DEFAULT_ITERATIONS } = options;
  if (k === undefined)
    throw new FoldwiseError("bad-option", 'kMeans needs the "k" option. elbow() helps to choose it.');
  if (centers && centers.length !== k) {
    throw new FoldwiseError("bad-option", `kMeans was given k = ${k}, but ${counted(centers.length, "center")}.`);
  }
  if (centers)
    return partitionFrom({ columns, rows, scaling, start: givenCenters(centers, scaling), maxIterations }, context);
  const points = pointsOf(columns, rows, scaling);
  needDistinct(points, k);
  const best = await bestPartition(points, k, options, context);
  const order = renumber(best.clusters);
  return {
    ...best,
    centers: pickPoints(best.centers, order),
    sizes: Int32Array.from(order, (old) => best.sizes[old]),
    withinSquares: Float64Array.from(order, (old) => best.withinSquares[old]),
  };
}

function assignRows(
  data: TableLike,
  inputs: readonly ColumnSchema[],
  scaling: Scaling,
  centers: Points,
): (number | null)[] {
  const columns = measureAgain(inputs, data);
  const rowCount = columns[0].length;
  const rows = rowsWithValues(columns, allRows(rowCount));
  const points = pointsOf(columns, rows, scaling);
  return byTableRow(
    { rows, rowCount },
    rows.map((_, point) => nearestCenter(points, point, centers)),
  );
}

/** Splits the rows into k clusters with the least sum of squared distances to their means. */
export async function kMeans(data: TableLike, given: KMeansOptions): Promise<KMeans> {
  const centerList = v.pipe(
    v.array(v.array(numberIn())),
    v.nonEmpty("a list of at least one center"),
    v.maxLength(MOST_CLUSTERS),
  );
  const own = { k: wholeNumber(1, MOST_CLUSTERS), centers: centerList, ...searchOptions() };
  const { options, context } = startAnalysis("kMeans", own, given);
  const measurements = measurementsOf("kMeans", data, options.columns);
  const { inputs, columns, rows, rowCount, notes } = measurements;
  const scaling = await scalingOnThreads(columns, rows, options.scale, context);
  const { clusters, centers, sizes, withinSquares, iterations, converged } = await findPartition(
    measurements,
    scaling,
    options,
    context,
  );
  if (!converged)
    notes.push(`Rows were still changing cluster after ${counted(iterations, "iteration")}. Raise maxIterations.`);
  const [within, total] = [sumOf(withinSquares), scaling.squares];
  const result: KMeans = {
    kind: "kMeans",
    columns: inputs.map(({ name }) => name),
    centers: Array.from(sizes, (_, cluster) =>
      Array.from(pointAt(centers, cluster), (value, axis) => value * scaling.scales[axis] + scaling.centers[axis]),
    ),
    clusters: byTableRow({ rows, rowCount }, clusters),
    sizes: Array.from(sizes),
    sumOfSquares: { within, between: Math.max(0, total - within), total, byCluster: Array.from(withinSquares) },
    iterations,
    converged,
    notes,
    predict: (newRows) => assignRows(newRows, inputs, scaling, centers),
    silhouette: (choice) =>
      silhouetteOf({ points: pointsOf(columns, rows, scaling), clusters, rows, rowCount, seed: context.seed }, choice),
  };
  return Object.freeze(printable(result, print));
}
