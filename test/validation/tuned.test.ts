import { describe, expect, it } from "vitest";
import {
  chooseThreshold,
  crossValidate,
  elasticNet,
  folds,
  kFold,
  knn,
  lasso,
  linear,
  loadModel,
  logistic,
  modelToBytes,
  pca,
  random,
  rollingOrigin,
  table,
  tree,
  tuned,
} from "../../src/index.ts";
import { cars, close, degrees, ownError, penguins, r, sequence } from "./support.ts";

const straight = linear("mpg ~ horsepower");
const byDegree = (options) => tuned(straight, { grid: { formula: degrees(6) }, metric: "mse", ...options });
const optionsOf = ({ tuning }) => tuning.candidates.map(({ options }) => options);

describe("choosing", () => {
  it("scores formulas as R does, and refits the best or the simplest within one standard error", async () => {
    const best = await byDegree().fit(cars);
    const simple = await byDegree({ rule: "oneSE" }).fit(cars);
    expect(best.tuning.candidates.map(({ metrics }) => metrics.mse)).toMatchObject(close(r.byDegree, 8));
    const least = r.byDegree.toSorted((first, second) => first.mean - second.mean)[0];
    expect(best.formula).toBe(degrees(6)[r.byDegree.indexOf(least)]);
    expect(simple.formula).toBe(degrees(6)[r.byDegree.findIndex(({ mean }) => mean <= least.mean + least.se)]);
    expect(simple.coefficients).toEqual((await linear(simple.formula).fit(cars)).coefficients);
  });

  it("weighs folds by their rows on request", async () => {
    const { tuning } = await tuned(straight, { metric: "mse", averageBy: "rows" }).fit(cars);
    expect(tuning.candidates[0].metrics.mse).toMatchObject(close(r.byRows));
  });

  it("gives a tie to the simpler candidate, in any order", async () => {
    const data = table({ x: sequence(40, (row) => row + (row < 20 ? 0 : 100)), y: sequence(40, (row) => row < 20) });
    for (const k of [
      [1, 5, 3],
      [5, 3, 1],
    ]) {
      expect((await tuned(knn("y ~ x"), { grid: { k } }).fit(data)).tuning.options).toEqual({ k: 5 });
    }
  });

  it("tunes on pooled AUC when folds lack a class, and says so", async () => {
    const data = table({ x: [...sequence(18, (row) => row), 16.5, 19], y: sequence(20, (row) => (row < 18 ? 0 : 1)) });
    const learner = knn("y ~ x", { task: "classification" });
    const model = await tuned(learner, { grid: { k: [15, 3] }, metric: "auc", resampling: kFold(5) }).fit(data);
    const { auc } = model.tuning.candidates[model.tuning.chosen].metrics;
    expect([model.tuning.options.k, auc.mean, auc.folds.filter(Number.isNaN).length]).toEqual([3, auc.pooled, 3]);
    expect(String(model)).toMatch(/pooled predictions.*auc/);
  });

  it("never lets an undefined score win", async () => {
    const isFlat = ({ predicted }) => Math.max(...predicted) - Math.min(...predicted) < 5;
    const metric = { ...ownError, score: (scored) => (isFlat(scored) ? NaN : ownError.score(scored)) };
    const model = await tuned(straight, { grid: { formula: ["mpg ~ 1", "mpg ~ year"] }, metric, rule: "oneSE" }).fit(
      cars,
    );
    expect([model.formula, model.tuning.candidates[0].metrics.own.mean]).toEqual(["mpg ~ year", NaN]);
    await expect(byDegree({ metric: { ...ownError, score: () => NaN } }).fit(cars)).rejects.toThrow(
      "undefined for every candidate",
    );
  });

  it("passes over a candidate that cannot be fitted", async () => {
    const few = cars.take(sequence(12, (row) => 30 * row));
    const { tuning } = await tuned(straight, { grid: { formula: ["mpg ~ poly(weight, 10)", "mpg ~ weight"] } }).fit(
      few,
    );
    expect([tuning.options.formula, tuning.notes]).toEqual([
      "mpg ~ weight",
      expect.arrayContaining([expect.stringMatching(/1 candidate could not be fitted.*In fold 1 of 10/)]),
    ]);
  });
});

