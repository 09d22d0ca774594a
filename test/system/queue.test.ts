// A real redis-server and two worker processes. The tests run in order, and the last ones take the workers away.
import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { crossValidate, forest, kFold, leaveOneOut, linear, readTable, table, tree, tuned } from "../../src/index.ts";
import { connectQueue } from "../../src/queue/index.ts";
import { QUEUE_NAME } from "../../src/queue/store.ts";
import { foldwise, scratchFolder } from "../support/command.ts";
import { freePort, processes, until } from "./queue-support.ts";

const file = scratchFolder();
const { command, startServer, startWorker, inspector } = processes(file(""));
const port = await freePort();
const url = `redis://:secret@127.0.0.1:${port}`;
const cars = await readTable("data/auto.csv");
const train = ["train", "data/auto.csv", "mpg ~ . - name", "--model", "tree,forest", "--folds", "6", "--json"];
const plan = { resampling: kFold(16) };
const slow = forest("mpg ~ . - name", { trees: 600 });
const endless = forest("mpg ~ . - name", { trees: 50_000 });
const redis = inspector(url);
const workers = [];
const servers = [];
const local = { slow: {}, train: { stdout: "" } };

const stored = async () => (await redis.keys("foldwise:0:*")).filter((key) => !/:(worker|versions):/.test(key));
const activeCount = () => redis.llen(`foldwise:${QUEUE_NAME}:active`);
const contentOf = ({ metrics, predictions }) => ({ metrics, predictions });

async function finishedCount() {
  const counts = await Promise.all((await redis.keys("foldwise:0:outcomes:*")).map((key) => redis.hlen(key)));
  return Math.max(0, ...counts);
}

async function withExecutor(work) {
  const executor = await connectQueue(url);
  try {
    return await work(executor);
  } finally {
    await executor.close();
  }
}

const slowOn = async (executor, more = {}) =>
  contentOf(await crossValidate(slow, cars, { ...plan, executor, ...more }));

beforeAll(async () => {
  servers.push(await startServer(port, "--requirepass", "secret"));
  workers.push(...(await Promise.all([startWorker(url), startWorker(url)])));
  local.slow = await slowOn(undefined);
  local.train = await foldwise(...train, "--out", file("local.foldwise"));
});

test("train gives the same result and model file as on threads, and leaves no data or password behind", async () => {
  const outputs = ["--out", file("queue.foldwise"), "--report", file("report.html")];
  const { code, stdout, stderr } = await command([...train, "--redis", url, ...outputs]).ended;
  expect({ code, stdout }).toEqual({ code: 0, stdout: local.train.stdout });
  expect(readFileSync(file("queue.foldwise")).equals(readFileSync(file("local.foldwise")))).toBe(true);
  expect(stderr + readFileSync(file("report.html"), "utf8")).not.toMatch(/secret|redis:/);
  expect(await redis.info("commandstats")).toContain("cmdstat_hsetnx");
  expect(await stored()).toEqual([]);
});

test("a table goes to the server once, and to each worker once, over several batches", async () => {
  const monitor = await redis.monitor();
  const transfers = [];
  monitor.on("monitor", (_time, [name, key], source) => {
    if (/^[gs]et$/.test(name) && key.includes(":part:")) transfers.push(`${name} ${key} ${source}`);
  });
  await withExecutor(async (executor) => {
    for (const seed of [1, 2, 3]) await crossValidate(tuned(tree("mpg ~ .")), cars, { executor, seed });
  });
  monitor.disconnect();
  expect(transfers.filter((line) => line.startsWith("get")).length).toBeGreaterThan(cars.names.length);
  expect(transfers).toEqual([...new Set(transfers)]);
});

test("a thousand small tasks share tickets", async () => {
  const rows = table(Array.from({ length: 1025 }, (_, x) => ({ x, y: Math.sin(x) })));
  const stump = tree("y ~ x", { maxDepth: 1 });
  const score = async (executor) =>
    contentOf(await crossValidate(stump, rows, { resampling: leaveOneOut(), executor }));
  expect(await withExecutor(score)).toEqual(await score(undefined));
});

