import { type Context, Crew, type Phase } from "../execution/index.ts";
import { BATCH_POINTS, type CenterSite, type CenterSpace, centerSpace, MOST_BATCHES } from "./centers.ts";

type BatchWork = (first: number, end: number) => void;

/** A thread adds about this many squared differences between two pauses, at most. */
const ROUND_WORK = 2 ** 26;

/** One thread's part in the passes of k-means over its points. Member 0 leads. */
export class Team {
  readonly space: CenterSpace;
  readonly crew: Crew;
  readonly phases: Readonly<Record<"write" | "assignAfresh" | "assignDoubtful", Phase>>;

  /** `write` puts points into the site, where it was made without them. */
  constructor(site: CenterSite, member: number, write?: (values: Float64Array, first: number, end: number) => void) {
    const space = centerSpace(site, member);
    const { at, count, width, k, threads, integers, values } = space;
    const batches = threads * Math.ceil(ROUND_WORK / (BATCH_POINTS * k * width));
    const phaseOf = (work: BatchWork): Phase => ({
      chunks: Math.min(MOST_BATCHES, batches, Math.ceil(count / BATCH_POINTS)),
      work(chunk: number): void {
        const first = integers[2 * at.round] + chunk * BATCH_POINTS;
        if (first < count) work(first, Math.min(count, first + BATCH_POINTS));
      },
    });
    this.space = space;
    this.phases = {
      write: phaseOf((first, end) => write?.(values, first, end)),
      assignAfresh: phaseOf(space.assignAfresh),
      assignDoubtful: phaseOf((first, end) => space.assignDoubtful(first, end, at.losses)),
    };
    this.crew = new Crew(integers.subarray(2 * at.crew), Object.values(this.phases), member, threads);
  }

  /** Leads a phase over all the points, in rounds. */
  async pass(phase: Phase, context: Context): Promise<void> {
    const { at, count, integers } = this.space;
    for (let first = 0; first < count; first += phase.chunks * BATCH_POINTS) {
      integers[2 * at.round] = first;
      await this.crew.lead(phase, context);
      if (context.due()) await context.pause();
    }
  }
}
