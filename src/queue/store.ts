// What clients and workers keep in Redis. BullMQ's own jobs only point into it.
import type { Redis } from "ioredis";
import type { Failure } from "../execution/index.ts";
import { type Parcel, toBytes, VERSION } from "./parcel.ts";

/** One BullMQ job: the tasks of a batch from `first` up to `end`. */
export interface Ticket {
  readonly batch: string;
  readonly first: number;
  readonly end: number;
}

/** What became of a ticket. */
export type Outcome = { readonly outputs: readonly unknown[] } | { readonly failure: Failure };

export type Kind = "batch" | "part" | "outcomes" | "worker" | "versions";

export const PREFIX = "foldwise";
/** Each version has its own queue, so that two can share a server during an upgrade. */
export const QUEUE_NAME = `tasks-${VERSION}`;

/** Seconds that a key outlives its last renewal. Workers take a batch's tasks for as long as its key is there. */
const LIFETIME = { worker: 5, batch: 60, part: 3600, outcomes: 86_400 };
const UPLOAD_BYTES = 2 ** 23;

const SAVE_IF_WANTED = `
if redis.call("EXISTS", KEYS[1]) == 0 then return end
redis.call("HSETNX", KEYS[2], ARGV[1], ARGV[2])
redis.call("EXPIRE", KEYS[2], ARGV[3])`;

const DELETE_UNHELD = `
local deleted = 0
for _, key in ipairs(KEYS) do
  if redis.call("PUBSUB", "NUMSUB", key)[2] == 0 then deleted = deleted + redis.call("UNLINK", key) end
end
return deleted`;

export class Store {
  private readonly redis: Redis;

  constructor(redis: Redis) {
    this.redis = redis;
  }

  /** A key is also the name of a channel, and channels span a server's databases, so it has the database in it. */
  key(kind: Kind, id = ""): string {
    return `${PREFIX}:${this.redis.options.db}:${kind}:${id}`;
  }

  async has(kind: Kind, id: string): Promise<boolean> {
    return (await this.redis.exists(this.key(kind, id))) === 1;
  }

  read(kind: Kind, id: string): Promise<Buffer | null> {
    return this.redis.getBuffer(this.key(kind, id));
  }

  /** Renews what the server has of a parcel, and sends what it lacks: the batch last, since workers start from it. */
  async supply({ id, bytes, parts }: Parcel, signal: AbortSignal): Promise<void> {
    const partIds = [...parts.keys()];
    const areThere = await Promise.all(partIds.map((partId) => this.renew("part", partId)));
    const missing = partIds.filter((_partId, index) => !areThere[index]);
    while (missing.length > 0) {
      signal.throwIfAborted();
      const uploads = [];
      for (let size = 0; size < UPLOAD_BYTES && missing.length > 0; ) {
        const partId = missing.pop() as string;
        const part = toBytes(parts.get(partId));
        uploads.push([this.key("part", partId), part] as const);
        size += part.length;
      }
      await Promise.all(uploads.map(([key, part]) => this.redis.set(key, part, "EX", LIFETIME.part)));
    }
    const isThere = await this.renew("batch", id);
    signal.throwIfAborted();
    if (!isThere) await this.redis.set(this.key("batch", id), bytes, "EX", LIFETIME.batch);
    await this.renew("outcomes", id);
  }

  /** Whether a client waits for this ticket, and no worker has finished it. */
  async isOpen({ batch, first }: Ticket): Promise<boolean> {
    const [isWanted, isDone] = await Promise.all([
      this.has("batch", batch),
      this.redis.hexists(this.key("outcomes", batch), String(first)),
    ]);
    return isWanted && !isDone;
  }

  async saveOutcome({ batch, first }: Ticket, outcome: Outcome): Promise<void> {
    const keys = [this.key("batch", batch), this.key("outcomes", batch)];
    await this.redis.eval(SAVE_IF_WANTED, keys.length, ...keys, first, toBytes(outcome), LIFETIME.outcomes);
  }

  /** The `first` of each ticket that has an outcome. */
  async finished(batch: string): Promise<number[]> {
    return (await this.redis.hkeys(this.key("outcomes", batch))).map(Number);
  }

  readOutcome({ batch, first }: Ticket): Promise<Buffer | null> {
    return this.redis.hgetBuffer(this.key("outcomes", batch), String(first));
  }

  async forgetOutcome({ batch, first }: Ticket): Promise<void> {
    await this.redis.hdel(this.key("outcomes", batch), String(first));
  }

  /** A client holds a key by subscribing to its name, so a client that dies holds nothing. Returns the count deleted. */
  async deleteUnheld(keys: readonly string[]): Promise<number> {
    return (await this.redis.call("EVAL", [DELETE_UNHELD, keys.length, ...keys])) as number;
  }

  async announceWorker(): Promise<void> {
    await Promise.all([
      this.redis.set(this.key("worker", VERSION), 1, "EX", LIFETIME.worker),
      this.redis.sadd(this.key("versions"), VERSION),
      this.redis.expire(this.key("versions"), LIFETIME.worker),
    ]);
  }

  /** The versions of the workers that have been heard from in the last few seconds. */
  async workerVersions(): Promise<string[]> {
    const versions = await this.redis.smembers(this.key("versions"));
    const areAlive = await Promise.all(versions.map((version) => this.has("worker", version)));
    return versions.filter((_version, index) => areAlive[index]);
  }

  private async renew(kind: keyof typeof LIFETIME, id: string): Promise<boolean> {
    return (await this.redis.expire(this.key(kind, id), LIFETIME[kind])) === 1;
  }
}
