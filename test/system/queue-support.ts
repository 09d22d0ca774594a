import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { Redis } from "ioredis";
import { afterAll, vi } from "vitest";

export const CLI = "dist/node/cli.js";

export const until = (isSo) => vi.waitUntil(isSo, { timeout: 30_000, interval: 10 });

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Starts servers, workers and commands for one test file, and ends them after it. */
export function processes(folder) {
  const endings = [];
  afterAll(() => Promise.all(endings.map((end) => end())));

  function start(program, args, env = {}) {
    const child = spawn(program, args, { env: { ...process.env, ...env } });
    const text = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) child[name].on("data", (chunk) => (text[name] += chunk));
    const ended = once(child, "close").then(([code]) => ({ code, ...text }));
    const kill = (signal: NodeJS.Signals = "SIGKILL") => {
      child.kill(signal);
      return ended;
    };
    endings.push(kill);
    const says = (words) =>
      Promise.race([
        until(() => (text.stdout + text.stderr).includes(words)),
        ended.then(({ stdout, stderr }) => Promise.reject(new Error(`${program} ended early: ${stdout}${stderr}`))),
      ]);
    return { ended, kill, says };
  }

  const command = (args, env = {}) => start(process.execPath, [CLI, ...args], env);

  async function startServer(port, ...settings) {
    const basics = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", "--dir", folder];
    const server = start("redis-server", [...basics, ...settings]);
    await server.says("Ready to accept connections");
    return server;
  }

  async function startWorker(url, env = {}, threads = 1) {
    const worker = command(["worker", "--redis", url, "--threads", String(threads)], env);
    await worker.says("Ready for tasks");
    return worker;
  }

  /** A connection through which a test looks at its server. */
  function inspector(url) {
    const redis = new Redis(url, { retryStrategy: () => 50, maxRetriesPerRequest: null }).on("error", () => {});
    endings.push(() => redis.disconnect());
    return redis;
  }

  return { start, command, startServer, startWorker, inspector };
}
