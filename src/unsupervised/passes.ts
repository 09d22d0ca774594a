import { type AnyJob, type Context, type Job, runTasks } from "../execution/index.ts";
import { momentsOf } from "../formula/index.ts";
import type { Matrix } from "../math/index.ts";
import {
  emptyComponents,
  type LearnedScaling,
  type Moments,
  type Projection,
  projectRange,
  type Scaling,
  scaledProduct,
  scalingFrom,
} from "../steps/index.ts";

type Columns = readonly Float64Array[];
type Range = readonly [start: number, end: number];

const LEAST_RANGE_CELLS = 2 ** 17;
/** Each range copies the loadings anew. */
const LEAST_SCORED_ROWS = 256;
const MOST_RANGES = 32;
/** Keeps the square matrices that the ranges return small beside the data. */
const LEAST_ROWS_PER_COLUMN = 8;

const momentsJob: Job<{ columns: Columns; rows: Int32Array }, Range, Moments[]> = {
  name: "columnMoments",
  local: true,
  start:
    ({ columns, rows }) =>
    (range) =>
      columns.slice(...range).map((values) => momentsOf(values, rows)),
};

const productJob: Job<{ columns: Columns; rows: Int32Array; scaling: Scaling }, Range, Matrix> = {
  name: "scaledProduct",
  local: true,
  start:
    ({ columns, rows, scaling }) =>
    (range) =>
      scaledProduct(columns, rows.subarray(...range), scaling),
};

const scoresJob: Job<{ projection: Projection; columns: Columns; scores: Columns }, Range, void> = {
  name: "componentScores",
  local: true,
  start:
    ({ projection, columns, scores }) =>
    (range) =>
      projectRange(projection, columns, scores, ...range),
};

export const passJobs: readonly AnyJob[] = [momentsJob, productJob, scoresJob];

/** Even ranges of at least `least`. They depend on the sizes alone, so threads never change a result. */
function rangesOf(length: number, least: number): Range[] {
  const count = Math.max(1, Math.min(MOST_RANGES, length, Math.floor(length / least)));
  const edge = (index: number): number => Math.floor((index * length) / count);
  return Array.from({ length: count }, (_, index) => [edge(index), edge(index + 1)]);
}

/** Threads get a copy of an array that is not shared, which costs as much as a pass and hides what they write. */
function whereShared(columns: Columns, context: Context): Context {
  return columns.some(({ buffer }) => buffer instanceof ArrayBuffer) ? { ...context, threads: 1 } : context;
}

export async function scalingOnThreads(
  columns: Columns,
  rows: Int32Array,
  isScaled: boolean | undefined,
  context: Context,
): Promise<LearnedScaling> {
  const ranges = rangesOf(columns.length, LEAST_RANGE_CELLS / rows.length);
  const moments = await runTasks(momentsJob, { columns, rows }, ranges, whereShared(columns, context));
  return scalingFrom(moments.flat(), isScaled);
}

export async function productOnThreads(
  columns: Columns,
  rows: Int32Array,
  scaling: Scaling,
  context: Context,
): Promise<Matrix> {
  const width = columns.length;
  const ranges = rangesOf(rows.length, Math.max(LEAST_RANGE_CELLS / width, LEAST_ROWS_PER_COLUMN * width));
  const [total, ...others] = await runTasks(productJob, { columns, rows, scaling }, ranges, context);
  for (const { values } of others) for (let at = 0; at < values.length; at++) total.values[at] += values[at];
  return total;
}

export async function scoresOnThreads(
  projection: Projection,
  columns: Columns,
  context: Context,
): Promise<Float64Array[]> {
  const rowCount = columns[0].length;
  const scores = emptyComponents(projection, rowCount);
  const ranges = rangesOf(rowCount, Math.max(LEAST_RANGE_CELLS / columns.length, LEAST_SCORED_ROWS));
  await runTasks(scoresJob, { projection, columns, scores }, ranges, whereShared(scores, context));
  return scores;
}
