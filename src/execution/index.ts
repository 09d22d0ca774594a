export { platform as threadPlatform } from "#platform/execution/threads";
export { createContext, runOptions, throwIfCancelled } from "./context.ts";
export { Crew, crewBytes, type Phase } from "./crew.ts";
export type * from "./job.ts";
export { runTasks, type TaskOptions } from "./run-tasks.ts";
export { findJob, serve, toFailure } from "./serve.ts";
export type { Failure, Reply, Thread } from "./thread.ts";