describe("candidates", () => {
  it("crosses lists, takes a list as it is, and reaches into steps", async () => {
    const learner = knn("mpg ~ . - name", { steps: [pca()] });
    const model = await tuned(learner, { grid: { k: [3, 9], "pca.count": [1, 4] } }).fit(cars);
    const expected = [
      [3, 1],
      [9, 1],
      [3, 4],
      [9, 4],
    ].map(([k, count]) => ({ k, "pca.count": count }));
    expect(optionsOf(model)).toEqual(expected);
    const alone = await crossValidate(knn("mpg ~ . - name", { k: 9, steps: [pca({ count: 1 })] }), cars);
    expect(model.tuning.candidates[1].metrics.rmse).toEqual(close(alone.metrics.rmse));
    expect(optionsOf(await tuned(learner, { grid: expected.slice(1) }).fit(cars))).toEqual(expected.slice(1));
  });

  it("searches at random, by the seed, keeping whole options whole", async () => {
    const grid = { cp: { from: 1e-4, to: 0.1, scale: "log" }, minLeaf: { from: 1, to: 20 }, maxDepth: [3, 6] };
    const search = async (seed) =>
      optionsOf(await tuned(tree("mpg ~ weight"), { grid, samples: 30, resampling: kFold(2) }).fit(cars, { seed }));
    const drawn = await search(1);
    expect(drawn).toHaveLength(30);
    expect(drawn.every(({ cp, minLeaf }) => cp >= 1e-4 && cp < 0.1 && Number.isInteger(minLeaf) && minLeaf <= 20)).toBe(
      true,
    );
    expect(drawn.filter(({ cp }) => cp < 0.01).length).toBeGreaterThan(12);
    expect([await search(1), await search(2)]).toEqual([drawn, expect.not.arrayContaining(drawn)]);
  });

  it("re-tunes a tuned learner, and still fills in what the new grid leaves open", async () => {
    const retuned = await tuned(lasso("mpg ~ . - name"), { rule: "oneSE", resampling: kFold(4) }).fit(cars);
    expect(retuned.tuning).toMatchObject({ rule: "oneSE", resampling: "4-fold cross-validation" });
    const crossed = optionsOf(await tuned(elasticNet("mpg ~ . - name"), { grid: { alpha: [0.2, 0.8] } }).fit(cars));
    expect(new Set(crossed.map(({ alpha }) => alpha))).toEqual(new Set([0.2, 0.8]));
    expect(crossed.every(({ lambda }) => lambda > 0)).toBe(true);
  });

  const hundred = sequence(100, (index) => index + 1);
  it.each([
    [
      { grid: { minLeaf: hundred, minSplit: hundred, maxDepth: hundred, surrogates: hundred } },
      "100,000,000 candidates, and the limit is 10,000",
    ],
    [{ grid: { minLeef: [1] } }, 'Did you mean "minLeaf"?'],
    [{ grid: { minLeaf: [0.5] } }, "must be a whole number"],
    [{ grid: { cp: 0.1 } }, "must be a list"],
    [{ grid: { cp: [] } }, "at least one value"],
    [{ grid: { cp: { from: 0, to: 1 } } }, 'set "samples"'],
    [{ grid: { cp: { from: 0, to: 1, scale: "log" } }, samples: 3 }, "above 0 on a log scale"],
    [{ grid: { "pca.count": [1] } }, "which no step of the learner has"],
    [{ grid: { weights: ["w"] } }, "cannot be tuned"],
    [{ grid: { formula: ["y ~ ("] } }, "y ~ ("],
  ])("refuses a bad grid before it sees data (%#)", (options, message) => {
    expect(() => tuned(tree("y ~ ."), options)).toThrow(message);
  });

  it("refuses formulas with different responses", async () => {
    await expect(byDegree({ grid: { formula: ["mpg ~ year", "weight ~ year"] } }).fit(cars)).rejects.toThrow(
      "do not compare",
    );
  });
});

