import { gather } from "../../../common/index.ts";
import { type Context, type Job, runTasks } from "../../../execution/index.ts";
import type { Frame } from "../../../formula/index.ts";
import { drawDistinct, fastRandom } from "../../../math/index.ts";
import { rankColumns, thresholdBetween } from "../../tree/index.ts";

/** Quantiles come from at most this many rows, some 80 to a bin. */
const SAMPLE_ROWS = 20_000;
/** With fewer cells than this, a fit is over before a thread could join it. */
export const FEWEST_CELLS_FOR_THREADS = 100_000;

/** Distinct values in rising order, and how many rows have each. */
interface Tally {
  readonly values: Float64Array;
  readonly counts: Int32Array;
}

async function tally(frame: Frame, cells: Float64Array, context: Context): Promise<Tally> {
  const [{ ranks, rankCount }] = await rankColumns({ ...frame, rowCount: cells.length, values: [cells] }, context);
  return countRanks(cells, ranks, rankCount);
}

/** Rank 0 is that of missing values, which are left out. */
function countRanks(cells: Float64Array, ranks: Int32Array, rankCount: number): Tally {
  const values = new Float64Array(rankCount);
  const counts = new Int32Array(rankCount);
  for (let index = 0; index < cells.length; index++) {
    values[ranks[index]] = cells[index];
    counts[ranks[index]]++;
  }
  return { values: values.subarray(1), counts: counts.subarray(1) };
}

/** Cuts into bins of about equal size. A value that fills a bin gets its own, and the others share the rest. */
function cutsOf({ values, counts }: Tally, bins: number): Float64Array {
  let rowCount = 0;
  for (let index = 0; index < counts.length; index++) rowCount += counts[index];
  const fullBin = values.length <= bins ? 1 : Math.ceil(rowCount / bins);
  const isHeavy = (index: number): boolean => counts[index] >= fullBin;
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
function strayCells(cells: Float64Array, rows: Int32Array, known: Float64Array): number[] {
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

async function learnColumn(
  { frame, rows, sample, bins }: Source,
  feature: number,
  context: Context,
): Promise<Float64Array> {
  const cells = frame.values[feature];
  if (cells instanceof Int32Array) return new Float64Array(0);
  const sampled = gather(cells, sample);
  const found = await tally(frame, sampled, context);
  if (sample.length === rows.length || found.values.length >= bins) return cutsOf(found, bins);
  // Bins are left over, so values too rare for the sample, as in a sparse column, can have some.
  const strays = strayCells(cells, rows, found.values);
  return cutsOf(
    strays.length === 0 ? found : await tally(frame, Float64Array.from([...sampled, ...strays]), context),
    bins,
  );
}

export const cutsJob: Job<Source, number, Float64Array> = {
  name: "boost-cuts",
  local: true,
  start: (source: Source) => (feature: number, context: Context) => learnColumn(source, feature, context),
};

/** For each numeric feature, the thresholds between its bins, learned from `rows` alone. */
export function learnCuts(frame: Frame, rows: Int32Array, bins: number, context: Context): Promise<Float64Array[]> {
  const sample =
    rows.length <= SAMPLE_ROWS ? rows : gather(rows, drawDistinct(fastRandom(0), rows.length, SAMPLE_ROWS).sort());
  const threads = rows.length * frame.values.length < FEWEST_CELLS_FOR_THREADS ? 1 : context.threads;
  return runTasks(cutsJob, { frame, rows, sample, bins }, [...frame.values.keys()], { ...context, threads });
}
