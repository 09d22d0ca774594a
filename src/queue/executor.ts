import { checkOptions, flag } from "../common/index.ts";
import type { Executor } from "../execution/index.ts";
import { parseAddress } from "./address.ts";
import { Client } from "./client.ts";
import { connect, loadPeers, PATIENCE_MS, RETRY_MS, serverError, waitFor } from "./connection.ts";
import { type QueueOptions, queueOptions } from "./options.ts";
import { PREFIX, QUEUE_NAME, type Ticket } from "./store.ts";

/** The options of an executor's `close`. */
export interface CloseOptions {
  /** Leaves the finished tasks on the server for a day, for a later run to reuse. Default false. */
  readonly keepResults?: boolean;
}

/** Runs tasks on the workers of a Redis server. Pass it as the `executor` option, and close it afterwards. */
export interface QueueExecutor extends Executor {
  /** How many tasks an earlier run had already finished. */
  readonly reused: number;
  /** Cancels what is still running, deletes the data from the server, and disconnects. */
  close(options?: CloseOptions): Promise<void>;
}

/** Long enough to send a large column. A connection that breaks is noticed far sooner. */
const COMMAND_TIMEOUT_MS = 60_000;

/** Connects to a Redis server, and checks that a worker of this version is there. */
export async function connectQueue(url: string, options?: QueueOptions): Promise<QueueExecutor> {
  const { password, signal } = checkOptions("connectQueue", queueOptions(), options);
  const address = parseAddress(url, password);
  const { Queue } = await loadPeers();
  const limits = { commandTimeout: COMMAND_TIMEOUT_MS, maxRetriesPerRequest: PATIENCE_MS / RETRY_MS };
  const commands = await connect(address, limits, signal);
  const holder = await connect(address, limits, signal).catch((error: unknown) => {
    commands.disconnect();
    throw error;
  });
  const queue = new Queue<Ticket>(QUEUE_NAME, {
    connection: commands,
    prefix: PREFIX,
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    streams: { events: { maxLen: 1 } },
  });
  // An error that matters also fails a command.
  queue.on("error", () => {});
  const client = new Client(address, commands, holder, queue);
  try {
    await waitFor(Promise.all([queue.waitUntilReady(), client.needWorker(signal)]), signal);
  } catch (error) {
    await client.close(false);
    throw serverError(address, error);
  }
  // The client, and with it the password, stays out of sight of console.log and JSON.stringify.
  return {
    get reused(): number {
      return client.reused;
    },
    run: (batch, onOutput, runSignal) => client.run(batch, onOutput, runSignal),
    close: async (closeOptions) =>
      client.close(checkOptions<CloseOptions>("close", { keepResults: flag() }, closeOptions).keepResults ?? false),
  };
}
