/** How far a piece of work has come. */
export interface Progress {
  readonly stage: string;
  readonly done: number;
  readonly total: number;
}

/** The options of everything that learns. */
export interface RunOptions {
  /** The same seed gives the same result, bit for bit, on any number of threads. Default 1. */
  readonly seed?: number;
  /** The most threads to use, the calling one included. Default: one for each core. */
  readonly threads?: number;
  /** Runs the tasks somewhere other than this machine's threads. */
  readonly executor?: Executor;
  /** Stops the work, which then rejects with the code `cancelled`. */
  readonly signal?: AbortSignal;
  /** Called as the tasks of each stage finish. */
  readonly onProgress?: (progress: Progress) => void;
}

/** What running code knows of its run. Derive another by spreading: `{ ...context, seed }`. */
export interface Context extends RunOptions {
  readonly seed: number;
  readonly threads: number;
  /** Whether it is time to pause. Long loops run `if (context.due()) await context.pause()` every few milliseconds. */
  readonly due: () => boolean;
  /** Lets timers, signals and results through, calls idle threads to help, and throws if the run was cancelled. */
  readonly pause: () => Promise<void>;
}

/** Work that splits into independent tasks. `Shared`, `Input` and `Output` are plain data. */
export interface Job<Shared, Input, Output> {
  /** How a thread or another machine finds this job. */
  readonly name: string;
  /** The tasks work through shared memory, so they never go to an executor. */
  readonly local?: boolean;
  /** Called once by each thread that takes part, which then runs its tasks with the function returned. */
  start(shared: Shared): (input: Input, context: Context) => Output | Promise<Output>;
}

export type AnyJob = Job<unknown, never, unknown>;

/** The tasks of one job, as plain data. */
export interface Batch {
  readonly job: string;
  readonly shared: unknown;
  readonly inputs: readonly unknown[];
  readonly seed: number;
}

/** Runs batches elsewhere. `run` reports each task's output once, in any order, and resolves after the last. */
export interface Executor {
  /** Runs every task of the batch, unless the signal stops it. */
  run(batch: Batch, onOutput: (index: number, output: unknown) => void, signal?: AbortSignal): Promise<void>;
}
