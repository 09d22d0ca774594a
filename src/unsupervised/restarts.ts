import { type AnyJob, type Context, type Job, runTasks } from "../execution/index.ts";
import { hashSeed } from "../math/index.ts";
import { centerSite } from "./centers.ts";
import { givenStartJob } from "./given-start.ts";
import { lloyd, type Partition } from "./lloyd.ts";
import { passJobs } from "./passes.ts";
import type { Points } from "./points.ts";
import { seedCenters } from "./seeding.ts";
import { Team } from "./team.ts";

/** How hard k-means looks for its best partition. */
export interface SearchOptions {
  /** How many times to start from new centres, keeping the best end. Default 10. */
  readonly restarts?: number;
  /** For each start. Default 300. */
  readonly maxIterations?: number;
}

export const DEFAULT_ITERATIONS = 300;
const DEFAULT_RESTARTS = 10;

const restartJob: Job<{ points: Points; k: number; maxIterations: number }, number, Partition> = {
  name: "kMeans",
  start({ points, k, maxIterations }) {
    const team = new Team(centerSite(points, k, 1), 0);
    return async (seed, context) => lloyd(team, await seedCenters(team.space, seed, context), maxIterations, context);
  },
};

/** The jobs that clustering and principal components give to threads. */
export const unsupervisedJobs: readonly AnyJob[] = [restartJob, givenStartJob, ...passJobs];

export function sumOf(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** The restart with the least sum of squares. A tie goes to the earlier one, whichever thread finishes first. */
export async function bestPartition(
  points: Points,
  k: number,
  options: SearchOptions,
  context: Context,
): Promise<Partition> {
  const { restarts = DEFAULT_RESTARTS, maxIterations = DEFAULT_ITERATIONS } = options;
  const seeds = Array.from({ length: k === 1 ? 1 : restarts }, (_, restart) => hashSeed(context.seed, restart));
  let best: Partition | undefined;
  let [least, earliest] = [Infinity, 0];
  const onOutput = (partition: Partition, index: number): void => {
    const total = sumOf(partition.withinSquares);
    if (total < least || (total === least && index < earliest)) [best, least, earliest] = [partition, total, index];
  };
  await runTasks(restartJob, { points, k, maxIterations }, seeds, context, { stage: "k-means", onOutput });
  return best as Partition;
}
