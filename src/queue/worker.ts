import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import { callback, checkOptions, FoldwiseError } from "../common/index.ts";
import { runOptions, threadPlatform } from "../execution/index.ts";
import { workerJobs } from "../study/index.ts";
import { type Address, parseAddress } from "./address.ts";
import { connect, loadPeers, PATIENCE_MS, RETRY_MS, serverError, waitFor } from "./connection.ts";
import { type QueueOptions, queueOptions } from "./options.ts";
import { PREFIX, QUEUE_NAME, Store } from "./store.ts";
import { isTicket, Workshop } from "./workshop.ts";

/** The options of `startWorker`. */
export interface WorkerOptions extends QueueOptions {
  /** How many tasks to run at once. Default: one for each core. */
  readonly threads?: number;
  /** Hears of trouble with the server, which the worker outlasts. */
  readonly onNote?: (note: string) => void;
}

/** A running worker. */
export interface QueueWorker {
  /** The server's address, without the password. */
  readonly server: string;
  readonly threads: number;
  /** Drops the tasks in hand, which other workers then take, and disconnects. */
  close(): Promise<void>;
}

const HEARTBEAT_MS = 1000;
/** A dead worker's tasks go to another once their locks lapse. */
const LOCKS = { lockDuration: 6000, lockRenewTime: 2000, stalledInterval: 1000, maxStalledCount: 3 };

/** Says each trouble once, however often it recurs, and says when the server is back. */
function troubleReporter(redis: Redis, address: Address, onNote?: (note: string) => void): (error: unknown) => void {
  const told = new Set<string>();
  redis.on("ready", () => {
    told.clear();
    onNote?.(`Connected to ${address.name} again.`);
  });
  return (error) => {
    const isConnected = redis.status === "ready";
    const note = isConnected ? serverError(address, error).message : `Lost ${address.name}. Trying to reconnect.`;
    if (!told.has(note)) onNote?.(note);
    told.add(note);
  };
}

/** A task's own errors become outcomes, so BullMQ fails a job only for dead workers or the server's faults. */
function whyGivenUp(address: Address, error: Error): FoldwiseError {
  if (!/stalled/.test(error.message)) return serverError(address, error);
  const problem = "Workers died again and again on the same task.";
  return new FoldwiseError("worker-failed", `${problem} If memory ran out, give them fewer threads.`);
}

async function keepBeating(beat: () => Promise<unknown>, signal: AbortSignal): Promise<void> {
  while (await sleep(HEARTBEAT_MS, true, { signal }).catch(() => false)) await beat();
}

/** Makes this process a worker for a Redis server, as `foldwise worker` does. */
export async function startWorker(url: string, options?: WorkerOptions): Promise<QueueWorker> {
  const schemas = { ...queueOptions(), threads: runOptions.threads, onNote: callback<(note: string) => void>() };
  const checked = checkOptions<WorkerOptions>("startWorker", schemas, options);
  const { password, signal, onNote, threads = threadPlatform.cores() } = checked;
  const address = parseAddress(url, password);
  const [{ Worker }, jobs] = await Promise.all([loadPeers(), workerJobs()]);
  const redis = await connect(address, { maxRetriesPerRequest: null }, signal);
  // On a connection of its own, the heartbeat never waits behind a large table.
  const pulse = redis.duplicate().on("error", () => {});
  const [store, presence] = [new Store(redis), new Store(pulse)];
  const workshop = new Workshop(store, jobs, threads);
  const stopping = new AbortController();
  const reportTrouble = troubleReporter(redis, address, onNote);
  const report = (error: unknown): void => {
    if (!stopping.signal.aborted) reportTrouble(error);
  };
  const settings = { connection: redis, prefix: PREFIX, concurrency: threads, runRetryDelay: RETRY_MS, ...LOCKS };
  const worker = new Worker(QUEUE_NAME, async ({ data }) => isTicket(data) && workshop.work(data), settings);
  worker.on("error", report).on("failed", (job, error) => {
    if (isTicket(job?.data)) workshop.fail(job.data, whyGivenUp(address, error)).catch(report);
  });
  const close = async (): Promise<void> => {
    stopping.abort();
    const closed = worker.close(redis.status !== "ready");
    workshop.stop();
    await waitFor(closed, undefined, PATIENCE_MS).catch(() => {});
    redis.disconnect();
    pulse.disconnect();
  };
  try {
    await waitFor(Promise.all([worker.waitUntilReady(), presence.announceWorker()]), signal, PATIENCE_MS);
  } catch (error) {
    await close();
    throw serverError(address, error);
  }
  void keepBeating(() => presence.announceWorker().catch(report), stopping.signal);
  void keepBeating(() => workshop.sweep().catch(report), stopping.signal);
  return { server: address.name, threads, close };
}
