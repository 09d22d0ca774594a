import { allRows, canShareMemory } from "../common/index.ts";
import { type Context, type Job, runTasks } from "../execution/index.ts";
import { checkCells } from "../formula/index.ts";
import type { Scaling } from "../steps/index.ts";
import { BATCH_POINTS, type CenterSite, centerSite } from "./centers.ts";
import { lloyd, type Partition } from "./lloyd.ts";
import { needDistinct, type Points, writePoints } from "./points.ts";
import { Team } from "./team.ts";

/** One run of k-means, from centres that the caller chose. */
export interface GivenStart {
  readonly columns: readonly Float64Array[];
  readonly rows: Int32Array;
  readonly scaling: Scaling;
  readonly start: Points;
  readonly maxIterations: number;
}

const LEAST_POINTS_PER_THREAD = 8 * BATCH_POINTS;

/** Task 0 leads the run, and each other task is a thread that helps until it ends. */
export const givenStartJob: Job<GivenStart & { site: CenterSite }, number, Partition | undefined> = {
  name: "kMeansFromCenters",
  local: true,
  start:
    ({ site, columns, rows, scaling, start, maxIterations }) =>
    async (member, context) => {
      const team = new Team(site, member, (values, first, end) =>
        writePoints(columns, rows.subarray(first, end), scaling, values.subarray(first * site.width)),
      );
      if (member > 0) return void team.crew.help();
      try {
        await team.pass(team.phases.write, context);
        needDistinct(team.space, site.k);
        return await lloyd(team, start, maxIterations, context);
      } finally {
        team.crew.dismiss();
      }
    },
};

export async function partitionFrom(given: GivenStart, context: Context): Promise<Partition> {
  const [count, width] = [given.rows.length, given.columns.length];
  checkCells("The points", count, width);
  const useful = Math.max(1, Math.floor(count / LEAST_POINTS_PER_THREAD));
  const threads = canShareMemory ? Math.min(context.threads, useful) : 1;
  const site = centerSite({ count, width }, given.start.count, threads);
  const [partition] = await runTasks(givenStartJob, { ...given, site }, [...allRows(threads)], context);
  return partition as Partition;
}
