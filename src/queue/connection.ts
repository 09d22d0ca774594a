import { isIP } from "node:net";
import type { Redis, RedisOptions } from "ioredis";
import { FoldwiseError } from "../common/index.ts";
import { throwIfCancelled } from "../execution/index.ts";
import type { Address } from "./address.ts";

/** How long a server or a worker may take to turn up. */
export const PATIENCE_MS = 5000;
export const RETRY_MS = 500;

const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/NOAUTH|WRONGPASS|AUTH/, "Check the password, as in redis://:PASSWORD@HOST:6379."],
  [/certificate|cert's/i, "The certificate must name this host. To trust its issuer, set NODE_EXTRA_CA_CERTS."],
  [/^OOM/, "Raise the server's maxmemory."],
  [/NOPERM/, "The user needs the keys and channels foldwise:*."],
  [/^ERR|^DENIED|^READONLY|^MISCONF/, "Check the server's settings."],
  [/ECONNREFUSED|ENOTFOUND|EAI_AGAIN|connection was lost/, "Check the address, and that redis-server is running."],
  [/(?:)/, "Check the address, that redis-server is running, and whether it expects TLS (rediss://)."],
];

export async function loadPeers(): Promise<typeof import("bullmq") & Pick<typeof import("ioredis"), "Redis">> {
  try {
    const [bullmq, { Redis }] = await Promise.all([import("bullmq"), import("ioredis")]);
    return { ...bullmq, Redis };
  } catch (cause) {
    if (!/MODULE_NOT_FOUND/.test(String((cause as NodeJS.ErrnoException).code))) throw cause;
    const message = "The queue needs two more packages. Install them beside Foldwise: npm install bullmq ioredis";
    throw new FoldwiseError("unsupported", message, { cause });
  }
}

/** The error keeps no cause, because ioredis attaches the failed command, which may hold the password. */
export function serverError({ name, password }: Address, error: unknown): FoldwiseError {
  if (error instanceof FoldwiseError) return error;
  const { message, code, name: kind } = error as NodeJS.ErrnoException;
  const said = kind === "MaxRetriesPerRequestError" ? "the connection was lost" : message || String(code);
  // A server that does not know a command repeats the start of its arguments.
  const reason = said.replace(/(?:, with args|\n).*/s, "").replace(/\.\s*$/, "");
  const advice = ADVICE.find(([pattern]) => pattern.test(reason))?.[1];
  const shown = password ? reason.replaceAll(password, "***") : reason;
  return new FoldwiseError("worker-failed", `Cannot use the Redis server at ${name}: ${shown}. ${advice}`);
}

/** Stops waiting for `work` when the signal fires or the time is up. */
export async function waitFor<Result>(work: Promise<Result>, signal?: AbortSignal, limitMs?: number): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  let onAbort = (): void => {};
  const interruption = new Promise<never>((_resolve, reject) => {
    onAbort = () => reject(signal?.reason);
    if (limitMs) timer = setTimeout(() => reject(new Error(`no answer within ${limitMs / 1000} seconds`)), limitMs);
  });
  if (signal?.aborted) onAbort();
  signal?.addEventListener("abort", onAbort);
  try {
    return await Promise.race([work, interruption]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", onAbort);
    throwIfCancelled(signal);
  }
}

/** Fails at the first error. Once connected, it reconnects by itself. */
export async function connect(address: Address, options: RedisOptions, signal?: AbortSignal): Promise<Redis> {
  const { Redis } = await loadPeers();
  const { host, port, db, username, password, isSecure } = address;
  const tls = isSecure ? { servername: isIP(host) ? undefined : host } : undefined;
  const settings = { host, port, db, username, password, tls, retryStrategy: () => RETRY_MS, disconnectTimeout: 100 };
  const redis = new Redis({ ...settings, ...options } as RedisOptions & { replyMapping?: "legacy" });
  const ready = new Promise((resolve, reject) => {
    redis.once("ready", resolve).on("error", reject);
    redis.once("close", () => reject(new Error("it closed the connection")));
  });
  try {
    await waitFor(ready, signal, PATIENCE_MS);
    return redis;
  } catch (error) {
    redis.disconnect();
    throw serverError(address, error);
  }
}
