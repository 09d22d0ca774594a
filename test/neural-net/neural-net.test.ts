import { expect, test } from "vitest";
import { evaluate, kFold, neuralNet, partialDependence, random, readTable, table, tuned } from "../../src/index.ts";
import { numbersOf, sampleRows } from "../conformance/learners.ts";
import { close } from "../metrics/close.ts";

/** A saddle, of which a linear model explains nothing. The noise has a standard deviation of 0.1. */
function saddle(count, seed) {
  const stream = random(seed);
  const draw = () => Float64Array.from({ length: count }, () => 2 * stream.uniform() - 1);
  const [a, b] = [draw(), draw()];
  return table({ a, b, y: a.map((value, row) => value * b[row] + 0.1 * stream.normal()) });
}

test.each([
  {},
  { hidden: [8, 6] },
  { activation: "relu", hidden: 20 },
  { solver: "adam" },
  { solver: "adam", hidden: [16, 16], activation: "relu" },
  { solver: "adam", activation: "tanh", earlyStopping: false, iterations: 40 },
])("%o learns a saddle nearly down to the noise", async (options) => {
  const model = await neuralNet("y ~ a + b", options).fit(saddle(3000, 1), { threads: 1 });
  expect(evaluate(model, saddle(1000, 2)).metrics.rmse).toBeLessThan(0.11);
});

test("a large table gets mini-batches, and early stopping ends them", async () => {
  const model = await neuralNet("y ~ a + b").fit(saddle(51_000, 3));
  expect(model).toMatchObject({ solver: "adam", converged: true });
  expect(evaluate(model, saddle(1000, 2)).metrics.rmse).toBeLessThan(0.11);
});

test("early stopping keeps a large network without decay from memorising noise", async () => {
  const options = { solver: "adam", hidden: [40, 40], activation: "relu", decay: 0 };
  const errorOf = async (more) => {
    const model = await neuralNet("answer ~ a + b + c", { ...options, ...more }).fit(sampleRows(300, 1));
    return evaluate(model, sampleRows(1000, 2)).metrics.logLoss;
  };
  expect(await errorOf({})).toBeLessThan(0.8 * (await errorOf({ earlyStopping: false })));
});

test("the layers that it shows reproduce its predictions", async () => {
  const rows = [-1, 0, 1].map((x) => ({ x, y: x > 0 }));
  const model = await neuralNet("y ~ x", { hidden: [3, 2], decay: 0.01 }).fit(rows);
  const sums = (layer, inputs) =>
    layer.map(({ bias, weights }) => weights.reduce((sum, weight, at) => sum + weight * inputs[at], bias));
  const [first, second, output] = model.layers();
  const [odds] = sums(output, sums(second, sums(first, [0.6]).map(Math.tanh)).map(Math.tanh));
  expect(model.probabilities([{ x: 0.6 }])[0].true).toBeCloseTo(1 / (1 + Math.exp(-odds)), 12);
});

test.each(["lbfgs", "adam"])("%s follows the weights", async (solver) => {
  const rows = Array.from({ length: 400 }, (_row, index) => ({ x: index % 5, y: index % 2, w: index % 2 ? 900 : 100 }));
  const model = await neuralNet("y ~ x", { solver, weights: "w" }).fit(rows);
  expect([...model.predict(rows.slice(0, 5))]).toEqual(close(Array(5).fill(0.9), 1));
});

test("units and offsets change nothing", async () => {
  const rows = sampleRows(150, 1);
  const moved = rows.map((row) => ({ ...row, a: row.a + 1e6, b: row.b * 1e-200, c: row.c * 1e200 }));
  const learner = neuralNet("kind ~ a + b + c + group", { iterations: 20 });
  expect(numbersOf(await learner.fit(moved), moved)).toEqual(close(numbersOf(await learner.fit(rows), rows), 6));
});

test.each([{ iterations: 30 }, { iterations: 3, batchSize: 400 }])(
  "threads give the same bits with %o",
  async (options) => {
    const data = saddle(8000, 4);
    const learner = neuralNet("y ~ a + b", { hidden: [30, 30], ...options });
    const { layers } = await learner.fit(data, { threads: 1 });
    // The first run starts the threads, which may then be too late to help it.
    for (const threads of [2, 3]) expect((await learner.fit(data, { threads })).layers()).toEqual(layers());
  },
);

test("a long fit can be cancelled", async () => {
  const slow = neuralNet("y ~ a + b", { hidden: 200, earlyStopping: false, iterations: 1e9 });
  await expect(slow.fit(saddle(8000, 4), { signal: AbortSignal.timeout(100) })).rejects.toMatchObject({
    code: "cancelled",
  });
});

test("bad sizes are refused", async () => {
  for (const hidden of [0, 1.5, [], [3, "4"], "10"])
    expect(() => neuralNet("y ~ a", { hidden })).toThrow(/"hidden" option/);
  await expect(neuralNet("y ~ a", { hidden: [5000, 5000] }).fit(saddle(10, 1))).rejects.toThrow(/25,020,001 weights/);
});

test("it is tuned and explained", async () => {
  const cars = await readTable("data/auto.csv");
  const model = await tuned(neuralNet("mpg ~ weight + year"), { resampling: kFold(3), rule: "oneSE" }).fit(cars);
  expect(model.tuning.candidates).toHaveLength(12);
  expect(model.hidden).toEqual([2]);
  expect(String(partialDependence(model, cars, "weight"))).toContain("weight");
  expect(String(model)).toMatch(
    /A 2-2-1 network of logistic units, with 9 weights and decay [\d.]+\n\d+ steps of L-BFGS, converged/,
  );
});
