import { type Context, type Job, runTasks, throwIfCancelled } from "../../execution/index.ts";

export interface RowRange {
  readonly start: number;
  readonly end: number;
}

/** A job whose tasks each sum over a range of rows, at once. */
export interface RangeJob<Shared, Sums> extends Job<Shared, RowRange, Sums> {
  start(shared: Shared): (range: RowRange) => Sums;
}

interface Pass {
  readonly job: RangeJob<unknown, unknown>;
  readonly shared: unknown;
  readonly ranges: readonly RowRange[];
}

/** A calculation that yields its passes over the rows, so that one text serves a fit on threads and a question to a model. */
export type Passes<Result> = Generator<Pass, Result, unknown[]>;

const RANGE_UNIT = 4096;
const MOST_RANGES = 64;

/** The sums of each range, in order. The ranges depend on the size alone, so threads never change a result. */
export function* overRows<Shared, Sums>(
  job: RangeJob<Shared, Sums>,
  shared: Shared,
  rowCount: number,
  leastRows: number,
): Passes<Sums[]> {
  const size = RANGE_UNIT * Math.ceil(Math.max(leastRows, rowCount / MOST_RANGES, 1) / RANGE_UNIT);
  const ranges: RowRange[] = [];
  for (let start = 0; start < rowCount; start += size) ranges.push({ start, end: Math.min(rowCount, start + size) });
  return (yield { job, shared, ranges }) as Sums[];
}

function runHere({ job, shared, ranges }: Pass): unknown[] {
  return ranges.map(job.start(shared));
}

export function runPassesNow<Result>(passes: Passes<Result>): Result {
  let step = passes.next();
  while (!step.done) step = passes.next(runHere(step.value));
  return step.value;
}

export async function runPasses<Result>(passes: Passes<Result>, context: Context): Promise<Result> {
  let step = passes.next();
  while (!step.done) {
    const { job, shared, ranges } = step.value;
    step = passes.next(ranges.length > 1 ? await runTasks(job, shared, ranges, context) : runHere(step.value));
    if (context.due()) await context.pause();
  }
  throwIfCancelled(context.signal);
  return step.value;
}
