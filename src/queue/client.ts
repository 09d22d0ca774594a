import { setTimeout as sleep } from "node:timers/promises";
import type { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { FoldwiseError } from "../common/index.ts";
import type { Batch } from "../execution/index.ts";
import type { Address } from "./address.ts";
import { PATIENCE_MS, serverError, waitFor } from "./connection.ts";
import { type Desk, Order } from "./order.ts";
import { MATCH_VERSIONS, pack, VERSION } from "./parcel.ts";
import { Store, type Ticket } from "./store.ts";

const LOOK_EVERY_MS = 100;
const TIDYING_MS = 3000;

/** A client's connections, its running batches and the keys that it holds. */
export class Client implements Desk {
  readonly store: Store;
  readonly queue: Queue<Ticket>;
  reused = 0;
  private readonly address: Address;
  private readonly commands: Redis;
  /** Subscribes to the keys in use, which keeps other clients from deleting them. */
  private readonly holder: Redis;
  private readonly partKeys = new Set<string>();
  private readonly outcomeKeys = new Set<string>();
  private readonly running = new Map<Order, { readonly stop: () => void; readonly end: Promise<void> }>();
  private closing?: Promise<void>;

  constructor(address: Address, commands: Redis, holder: Redis, queue: Queue<Ticket>) {
    this.address = address;
    this.commands = commands;
    this.holder = holder;
    this.queue = queue;
    this.store = new Store(commands);
  }

  async needWorker(signal?: AbortSignal): Promise<void> {
    let versions: string[] = [];
    for (let waited = 0; waited < PATIENCE_MS && !signal?.aborted; waited += LOOK_EVERY_MS) {
      const [found] = await Promise.all([this.store.workerVersions(), waited > 0 && sleep(LOOK_EVERY_MS)]);
      if (found.includes(VERSION)) return;
      versions = found;
    }
    const { name } = this.address;
    const message =
      versions.length === 0
        ? `No worker is connected to ${name}. Start one on each machine: foldwise worker --redis ${name}`
        : `The workers at ${name} run Foldwise ${versions.join(" and ")}, and this is ${VERSION}. ${MATCH_VERSIONS}`;
    throw new FoldwiseError("worker-failed", message);
  }

  async run(batch: Batch, onOutput: (index: number, output: unknown) => void, signal?: AbortSignal): Promise<void> {
    if (this.closing) throw new FoldwiseError("bad-option", "This executor is closed. Call connectQueue for another.");
    const stopper = new AbortController();
    let callersError: unknown;
    const order = new Order(this, pack(batch), batch.inputs.length, (index, output) => {
      try {
        onOutput(index, output);
      } catch (error) {
        callersError = error;
        throw error;
      }
    });
    const stop = (): void => stopper.abort(signal?.reason);
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop);
    const end = waitFor(this.fill(order, stopper.signal), stopper.signal).finally(() => {
      signal?.removeEventListener("abort", stop);
      this.reused += order.reused;
      return this.tidy(this.retire(order));
    });
    this.running.set(order, { stop, end });
    await end.catch((error: unknown) => {
      throw callersError ?? serverError(this.address, error);
    });
  }

  close(keepsResults: boolean): Promise<void> {
    this.closing ??= this.shutDown(keepsResults);
    return this.closing;
  }

  private async fill(order: Order, signal: AbortSignal): Promise<void> {
    const { id, parts } = order.parcel;
    const partKeys = [...parts.keys()].map((partId) => this.store.key("part", partId));
    const outcomeKey = this.store.key("outcomes", id);
    for (const key of partKeys) this.partKeys.add(key);
    this.outcomeKeys.add(outcomeKey);
    await Promise.all([this.store.key("batch", id), outcomeKey, ...partKeys].map((key) => this.holder.subscribe(key)));
    await order.fill(signal);
  }

  /** Without the batch's key, workers drop its tasks. It stays while anyone else waits for the same work. */
  private async retire(order: Order): Promise<void> {
    this.running.delete(order);
    const { id } = order.parcel;
    if ([...this.running.keys()].some(({ parcel }) => parcel.id === id)) return;
    const key = this.store.key("batch", id);
    await this.holder.unsubscribe(key);
    if ((await this.store.deleteUnheld([key])) > 0) await order.withdraw();
  }

  private async shutDown(keepsResults: boolean): Promise<void> {
    const running = [...this.running.values()];
    for (const { stop } of running) stop();
    await Promise.allSettled(running.map(({ end }) => end));
    const keys = [...this.partKeys, ...(keepsResults ? [] : this.outcomeKeys)];
    if (keys.length > 0) await this.tidy(this.holder.unsubscribe().then(() => this.store.deleteUnheld(keys)));
    await this.tidy(this.queue.close());
    this.holder.disconnect();
    this.commands.disconnect();
  }

  /** What cannot be deleted expires, so a server out of reach must not hold up or replace a result. */
  private async tidy(work: Promise<unknown>): Promise<void> {
    const settled = work.catch(() => {});
    if (this.commands.status === "ready") await waitFor(settled, undefined, TIDYING_MS).catch(() => {});
  }
}
