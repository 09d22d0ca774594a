import { FoldwiseError, formatCount } from "../../common/index.ts";
import { type Context, type Job, runTasks, type TaskOptions } from "../../execution/index.ts";
import type { LearnerSpec } from "../../learner/index.ts";
import {
  type HeldOutRows,
  heldOutRows,
  type Partitions,
  type Resamples,
  resampleCount,
} from "../../resampling/index.ts";
import { crossFit } from "./cross-fit.ts";
import type { FoldJob, FoldTask } from "./fold-job.ts";
import type { Attempt } from "./forecast.ts";
import { emptyRecords, enter, type HeldOutRecord } from "./record.ts";
import { preparationKey, type Setting } from "./setting.ts";
import { groupPositions, teamsOf } from "./teams.ts";

/** Candidates, and how to run them. */
export interface Contest {
  readonly specs: readonly LearnerSpec[];
  readonly setting: Setting;
  readonly job: FoldJob;
  /** The name under which progress is reported. */
  readonly stage?: string;
  readonly isOutOfBag?: boolean;
}

/** The held-out rows, and each candidate's predictions for them. */
export interface HeldOutPredictions {
  readonly heldOut: HeldOutRows;
  readonly records: readonly HeldOutRecord[];
}

const MOST_FITS = 1_000_000;

/** Refits every candidate on every resample, by its family's shortcuts where it has any. */
export async function predictHeldOut(
  contest: Contest,
  resamples: Resamples,
  context: Context,
): Promise<HeldOutPredictions> {
  const { specs, setting, stage, isOutOfBag = false } = contest;
  const heldOut = heldOutRows(resamples);
  const records = emptyRecords(specs.length, heldOut, setting.target);
  const settled =
    resamples.kind === "partitions" ? await takeShortcuts(contest, resamples, { heldOut, records }, context) : [];
  const teams = isOutOfBag ? specs.map((_, index) => [index]) : teamsOf(specs);
  const tasks = openTasks(
    teams.map(([first]) => settled[first]),
    resampleCount(resamples),
  );
  const { table, structure, target } = setting;
  const teamSpecs = teams.map((members) => members.map((index) => specs[index]));
  const work = {
    names: table.names,
    columns: table.columns,
    resamples,
    structure,
    target,
    classOfRow: target.task === "classification" ? setting.actual : undefined,
    isOutOfBag,
    teams: teamSpecs,
  };
  const onOutput = (attempts: Attempt[], task: number): void => {
    const { team, resample } = tasks[task];
    for (const [member, attempt] of attempts.entries()) enter(records[teams[team][member]], attempt, resample, heldOut);
  };
  await runWithSpecs(contest.job, work, tasks, specs, context, { stage, onOutput });
  return { heldOut, records };
}

/** For each candidate and resample, whether work shared between the folds has already made its predictions. */
async function takeShortcuts(
  { specs, setting }: Contest,
  partitions: Partitions,
  { heldOut, records }: HeldOutPredictions,
  context: Context,
): Promise<Uint8Array[]> {
  const settled: Uint8Array[] = [];
  for (const members of groupPositions(specs, (spec, index) => (spec.tuning ? index : preparationKey(spec)))) {
    const squad = { specs: members.map((index) => specs[index]), records: members.map((index) => records[index]) };
    const isSettled = await crossFit(squad, setting, partitions, heldOut, context);
    for (const index of members) settled[index] = isSettled;
    if (context.due()) await context.pause();
  }
  return settled;
}

/** Fold by fold, so that a thread can use one preparation for several teams. */
function openTasks(settledByTeam: readonly (Uint8Array | undefined)[], count: number): FoldTask[] {
  const tasks: FoldTask[] = [];
  for (let resample = 0; resample < count; resample++) {
    for (let team = 0; team < settledByTeam.length; team++)
      if (!settledByTeam[team]?.[resample]) tasks.push({ team, resample });
    if (tasks.length > MOST_FITS) {
      const problem = `This needs more than ${formatCount(MOST_FITS)} fits, which is the limit.`;
      throw new FoldwiseError("limit-exceeded", `${problem} Use fewer folds, repeats or candidates.`);
    }
  }
  return tasks;
}

function holdsFunction({ tuning }: LearnerSpec): boolean {
  const holds = (value: unknown): boolean =>
    typeof value === "function" || (typeof value === "object" && value !== null && Object.values(value).some(holds));
  return holds(tuning);
}

/** Runs tasks that fit `specs`. A learner tuned by the user's own metric stays on this thread, but not its inner folds. */
export function runWithSpecs<Shared, Input, Output>(
  job: Job<Shared, Input, Output>,
  shared: Shared,
  inputs: readonly Input[],
  specs: readonly LearnerSpec[],
  context: Context,
  options: TaskOptions<Output>,
): Promise<Output[]> {
  if (!specs.some(holdsFunction)) return runTasks(job, shared, inputs, context, options);
  const { threads, executor, ...rest } = context;
  const start: typeof job.start = (work) => {
    const run = job.start(work);
    return (input, inner) => run(input, { ...inner, threads, executor });
  };
  return runTasks({ ...job, start }, shared, inputs, { ...rest, threads: 1 }, options);
}
