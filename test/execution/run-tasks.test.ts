import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { createContext, runTasks } from "../../src/execution/index.ts";
import { squares } from "./jobs.ts";

// Real threads, which know the jobs of this test.
vi.mock("node:worker_threads", async (original) => {
  const threads = await original();
  class Worker extends threads.Worker {
    constructor(_file, options) {
      super(new URL("./worker.mjs", import.meta.url), options);
    }
  }
  return { ...threads, Worker };
});

const inputs = Array.from({ length: 50 }, (_input, index) => index);
const sharedCells = () => new Int32Array(new SharedArrayBuffer(8));
const run = (shared, options, taskOptions) =>
  runTasks(
    squares,
    { cells: sharedCells(), ...shared },
    inputs,
    createContext({ threads: 2, ...options }),
    taskOptions,
  );

test("shares the tasks with a thread, keeps their order and reports progress", async () => {
  const progress = [];
  const outputs = await run({}, { seed: 5, onProgress: (step) => progress.push(step) }, { stage: "squaring" });
  expect(outputs.map(({ square }) => square)).toEqual(inputs.map((input) => input ** 2));
  expect(new Set(outputs.map(({ isMainThread }) => isMainThread))).toEqual(new Set([true, false]));
  expect(new Set(outputs.map(({ seed }) => seed))).toEqual(new Set([5]));
  expect(progress).toEqual([...inputs, 50].map((done) => ({ stage: "squaring", done, total: 50 })));
});

test("stays on the calling thread when told to", async () => {
  const outputs = await run({ cells: sharedCells().fill(1) }, { threads: 1 });
  expect(outputs.every(({ isMainThread }) => isMainThread)).toBe(true);
});

test("passes on a thread's error with its code", async () => {
  await expect(run({ onThread: "refuse" })).rejects.toMatchObject({
    code: "bad-data",
    message: "Refused on a thread.",
  });
});

test("turns a thread's death into an error, and recovers", async () => {
  await expect(run({ onThread: "exit" })).rejects.toMatchObject({
    code: "worker-failed",
    message: expect.stringContaining("code 7"),
  });
  expect(await run()).toHaveLength(50);
});

test("stops a busy thread on a signal", async () => {
  const cells = sharedCells();
  const controller = new AbortController();
  const running = run({ cells, onThread: "spin" }, { signal: controller.signal });
  while (Atomics.load(cells, 1) === 0) await sleep(5);
  controller.abort();
  await expect(running).rejects.toMatchObject({ code: "cancelled" });
  await vi.waitFor(
    async () => {
      const before = Atomics.load(cells, 1);
      await sleep(100);
      expect(Atomics.load(cells, 1)).toBe(before);
    },
    { timeout: 20_000 },
  );
});

test("hands the batch to an executor, unless the job is local", async () => {
  const executor = {
    run: async (batch, onOutput) => {
      for (const index of [1, 0]) onOutput(index, `${batch.job} ${batch.inputs[index]}`);
    },
  };
  const context = createContext({ executor, threads: 1 });
  const shared = { cells: sharedCells().fill(1) };
  expect(await runTasks(squares, shared, [3, 4], context)).toEqual(["squares 3", "squares 4"]);
  expect(await runTasks({ ...squares, local: true }, shared, [3], context)).toMatchObject([{ square: 9 }]);
});

test("refuses bad run options", () => {
  expect(() => createContext({ threads: 0 })).toThrow(/"threads" option of fit must be a whole number from 1/);
  expect(() => createContext({ sead: 1 })).toThrow(/Did you mean "seed"/);
});
