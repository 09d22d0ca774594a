import { allRows } from "../../../common/index.ts";
import { type Context, runTasks } from "../../../execution/index.ts";
import type { FitContext, Training } from "../../../learner/index.ts";
import { entriesByFold, type MomentTree, momentsJob, momentsOfAll, momentTree } from "./fold-moments.ts";
import type { Loss } from "./loss.ts";
import { MomentLoss } from "./moment-loss.ts";
import { type Moments, mergeMoments, momentsOf } from "./moments.ts";
import { RowLoss } from "./row-loss.ts";
import type { Sample } from "./sample.ts";

type PlanningContext = Context & Pick<FitContext, "plannedFolds">;

const MOST_MOMENT_COLUMNS = 2000;
/** Rows × columns² in one task: a few milliseconds. */
const TASK_WORK = 6e7;
const MOST_TASKS = 8;

/** The tuner asks for a grid and then for a fit on the same rows, and the model later for its path. */
const knownMoments = new WeakMap<Training, Moments>();
/** The folds' moments that a grid worked out, until the folds come for them. */
const plannedTrees = new WeakMap<Training, { readonly foldOfRow: Int32Array; readonly tree: MomentTree }>();

export function suitsMoments({ family, width, rows }: Sample): boolean {
  return family === "gaussian" && width < Math.min(rows.length, MOST_MOMENT_COLUMNS);
}

/**
 * A large pass is cut into the folds to come, which then need none of their own, or else into stretches of rows.
 * Neither depends on the threads, and so the sums do not.
 */
async function momentsOnThreads(training: Training, sample: Sample, context: PlanningContext): Promise<Moments> {
  const { length } = sample.rows;
  const count = Math.floor(
    Math.min(MOST_TASKS, (length * (sample.width + 8) ** 2) / TASK_WORK, length / sample.width / 4),
  );
  if (count < 2) return momentsOf(sample);
  const foldOfRow = context.plannedFolds?.();
  const tree = foldOfRow && (await momentTree(sample, entriesByFold(foldOfRow), context));
  if (tree) {
    plannedTrees.set(training, { foldOfRow, tree });
    return momentsOfAll(tree);
  }
  const entries = allRows(length);
  const start = (task: number): number => Math.floor((task * length) / count);
  const stretches = Array.from({ length: count }, (_stretch, task) => entries.subarray(start(task), start(task + 1)));
  return mergeMoments(await runTasks(momentsJob, sample, stretches, context));
}

/** The moments of these folds, if the grid has worked them out. */
export function takePlannedTree(training: Training, foldOfRow: Int32Array): MomentTree | undefined {
  const planned = plannedTrees.get(training);
  plannedTrees.delete(training);
  return planned?.foldOfRow.every((fold, entry) => fold === foldOfRow[entry]) ? planned.tree : undefined;
}

/** The quickest form of the loss of `sample`, which was made from `training`. */
export function lossNow(training: Training, sample: Sample): Loss {
  if (!suitsMoments(sample)) return new RowLoss(sample);
  return new MomentLoss(knownMoments.get(training) ?? momentsOf(sample), sample.intercept);
}

/** `lossNow`, with the pass over the rows spread over the threads. */
export async function lossOf(training: Training, sample: Sample, context: PlanningContext): Promise<Loss> {
  if (suitsMoments(sample) && !knownMoments.has(training))
    knownMoments.set(training, await momentsOnThreads(training, sample, context));
  return lossNow(training, sample);
}
