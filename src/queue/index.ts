export { type CloseOptions, connectQueue, type QueueExecutor } from "./executor.ts";
export type { QueueOptions } from "./options.ts";
export { type QueueWorker, startWorker, type WorkerOptions } from "./worker.ts";