describe("nested", () => {
  it.each([
    ["a default grid", tuned(tree("mpg ~ . - name"), { resampling: kFold(4, { seed: 2 }) })],
    ["the user's own metric", byDegree({ metric: ownError, resampling: kFold(4, { seed: 2 }) })],
  ])("equals tuning by hand on each fold's training rows, with %s", async (_name, learner) => {
    const foldOf = random(3).sample(3, cars.rowCount, { replace: true });
    const result = await crossValidate(learner, cars, { resampling: folds(foldOf), threads: 2 });
    for (const [fold, { rows, predictions, options }] of result.folds.entries()) {
      const model = await learner.fit(cars.filter((_, row) => foldOf[row] !== fold));
      expect([predictions, options]).toEqual(close([[...model.predict(cars.take(rows))], model.tuning.options]));
    }
  });

  it("keeps outer groups together, so that memorising a group does not pay", async () => {
    const stream = random(1);
    const people = sequence(40, (g) => ({ g, x: stream.normal(), y: stream.normal() }));
    const copies = sequence(200, (row) => ({ ...people[row % 40], x: people[row % 40].x + 1e-6 * stream.normal() }));
    const learner = tuned(knn("y ~ x"), { grid: { k: [1, 60] } });
    const chosen = async (resampling) =>
      (await crossValidate(learner, copies, { resampling })).folds.map(({ options }) => options.k);
    expect([await chosen(kFold(3)), await chosen(kFold(3, { group: "g" }))]).toEqual([
      [1, 1, 1],
      [60, 60, 60],
    ]);
  });

  it("gives the default outer plan the groups and times that the inner one names", async () => {
    const planFor = async (resampling) => (await crossValidate(tuned(straight, { resampling }), cars)).resampling;
    expect(await planFor(kFold(3, { group: "origin" }))).toBe('3-fold cross-validation, grouped by "origin"');
    expect(await planFor(rollingOrigin({ time: "year" }))).toBe('rolling origin, in order of "year"');
  });

  it("keeps the outer order of time", async () => {
    const data = cars.select("mpg", "horsepower", "year");
    const resampling = rollingOrigin({ time: "year", initial: 12 });
    const [{ options }] = (await crossValidate(byDegree({ resampling: kFold(3) }), data, { resampling })).folds;
    const byHand = await byDegree({ resampling: rollingOrigin({ time: "year", folds: 3 }) }).fit(
      data.filter(({ year }) => year < 82),
    );
    expect(options).toEqual(byHand.tuning.options);
  });

  it("sends plain data to an executor", async () => {
    const { workerJobs } = await import("../../src/study/jobs.ts");
    const { createContext } = await import("../../src/execution/index.ts");
    const run = async (batch, onOutput) => {
      const { job, shared, inputs, seed } = structuredClone(batch);
      const runTask = (await workerJobs()).find(({ name }) => name === job).start(shared);
      for (const index of [...inputs.keys()].reverse()) {
        onOutput(index, structuredClone(await runTask(inputs[index], createContext({ seed, threads: 1 }))));
      }
    };
    const options = { resampling: kFold(3), seed: 5 };
    const elsewhere = await crossValidate(byDegree(), cars, { ...options, executor: { run } });
    expect(elsewhere.folds).toEqual((await crossValidate(byDegree(), cars, options)).folds);
  });
});

describe("the model", () => {
  it("prints its candidates, also after saving and loading", async () => {
    const model = await byDegree({ grid: { formula: degrees(5) }, rule: "oneSE", metrics: ["mae"] }).fit(cars);
    const loaded = await loadModel(await modelToBytes(model));
    expect([loaded.tuning, String(loaded)]).toEqual([model.tuning, String(model)]);
    expect(String(loaded.tuning)).toMatchInlineSnapshot(`
      "Tuning by 10-fold cross-validation on 392 rows (5 candidates)
      formula                         mse        SE       mae
      mpg ~ poly(horsepower, 1)  24.15657   2.20274  3.844129
      mpg ~ poly(horsepower, 2)  19.17509    2.5134  3.265725  <- chosen
      mpg ~ poly(horsepower, 3)    19.196  2.533641  3.270741
      mpg ~ poly(horsepower, 4)  19.30212  2.544377  3.291465
      mpg ~ poly(horsepower, 5)  18.90594  2.557486  3.256252  <- best
      Chosen: formula = mpg ~ poly(horsepower, 2), which is the simplest within one standard error of the smallest mse."
    `);
  });

  it("offers its held-out predictions for choosing a threshold", async () => {
    const learner = logistic("sex ~ body_mass");
    const { tuning } = await tuned(learner).fit(penguins);
    expect(chooseThreshold(tuning).threshold).toBe(chooseThreshold(await crossValidate(learner, penguins)).threshold);
  });
});
