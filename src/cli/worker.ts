import { once } from "node:events";
import { counted } from "../common/index.ts";
import type { Executor } from "../execution/index.ts";
import { type Terminal, tell, tidily } from "./terminal.ts";

/** Other users of a machine can read a command's arguments, but not its environment. */
function queueOptions({ signal }: Terminal): { password?: string; signal?: AbortSignal } {
  return { password: process.env.FOLDWISE_REDIS_PASSWORD, signal };
}

/** Runs tasks from the queue until the terminal's signal fires. */
export async function worker(
  terminal: Terminal,
  { redis, threads }: { redis: string; threads?: number },
): Promise<void> {
  const { startWorker } = await import("../queue/index.ts");
  const onNote = (note: string): void => tell(terminal, note);
  const running = await startWorker(redis, { ...queueOptions(terminal), threads, onNote });
  tell(
    terminal,
    `Ready for tasks from ${running.server}, on ${counted(running.threads, "thread")}. Press Ctrl-C to stop.`,
  );
  const { signal = new AbortController().signal } = terminal;
  if (!signal.aborted) await once(signal, "abort");
  await running.close();
}

/** Gives `work` the executor for `--redis`, if there is one. A run that ends early leaves its finished tasks for the next. */
export async function withWorkers<Result>(
  terminal: Terminal,
  url: string | undefined,
  work: (executor?: Executor) => Promise<Result>,
): Promise<Result> {
  return url === undefined ? work() : tidily(terminal, () => workThrough(terminal, url, work));
}

async function workThrough<Result>(
  terminal: Terminal,
  url: string,
  work: (executor: Executor) => Promise<Result>,
): Promise<Result> {
  const { connectQueue } = await import("../queue/index.ts");
  const executor = await connectQueue(url, queueOptions(terminal));
  let keepResults = true;
  try {
    const result = await work(executor);
    keepResults = false;
    if (executor.reused > 0) tell(terminal, `Reused ${counted(executor.reused, "finished task")} from another run.`);
    return result;
  } finally {
    await executor.close({ keepResults });
  }
}
