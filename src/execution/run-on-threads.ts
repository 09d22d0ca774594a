import { canShareMemory, FoldwiseError } from "../common/index.ts";
import { throwIfCancelled } from "./context.ts";
import type { AnyJob, Batch, Context } from "./job.ts";
import { dismiss, type Employer, type Helper, hire, release } from "./pool.ts";
import type { Reply } from "./thread.ts";

/** Threads take some 40 ms to start, so none is started until the process has done this much divisible work. */
const WORK_BEFORE_SPAWNING_MS = 6;

let earlierWorkMs = 0;
let lastId = 0;

/** One batch, shared between the calling thread and the pool. Each task goes to whoever claims it first. */
class SharedBatch implements Employer {
  readonly id = ++lastId;
  private readonly counter = new Int32Array(canShareMemory ? new SharedArrayBuffer(4) : new ArrayBuffer(4));
  private readonly startedAt = performance.now();
  private readonly batch: Batch;
  private readonly context: Context;
  private readonly onOutput: (index: number, output: unknown) => void;
  private hired = 0;
  private unfinished: number;
  private failure: unknown;
  private wake = (): void => {};

  constructor(batch: Batch, context: Context, onOutput: (index: number, output: unknown) => void) {
    this.batch = batch;
    this.context = context;
    this.onOutput = onOutput;
    this.unfinished = batch.inputs.length;
  }

  async run(job: AnyJob): Promise<void> {
    const { inputs, shared } = this.batch;
    const context: Context = { ...this.context, pause: () => this.pause() };
    try {
      let index = this.claim();
      this.recruit();
      const runTask = job.start(shared);
      for (; index < inputs.length; index = this.claim()) {
        this.finish(index, await runTask(inputs[index] as never, context));
        if (context.due()) await context.pause();
      }
      await this.awaitHelpers();
    } finally {
      Atomics.store(this.counter, 0, inputs.length);
      dismiss(this, this.unfinished === 0);
      if (inputs.length > 1) earlierWorkMs += performance.now() - this.startedAt;
    }
  }

  onReply(reply: Reply, helper: Helper): void {
    try {
      if (reply.type === "output") this.finish(reply.index, reply.output);
      else if (reply.type === "claim") helper.thread.post({ type: "grant", id: this.id, index: this.claim() });
      else if (reply.type === "failure") this.fail(new FoldwiseError(reply.failure.code, reply.failure.message));
      else release(helper);
    } catch (error) {
      this.fail(error);
    }
  }

  onDeath(cause: string): void {
    this.fail(new FoldwiseError("worker-failed", `A thread died: ${cause}. If memory ran out, use fewer threads.`));
  }

  private claim(): number {
    return Atomics.add(this.counter, 0, 1);
  }

  private finish(index: number, output: unknown): void {
    this.onOutput(index, output);
    if (--this.unfinished === 0) this.wake();
  }

  private fail(error: unknown): void {
    this.failure ??= error;
    this.wake();
  }

  private recruit(): void {
    const wanted = Math.min(
      this.context.threads - 1,
      this.hired + this.batch.inputs.length - Atomics.load(this.counter, 0),
    );
    const maySpawn = earlierWorkMs + performance.now() - this.startedAt >= WORK_BEFORE_SPAWNING_MS;
    const request = {
      type: "batch",
      id: this.id,
      batch: this.batch,
      counter: canShareMemory ? this.counter : undefined,
    } as const;
    while (this.hired < wanted && hire(this, request, this.context.threads - 1, maySpawn)) this.hired++;
  }

  /** An enclosing batch recruits first: its tasks are the larger, so threads lose less time on them. */
  private async pause(): Promise<void> {
    const turn = this.context.pause();
    this.recruit();
    await turn;
    if (this.failure !== undefined) throw this.failure;
  }

  private async awaitHelpers(): Promise<void> {
    const { signal } = this.context;
    const wake = (): void => this.wake();
    signal?.addEventListener("abort", wake);
    if (this.unfinished > 0 && this.failure === undefined && !signal?.aborted) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    signal?.removeEventListener("abort", wake);
    throwIfCancelled(signal);
    if (this.failure !== undefined) throw this.failure;
  }
}

export function runOnThreads(
  job: AnyJob,
  batch: Batch,
  context: Context,
  onOutput: (index: number, output: unknown) => void,
): Promise<void> {
  const threads = job.local && !canShareMemory ? 1 : context.threads;
  return new SharedBatch(batch, { ...context, threads }, onOutput).run(job);
}
