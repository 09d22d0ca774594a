import { throwIfCancelled } from "./context.ts";
import type { Batch, Context, Job } from "./job.ts";
import { runOnThreads } from "./run-on-threads.ts";

export interface TaskOptions<Output> {
  /** The name under which finished tasks are reported as progress. */
  readonly stage?: string;
  /** Takes each output as it arrives, in any order. The outputs are then not kept, and the result is empty. */
  readonly onOutput?: (output: Output, index: number) => void;
}

/** Runs one task for each input, here, on threads or on the context's executor, and returns the outputs in order. */
export async function runTasks<Shared, Input, Output>(
  job: Job<Shared, Input, Output>,
  shared: Shared,
  inputs: readonly Input[],
  context: Context,
  { stage, onOutput }: TaskOptions<Output> = {},
): Promise<Output[]> {
  const outputs: Output[] = onOutput ? [] : new Array(inputs.length);
  if (inputs.length === 0) return outputs;
  let done = 0;
  const report = (): void => {
    if (stage !== undefined) context.onProgress?.({ stage, done, total: inputs.length });
  };
  const receive = (index: number, output: unknown): void => {
    if (onOutput) onOutput(output as Output, index);
    else outputs[index] = output as Output;
    done++;
    report();
  };
  report();
  const batch: Batch = { job: job.name, shared, inputs, seed: context.seed };
  if (context.executor && !job.local) await context.executor.run(batch, receive, context.signal);
  else await runOnThreads(job, batch, stage === undefined ? context : { ...context, onProgress: undefined }, receive);
  throwIfCancelled(context.signal);
  return outputs;
}
