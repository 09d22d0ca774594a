import { expect, test } from "vitest";
import { allRows } from "../../src/common/index.ts";
import { createContext } from "../../src/execution/index.ts";
import { boost, kFold, random, table, tuned } from "../../src/index.ts";
import { briefContext, coreOf, prepareFit } from "../../src/learner/index.ts";
import { formulaFor, jobs, mean, outputsOf, simulate } from "./support.ts";

const data = simulate(400);
const { family } = boost;
const context = briefContext(createContext({ threads: 1 }));

/** The first 300 rows train, and the others are held out. */
function fold(learner) {
  const rows = allRows(data.rowCount);
  return { ...prepareFit(learner.spec, data, rows.slice(0, 300), context), heldOut: rows.slice(300) };
}

test.each(jobs)("the path equals separate fits for $response with $options", async ({ response, options }) => {
  const shared = { ...options, rowShare: 0.7, featureShare: 0.75, leaves: 5, patience: 3 };
  const candidates = [12, 1, undefined, 5].map((trees) => ({ ...shared, trees }));
  const { training, heldOut } = fold(boost(formulaFor(response), shared));
  const outputs = await family.path.predict(training, candidates, heldOut, context);
  for (const [at, candidate] of candidates.entries()) {
    const model = await boost(formulaFor(response), candidate).fit(data.take(training.rows));
    expect([...outputs[at].values]).toEqual(outputsOf(model, data.take(heldOut)));
  }
});

test("bins and trees ignore the frame's other rows", async () => {
  const { training, heldOut } = fold(boost(formulaFor("y")));
  const values = training.frame.values.map((cells) => cells.map((cell, row) => (row >= heldOut[0] ? 0 : cell)));
  const altered = { ...training, frame: { ...training.frame, values } };
  expect(await family.fit(altered, { bins: 16 }, context)).toEqual(await family.fit(training, { bins: 16 }, context));
});

test.each(jobs)("early stopping refits $response with $options on all rows", async ({ response, options }) => {
  const stopped = await boost(formulaFor(response), { ...options, leaves: 6 }).fit(data);
  const fixed = await boost(formulaFor(response), { ...options, leaves: 6, trees: stopped.trees }).fit(data);
  expect(stopped.trees).toBeGreaterThan(20);
  expect(stopped.trees).toBeLessThan(1000);
  expect(outputsOf(stopped, data)).toEqual(outputsOf(fixed, data));
  expect(String(stopped)).toContain("by early stopping on 400 held-out rows");
});

test("early stopping learns little from noise, also when a bootstrap repeats rows", async () => {
  const stream = random(3);
  const noise = table({ x: stream.normal(500), z: stream.normal(500), y: stream.normal(500) });
  expect((await boost("y ~ .").fit(noise)).trees).toBeLessThan(10);
  const repeated = Int32Array.from({ length: 2000 }, (_row, at) => at % 500);
  const { training } = prepareFit(boost("y ~ .").spec, noise, repeated, context);
  expect((await family.fit(training, {}, context)).trees.roots.length).toBeLessThan(10);
});

test("a fit that is still improving at the last round says so", async () => {
  const model = await boost("y ~ a", { learningRate: 1e-6, leaves: 2 }).fit(simulate(12));
  expect(model.notes.join()).toContain("still falling");
});

test("subsampling follows the seed, and rows left out of a round are still updated", async () => {
  const learner = boost(formulaFor("y"), { trees: 80, rowShare: 0.3, featureShare: 0.5, leaves: 6 });
  const rows = simulate(3000).toObjects();
  const [first, again, other] = await Promise.all(
    [1, 1, 2].map(async (seed) => (await learner.fit(rows, { seed })).predict(rows)),
  );
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
  expect(Math.sqrt(mean(first.map((value, at) => (value - rows[at].y) ** 2)))).toBeLessThan(0.45);
});

test("the default grid leaves given options alone, and fewer splits are simpler", async () => {
  const model = await tuned(boost(formulaFor("y"), { leaves: 4 }), { resampling: kFold(3) }).fit(data, { threads: 1 });
  const tried = model.tuning.candidates.map(({ options }) => options);
  expect(tried.every((options) => Object.keys(options).join() === "trees")).toBe(true);
  expect(model.trees).toBe(tried[model.tuning.chosen].trees);
  expect(family.compareSimplicity({ trees: 100, leaves: 2 }, { trees: 10, leaves: 31 })).toBeLessThan(0);
});

test.each([jobs[0], ...jobs.slice(4)])(
  "contributions add up to the score for $response",
  async ({ response, options }) => {
    const model = await boost(formulaFor(response), {
      ...options,
      trees: 10,
      positive: response === "two" ? "no" : undefined,
    }).fit(data);
    const few = data.take([0, 1, 2, 3, 4]);
    const { fit } = coreOf(model);
    const { frame, rows } = fit.encode(few);
    const { baseline, values, scale } = family.contributions(fit, frame, rows);
    const expected = outputsOf(model, few);
    for (const row of rows) {
      const scores = Array.from(baseline, (start, output) => {
        const at = 4 * (row * baseline.length + output);
        return start + 4 * mean(values.slice(at, at + 4));
      });
      const odds = scores.map(Math.exp);
      const first = { y: scores[0], count: odds[0], two: odds[0] / (1 + odds[0]), three: odds[0] / (3 * mean(odds)) };
      expect(first[response]).toBeCloseTo(expected[row * Math.max(1, model.classes.length)], 10);
    }
    expect(scale).toBe({ y: "response", count: "log" }[response] ?? "log-odds");
  },
);

test("roots carried over from the last tree's leaves equal those summed from the rows", async () => {
  const large = simulate(20_000, 1, 300);
  const options = {
    trees: 150,
    leaves: 6,
    maxDepth: 3,
    weights: "w",
    featureShare: 0.75,
    monotone: { b: "increasing" },
  };
  const predict = async (rowShare) =>
    (await boost(formulaFor("y"), { ...options, rowShare }).fit(large)).predict(large);
  // Any share below 1 rules carrying out, and this one still draws every row.
  const [carried, summed] = [await predict(1), await predict(1 - 1e-12)];
  expect(Math.max(...carried.map((value, at) => Math.abs(value - summed[at])))).toBeLessThan(1e-5);
});
