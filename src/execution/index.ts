export { createContext, runOptions, throwIfCancelled } from "./context.ts";
export type * from "./job.ts";
export { runTasks, type TaskOptions } from "./run-tasks.ts";
export { findJob, serve, toFailure } from "./serve.ts";
