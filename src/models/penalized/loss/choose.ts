import { allRows } from "../../../common/index.ts";
import { type Context, type Job, runTasks } from "../../../execution/index.ts";
import type { Training } from "../../../learner/index.ts";
import type { Loss } from "./loss.ts";
import { MomentLoss } from "./moment-loss.ts";
import { type Moments, mergeMoments, momentsOf } from "./moments.ts";
import { RowLoss } from "./row-loss.ts";
import { type Sample, takeSample } from "./sample.ts";

const MOST_MOMENT_COLUMNS = 2000;
/** Rows × columns² in one task: a few milliseconds. */
const TASK_WORK = 6e7;
const MOST_TASKS = 8;

/** The tuner asks for a grid and then for a fit on the same rows, and the model later for its path. */
const knownMoments = new WeakMap<Training, Moments>();

/** The moments of the given entries of a sample. */
export const momentsJob: Job<Sample, Int32Array, Moments> = {
  name: "penalized.moments",
  start: (sample) => (entries) => momentsOf(takeSample(sample, entries)),
};

export function suitsMoments({ family, width, rows }: Sample): boolean {
  return family === "gaussian" && width < Math.min(rows.length, MOST_MOMENT_COLUMNS);
}

/** The stretches of rows depend on the sample alone, so the sums do not depend on the threads. */
async function momentsOnThreads(sample: Sample, context: Context): Promise<Moments> {
  const { length } = sample.rows;
  const count = Math.floor(
    Math.min(MOST_TASKS, (length * (sample.width + 8) ** 2) / TASK_WORK, length / sample.width / 4),
  );
  if (count < 2) return momentsOf(sample);
  const entries = allRows(length);
  const start = (task: number): number => Math.floor((task * length) / count);
  const stretches = Array.from({ length: count }, (_stretch, task) => entries.subarray(start(task), start(task + 1)));
  return mergeMoments(await runTasks(momentsJob, sample, stretches, context));
}

/** The quickest form of the loss of `sample`, which was made from `training`. */
export function lossNow(training: Training, sample: Sample): Loss {
  if (!suitsMoments(sample)) return new RowLoss(sample);
  return new MomentLoss(knownMoments.get(training) ?? momentsOf(sample), sample.intercept);
}

/** `lossNow`, with the pass over the rows spread over the threads. */
export async function lossOf(training: Training, sample: Sample, context: Context): Promise<Loss> {
  if (suitsMoments(sample) && !knownMoments.has(training))
    knownMoments.set(training, await momentsOnThreads(sample, context));
  return lossNow(training, sample);
}
