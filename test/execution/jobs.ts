import { isMainThread } from "node:worker_threads";
import { FoldwiseError } from "../../src/common/index.ts";

const misbehaviours = {
  exit: () => process.exit(7),
  refuse: () => {
    throw new FoldwiseError("bad-data", "Refused on a thread.");
  },
  spin: (cells) => {
    for (;;) Atomics.add(cells, 1, 1);
  },
};

/** Task 0 waits until a thread has taken part, so the pool is always exercised. Threads may be told to misbehave. */
export const squares = {
  name: "squares",
  start:
    ({ cells, onThread }) =>
    async (input, context) => {
      if (!isMainThread) {
        Atomics.store(cells, 0, 1);
        misbehaviours[onThread]?.(cells);
      }
      while (Atomics.load(cells, 0) === 0) await context.pause();
      return { square: input * input, seed: context.seed, isMainThread };
    },
};
