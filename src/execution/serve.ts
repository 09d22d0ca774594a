import { platform } from "#platform/execution/threads";
import { FoldwiseError, quote } from "../common/index.ts";
import type { AnyJob, Context } from "./job.ts";
import type { Failure, Request } from "./thread.ts";

export function findJob(jobs: readonly AnyJob[], name: string): AnyJob {
  const job = jobs.find((candidate) => candidate.name === name);
  if (job === undefined) throw new FoldwiseError("worker-failed", `This worker knows no job ${quote(name)}.`);
  return job;
}

export function toFailure(error: unknown): Failure {
  if (error instanceof FoldwiseError) return { code: error.code, message: error.message };
  return { code: "worker-failed", message: `A task failed: ${error instanceof Error ? error.stack : error}` };
}

/** Makes the current thread a member of its owner's pool, able to run these jobs once they have loaded. */
export async function serve(loading: Promise<readonly AnyJob[]> | readonly AnyJob[]): Promise<void> {
  const grants = new Map<number, (index: number) => void>();

  async function work({ id, batch, counter }: Request & { type: "batch" }): Promise<void> {
    const jobs = await loading;
    const ask = (): Promise<number> =>
      new Promise((resolve) => {
        grants.set(id, resolve);
        reply({ type: "claim", id });
      });
    // The owner cancels by stopping the thread, so there is never a reason to pause.
    const context: Context = { seed: batch.seed, threads: 1, due: () => false, pause: async () => {} };
    let runTask: ReturnType<AnyJob["start"]> | undefined;
    for (;;) {
      const index = counter ? Atomics.add(counter, 0, 1) : await ask();
      if (index >= batch.inputs.length) break;
      runTask ??= findJob(jobs, batch.job).start(batch.shared);
      reply({ type: "output", id, index, output: await runTask(batch.inputs[index] as never, context) });
    }
    grants.delete(id);
    reply({ type: "idle", id });
  }

  // A browser drops the messages that arrive before there is a listener, so nothing is awaited until there is one.
  const reply = platform.connect((request) => {
    if (request.type === "grant") grants.get(request.id)?.(request.index);
    else work(request).catch((error) => reply({ type: "failure", id: request.id, failure: toFailure(error) }));
  });
  await loading;
  reply({ type: "ready" });
}
