import { type Context, type Job, runTasks, type TaskOptions } from "../../execution/index.ts";
import type { LearnerSpec } from "../../learner/index.ts";
import { type HeldOutRows, heldOutRows, type Resamples, resampleCount } from "../../resampling/index.ts";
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

/** Refits every candidate on every resample, by its family's shortcuts where it has any. */
export async function predictHeldOut(
  contest: Contest,
  resamples: Resamples,
  context: Context,
): Promise<HeldOutPredictions> {
  const { specs, setting, stage, isOutOfBag = false } = contest;
  const heldOut = heldOutRows(resamples);
  const records = emptyRecords(specs.length, heldOut, setting.target);
  const settled: Uint8Array[] = [];
  if (resamples.kind === "partitions") {
    for (const members of groupPositions(specs, (spec, index) => (spec.tuning ? index : preparationKey(spec)))) {
      const squad = { specs: members.map((index) => specs[index]), records: members.map((index) => records[index]) };
      const isSettled = await crossFit(squad, setting, resamples, heldOut, context);
      for (const index of members) settled[index] = isSettled;
    }
  }
  const teams = isOutOfBag ? specs.map((_, index) => [index]) : teamsOf(specs);
  const tasks: FoldTask[] = [];
  for (let resample = 0; resample < resampleCount(resamples); resample++) {
    for (let team = 0; team < teams.length; team++)
      if (!settled[teams[team][0]]?.[resample]) tasks.push({ team, resample });
  }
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
