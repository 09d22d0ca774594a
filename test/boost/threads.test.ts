import { expect, test } from "vitest";
import { Crew, createContext, crewBytes } from "../../src/execution/index.ts";
import { boost } from "../../src/index.ts";
import { planMemory } from "../../src/models/boost/fit/plan.ts";
import { formulaFor, jobs, simulate } from "./support.ts";

const data = simulate(60_000, 1, 300);

test.each([{ response: "y", options: { rowShare: 1 } }, jobs[0], jobs[1], jobs[6]])(
  "$response with $options is the same on any threads",
  async ({ response, options }) => {
    const learner = boost(formulaFor(response), { trees: 12, rowShare: 0.8, weights: "w", ...options });
    const { state } = (await learner.fit(data, { threads: 1 })).record;
    for (const threads of [2, 3]) expect((await learner.fit(data, { threads })).record.state).toEqual(state);
  },
);

test("a fit on threads can be cancelled, and the next one works", async () => {
  const controller = new AbortController();
  const onProgress = ({ done }) => done === 20 && controller.abort();
  const run = { threads: 2, signal: controller.signal, onProgress };
  await expect(boost(formulaFor("y"), { trees: 100_000 }).fit(data, run)).rejects.toMatchObject({ code: "cancelled" });
  expect((await boost(formulaFor("y"), { trees: 3 }).fit(data, { threads: 2 })).trees).toBe(3);
});

function crewOfTwo(phase) {
  const words = new Int32Array(new SharedArrayBuffer(crewBytes(phase.chunks, 2)));
  return [0, 1].map((member) => new Crew(words, [phase], member, 2));
}

test("the leader does every chunk when no helper comes, and a late helper leaves at once", async () => {
  const done = [];
  const phase = { chunks: 3, work: (chunk) => done.push(chunk) };
  const [leader, helper] = crewOfTwo(phase);
  await leader.lead(phase, createContext());
  await leader.lead(phase, createContext());
  leader.dismiss();
  helper.help();
  expect(done).toEqual([0, 1, 2, 0, 1, 2]);
});

test("the leader learns of a helper that died holding a chunk", async () => {
  const work = (chunk) => {
    if (chunk === 1) throw new Error("died");
    expect(() => helper.help()).toThrow("died");
  };
  const phase = { chunks: 2, work };
  const [leader, helper] = crewOfTwo(phase);
  const context = { ...createContext(), pause: () => Promise.reject(new Error("A thread died")) };
  await expect(leader.lead(phase, context)).rejects.toThrow("A thread died");
});

test("a fit that would not fit in the kernel's memory is refused by name", () => {
  const features = new Array(5000).fill({ kind: "numeric" });
  const cuts = features.map(() => new Float64Array(254));
  const plan = () =>
    planMemory(features, cuts, new Int32Array(500_000), new Int32Array(0), { outputs: 1, leaves: 31, threads: 2 });
  expect(plan).toThrow(/500,000 rows by 5,000 predictors with 31 leaves needs 5\.\d+ GB .* the limit is 4 GB/);
});
