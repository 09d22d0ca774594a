import { FoldwiseError } from "../common/index.ts";
import { type Batch, type Reply, type Thread, threadPlatform } from "../execution/index.ts";

/**
 * One thread of a worker. Tasks never run on the main thread, where a long one would let BullMQ's locks lapse.
 * The thread stays in its batch between tasks, and so keeps what the job has prepared.
 */
export class Runner {
  /** The batch that the thread is in. */
  batchId?: string;
  private thread?: Thread;
  /** Tells the replies for this batch from late ones for the last. */
  private turn = 0;
  private isAsking = false;
  private task?: { index?: number; resolve(output: { output: unknown } | undefined): void; reject(error: Error): void };

  /** Gives nothing if the task is dropped before its end. */
  run(batchId: string, batch: Batch, index: number): Promise<{ output: unknown } | undefined> {
    if (this.batchId !== batchId) this.enter(batchId, batch);
    return new Promise((resolve, reject) => {
      this.task = { index, resolve, reject };
      this.grant();
    });
  }

  /** Lets go of the batch. A thread in the middle of a task is stopped, and another starts when one is needed. */
  leave(): void {
    if (this.task) this.stop();
    else if (this.isAsking) this.thread?.post({ type: "grant", id: this.turn, index: Infinity });
    this.batchId = undefined;
    this.isAsking = false;
    this.turn++;
  }

  stop(error?: Error): void {
    const { task, thread } = this;
    this.task = this.thread = undefined;
    this.leave();
    thread?.stop();
    if (error) task?.reject(error);
    else task?.resolve(undefined);
  }

  private enter(batchId: string, batch: Batch): void {
    this.leave();
    this.thread ??= this.spawn();
    this.thread.post({ type: "batch", id: this.turn, batch });
    this.batchId = batchId;
  }

  private spawn(): Thread {
    const thread = threadPlatform.spawn(
      (reply) => thread === this.thread && this.receive(reply),
      (cause) => {
        const message = `A worker's thread died: ${cause}. If memory ran out, give the worker fewer threads.`;
        if (thread === this.thread) this.stop(new FoldwiseError("worker-failed", message));
      },
    );
    return thread;
  }

  private grant(): void {
    if (!this.isAsking || this.task?.index === undefined) return;
    this.thread?.post({ type: "grant", id: this.turn, index: this.task.index });
    this.task.index = undefined;
    this.isAsking = false;
  }

  private receive(reply: Reply): void {
    if (reply.type === "failure") this.stop(new FoldwiseError(reply.failure.code, reply.failure.message));
    else if (reply.type === "output") {
      this.task?.resolve(reply);
      this.task = undefined;
    } else if (reply.type === "claim" && reply.id === this.turn) {
      this.isAsking = true;
      this.grant();
    } else if (reply.type === "claim") this.thread?.post({ type: "grant", id: reply.id, index: Infinity });
  }
}
