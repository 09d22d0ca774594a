import type { ErrorCode } from "../common/index.ts";
import type { Batch } from "./job.ts";

/** A task's error, as plain data. */
export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
}

/** `counter` holds the next unclaimed task. Without shared memory a thread asks for each task, and gets a `grant`. */
export type Request =
  | { readonly type: "batch"; readonly id: number; readonly batch: Batch; readonly counter?: Int32Array }
  | { readonly type: "grant"; readonly id: number; readonly index: number };

export type Reply =
  | { readonly type: "ready" }
  | { readonly type: "claim" | "idle"; readonly id: number }
  | { readonly type: "output"; readonly id: number; readonly index: number; readonly output: unknown }
  | { readonly type: "failure"; readonly id: number; readonly failure: Failure };

/** A thread, as its owner sees it. */
export interface Thread {
  post(request: Request): void;
  /** Whether the thread keeps the process alive. */
  hold(isHeld: boolean): void;
  stop(): void;
}

/** What differs between Node's threads and the browser's. */
export interface ThreadPlatform {
  cores(): number;
  spawn(onReply: (reply: Reply) => void, onDeath: (cause: string) => void): Thread;
  /** From inside a thread: listens to its owner, and returns the way to reply. */
  connect(onRequest: (request: Request) => void): (reply: Reply) => void;
  /** Resolves after one turn of the event loop. */
  nextTurn(): Promise<void>;
}
