import { platform } from "#platform/execution/threads";
import type { Reply, Request, Thread } from "./thread.ts";

/** The batch that a thread is working for. */
export interface Employer {
  readonly id: number;
  onReply(reply: Reply, helper: Helper): void;
  onDeath(cause: string): void;
}

/** A thread of the pool. */
export interface Helper {
  readonly thread: Thread;
  employer?: Employer;
  isReady: boolean;
}

const helpers = new Set<Helper>();
let canSpawn = true;

/** The calling thread gives the same results alone, as where a bundler or a page's policy leaves no way to start one. */
function giveUpSpawning(cause: string): void {
  if (canSpawn) console.warn(`Foldwise could not start a thread (${cause}), so it works on one.`);
  canSpawn = false;
}

function receive(helper: Helper, reply: Reply): void {
  if (reply.type === "ready") helper.isReady = true;
  else if (reply.id === helper.employer?.id) helper.employer.onReply(reply, helper);
  else if (reply.type === "claim") helper.thread.post({ type: "grant", id: reply.id, index: Infinity });
}

function bury(helper: Helper, cause: string): void {
  if (!helpers.delete(helper)) return;
  helper.thread.stop();
  if (helper.isReady) helper.employer?.onDeath(cause);
  else giveUpSpawning(cause);
}

function spawn(): Helper | undefined {
  try {
    const thread = platform.spawn(
      (reply) => receive(helper, reply),
      (cause) => bury(helper, cause),
    );
    const helper: Helper = { thread, isReady: false };
    helpers.add(helper);
    return helper;
  } catch (error) {
    giveUpSpawning((error as Error).message);
    return undefined;
  }
}

/** Puts one more thread to work, unless `most` are busy already. Returns whether it did. */
export function hire(employer: Employer, request: Request, most: number, maySpawn: boolean): boolean {
  const idle = [...helpers].filter((helper) => helper.employer === undefined);
  if (helpers.size - idle.length >= most) return false;
  const helper = idle[0] ?? (maySpawn && canSpawn ? spawn() : undefined);
  if (helper === undefined) return false;
  helper.employer = employer;
  helper.thread.hold(true);
  helper.thread.post(request);
  return true;
}

export function release(helper: Helper): void {
  helper.employer = undefined;
  helper.thread.hold(false);
}

/** Ends a batch's hold on its threads. Those of an unfinished batch may be deep in a task, so they are stopped. */
export function dismiss(employer: Employer, isFinished: boolean): void {
  for (const helper of helpers) {
    if (helper.employer !== employer) continue;
    release(helper);
    if (isFinished) continue;
    helpers.delete(helper);
    helper.thread.stop();
  }
}
