import { gather } from "../../../common/index.ts";
import { type Context, type Job, runTasks } from "../../../execution/index.ts";
import type { Frame } from "../../../formula/index.ts";
import { drawDistinct, fastRandom } from "../../../math/index.ts";
import { thresholdBetween } from "../../tree/index.ts";

/** Quantiles come from at most this many rows, some 200 to a bin. */
const SAMPLE_ROWS = 50_000;
/** With fewer cells than this, a fit is over before a thread could join it. */
export const FEWEST_CELLS_FOR_THREADS = 100_000;

/** Distinct values in rising order, and how many rows have each. */
interface Tally {
  readonly values: number[];
  readonly counts: number[];
}

function tally(cells: Float64Array): Tally {
  const values: number[] = [];
  const counts: number[] = [];
  cells.sort();
  for (let start = 0, end = 1; start < cells.length && !Number.isNaN(cells[start]); start = end++) {
    while (end < cells.length && cells[end] === cells[start]) end++;
    values.push(cells[start]);
    counts.push(end - start);
  }
  return { values, counts };
}

/** Cuts into bins of about equal size. A value that fills a bin gets its own, and the others share the rest. */
function cutsOf({ values, counts }: Tally, bins: number): Float64Array {
  const fullBin = counts.reduce((sum, count) => sum + count, 0) / bins;
  const isHeavy = (index: number): boolean => values.length <= bins || counts[index] >= fullBin;
  let rowsLeft = 0;
  let binsLeft = bins;
  for (let index = 0; index < counts.length; index++) {
    if (isHeavy(index)) binsLeft--;
    else rowsLeft += counts[index];
  }
  const cuts: number[] = [];
  let held = 0;
  for (let index = 0; index + 1 < values.length && cuts.length + 1 < bins; index++) {
    if (!isHeavy(index)) {
      held += counts[index];
      const wanted = rowsLeft / Math.max(1, binsLeft);
      if (held < (isHeavy(index + 1) ? wanted / 2 : wanted - counts[index + 1] / 2)) continue;
      binsLeft--;
    }
    cuts.push(thresholdBetween(values[index], values[index + 1]));
    rowsLeft -= held;
    held = 0;
  }
  return Float64Array.from(cuts);
}

/** The cells of `rows` with a value that the sample lacks, up to as many as a sample has. */
function strayCells(cells: Float64Array, rows: Int32Array, known: readonly number[]): number[] {
  const sorted = new Float64Array(2 ** (32 - Math.clz32(known.length))).fill(NaN);
  sorted.set(known);
  const strays: number[] = [];
  for (let index = 0; index < rows.length && strays.length < SAMPLE_ROWS; index++) {
    const cell = cells[rows[index]];
    let at = 0;
    for (let step = sorted.length >> 1; step > 0; step >>= 1) at += step & -(sorted[at + step] <= cell);
    if (sorted[at] !== cell && !Number.isNaN(cell)) strays.push(cell);
  }
  return strays;
}

interface Source {
  readonly frame: Frame;
  readonly rows: Int32Array;
  readonly sample: Int32Array;
  readonly bins: number;
}

function learnColumn({ frame, rows, sample, bins }: Source, feature: number): Float64Array {
  const cells = frame.values[feature];
  if (cells instanceof Int32Array) return new Float64Array(0);
  const sampled = gather(cells, sample);
  const found = tally(sampled);
  if (sample.length === rows.length || found.values.length >= bins) return cutsOf(found, bins);
  // Bins are left over, so values too rare for the sample, as in a sparse column, can have some.
  const strays = strayCells(cells, rows, found.values);
  return cutsOf(strays.length === 0 ? found : tally(Float64Array.from([...sampled, ...strays])), bins);
}

export const cutsJob: Job<Source, number, Float64Array> = {
  name: "boost-cuts",
  local: true,
  start: (source: Source) => (feature: number) => learnColumn(source, feature),
};

/** For each numeric feature, the thresholds between its bins, learned from `rows` alone. */
export function learnCuts(frame: Frame, rows: Int32Array, bins: number, context: Context): Promise<Float64Array[]> {
  const sample =
    rows.length <= SAMPLE_ROWS ? rows : gather(rows, drawDistinct(fastRandom(0), rows.length, SAMPLE_ROWS).sort());
  const threads = rows.length * frame.values.length < FEWEST_CELLS_FOR_THREADS ? 1 : context.threads;
  return runTasks(cutsJob, { frame, rows, sample, bins }, [...frame.values.keys()], { ...context, threads });
}
