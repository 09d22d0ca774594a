import * as v from "valibot";
import { platform } from "#platform/execution/threads";
import { callback, checkOptions, FoldwiseError, type OptionSchemas, wholeNumber } from "../common/index.ts";
import type { Context, Executor, RunOptions } from "./job.ts";

const PAUSE_EVERY_MS = 8;
const MOST_THREADS = 256;
const LARGEST_SEED = 2 ** 31 - 1;

/** For functions that take these options beside their own. */
export const runOptions: OptionSchemas<RunOptions> = {
  seed: wholeNumber(-LARGEST_SEED, LARGEST_SEED),
  threads: wholeNumber(1, MOST_THREADS),
  executor: v.custom<Executor>((value) => typeof (value as Executor | null)?.run === "function", "an executor"),
  signal: v.custom<AbortSignal>(
    (value) => typeof (value as AbortSignal | null)?.aborted === "boolean",
    "an AbortSignal",
  ),
  onProgress: callback(),
};

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new FoldwiseError("cancelled", "The work was cancelled.", { cause: signal.reason });
}

/** Checks a caller's run options and fills in the defaults. `owner` names the function in messages. */
export function createContext(options?: RunOptions, owner = "fit"): Context {
  const checked = checkOptions(owner, runOptions, options);
  throwIfCancelled(checked.signal);
  let nextPause = performance.now() + PAUSE_EVERY_MS;
  return {
    ...checked,
    seed: checked.seed ?? 1,
    threads: checked.threads ?? platform.cores(),
    due: () => performance.now() >= nextPause,
    pause: async () => {
      await platform.nextTurn();
      nextPause = performance.now() + PAUSE_EVERY_MS;
      throwIfCancelled(checked.signal);
    },
  };
}