test("a client that is killed and run again reuses the finished tasks, on any number of threads", async () => {
  const first = command([...train, "--redis", url, "--threads", "1"]);
  await until(async () => (await finishedCount()) >= 4);
  expect((await first.kill()).stdout).toBe("");
  const lifetimes = await Promise.all((await stored()).map((key) => redis.ttl(key)));
  expect(Math.min(...lifetimes)).toBeGreaterThan(0);
  const { stdout, stderr } = await command([...train, "--redis", url, "--threads", "3"]).ended;
  expect(stdout).toBe(local.train.stdout);
  expect(Number(/Reused (\d+) finished tasks/.exec(stderr)[1])).toBeGreaterThanOrEqual(4);
  expect(await stored()).toEqual([]);
});

test("two clients share the same work, and one that cancels and closes does the other no harm", async () => {
  const cancel = new AbortController();
  const staying = withExecutor(slowOn);
  await until(async () => (await finishedCount()) > 0);
  // Held still, the workers cannot finish the work before the second client has come and gone.
  for (const worker of workers) worker.kill("SIGSTOP");
  const before = await stored();
  const leaving = withExecutor((executor) =>
    slowOn(executor, { signal: cancel.signal, onProgress: ({ done }) => done > 0 && cancel.abort() }),
  );
  await expect(leaving).rejects.toMatchObject({ code: "cancelled" });
  expect(await stored()).toEqual(expect.arrayContaining(before));
  for (const worker of workers) worker.kill("SIGCONT");
  expect(await Promise.all([staying, withExecutor(slowOn)])).toEqual([local.slow, local.slow]);
  expect(await stored()).toEqual([]);
});

test("cancelling stops the tasks that are running, and withdraws the others", async () => {
  const cancel = new AbortController();
  const run = withExecutor((executor) => crossValidate(endless, cars, { ...plan, executor, signal: cancel.signal }));
  await until(async () => (await activeCount()) === 2);
  cancel.abort();
  await expect(run).rejects.toMatchObject({ code: "cancelled" });
  expect(await redis.llen(`foldwise:${QUEUE_NAME}:wait`)).toBe(0);
  await until(async () => (await activeCount()) === 0);
  expect(await stored()).toEqual([]);
});

test("a task's error arrives as it does from a thread, and an unknown or local job is refused", async () => {
  const strict = (executor) => crossValidate(linear("mpg ~ name", { unseen: "error" }), cars, { executor });
  await withExecutor(async (executor) => {
    await expect(strict(executor)).rejects.toMatchObject({ code: "unseen-level" });
    for (const job of ["unheard-of", "forest"]) {
      const batch = { job, shared: {}, inputs: [0], seed: 1 };
      await expect(executor.run(batch, () => {})).rejects.toThrow(`This worker knows no job "${job}".`);
    }
  });
});

test("the result is the same when the server restarts empty", async () => {
  const run = withExecutor(slowOn);
  await until(async () => (await finishedCount()) > 1);
  await servers[0].kill();
  await startServer(port, "--requirepass", "secret");
  expect(await run).toEqual(local.slow);
});

test("the result is the same when a worker is killed in the middle of a task", async () => {
  const run = withExecutor(slowOn);
  await until(async () => (await finishedCount()) > 1 && (await activeCount()) === 2);
  await workers[0].kill();
  expect(await run).toEqual(local.slow);
});

test("Ctrl-C ends a busy worker, and the client says when no worker is left", async () => {
  const run = withExecutor((executor) => crossValidate(endless, cars, { ...plan, executor }));
  await until(async () => (await activeCount()) === 1);
  const { code, stderr } = await workers[1].kill("SIGINT");
  expect({ code, showsPassword: stderr.includes("secret") }).toEqual({ code: 0, showsPassword: false });
  await expect(run).rejects.toThrow(`No worker is connected to redis://127.0.0.1:${port}.`);
  expect(await stored()).toEqual([]);
});
