import { canShareMemory } from "../../../common/index.ts";
import { type Context, type Job, runTasks } from "../../../execution/index.ts";
import { boostKernel, kernelMemory, releaseMemory } from "../../../kernels/index.ts";
import type { Training } from "../../../learner/index.ts";
import { weightedMean } from "../weighted.ts";
import { FEWEST_CELLS_FOR_THREADS } from "./cuts.ts";
import { type Plan, planMemory } from "./plan.ts";
import { type Boosted, leadRounds } from "./rounds.ts";
import { joinTeam } from "./team.ts";
import type { Site } from "./workspace.ts";

/** Beyond this, merging the threads' histograms costs more than the threads save. */
const MOST_THREADS = 16;
/** In single precision a smaller share of the mean weight could round to none. */
const LEAST_WEIGHT = 1e-30;

/** Task 0 leads the fit, and each other task is a thread that helps until it ends. */
export const roundsJob: Job<Site, number, Boosted | undefined> = {
  name: "boost-rounds",
  local: true,
  start: (site: Site) => async (member: number, context: Context) => {
    const team = joinTeam(site, member);
    if (member > 0) return void team.crew.help();
    try {
      return await leadRounds(team, context);
    } finally {
      team.crew.dismiss();
    }
  },
};

export type Rows = Pick<Training, "rows" | "response" | "weights">;
export type Course = Omit<Site, "plan" | "memory" | "seed">;

const NO_ROWS: Rows = { rows: new Int32Array(0), response: new Float64Array(0) };

function fillMemory(buffer: ArrayBufferLike, plan: Plan, training: Rows, heldOut: Rows): void {
  const { at, stride } = plan;
  const response = new Float64Array(buffer, at.response, stride);
  const weights = new Float32Array(buffer, at.weights, stride);
  const meanWeight = training.weights === undefined ? 1 : weightedMean(training.weights, undefined);
  for (const { start, first, rows, isHeldOut } of plan.shards) {
    const source = isHeldOut ? heldOut : training;
    response.set(source.response.subarray(first, first + rows.length), start);
    const given = source.weights
      ?.subarray(first, first + rows.length)
      .map((weight) => Math.max(LEAST_WEIGHT, weight / meanWeight));
    if (given === undefined) weights.fill(1, start, start + rows.length);
    else weights.set(given, start);
  }
}

/** Grows trees on `training`, and follows the loss on `heldOut`. */
export async function runRounds(course: Course, training: Rows, context: Context, heldOut = NO_ROWS): Promise<Boosted> {
  const { frame, cuts, settings, objective } = course;
  const worthwhile = Math.ceil((training.rows.length * cuts.length) / FEWEST_CELLS_FOR_THREADS);
  const threads = canShareMemory ? Math.max(1, Math.min(context.threads, worthwhile, MOST_THREADS)) : 1;
  const sizes = { outputs: objective.start.length, leaves: settings.leaves, threads };
  const plan = planMemory(frame.layout.features, cuts, training.rows, heldOut.rows, sizes);
  const memory = kernelMemory(boostKernel, plan.bytes);
  fillMemory(memory.buffer, plan, training, heldOut);
  const members = Array.from({ length: threads }, (_, member) => member);
  const [boosted] = await runTasks(roundsJob, { ...course, plan, memory, seed: context.seed }, members, context);
  releaseMemory(boostKernel, memory);
  return boosted as Boosted;
}
