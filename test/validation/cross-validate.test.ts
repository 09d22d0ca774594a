import { describe, expect, it } from "vitest";
import {
  baseline,
  bootstraps,
  confusionMatrix,
  crossValidate,
  folds,
  forest,
  holdout,
  impute,
  kFold,
  knn,
  leaveOneOut,
  linear,
  logistic,
  outOfBag,
  random,
  rollingOrigin,
  selectBest,
  standardize,
  table,
  tree,
} from "../../src/index.ts";
import { cars, close, ownError, penguins, r, sequence } from "./support.ts";

const straight = linear("mpg ~ horsepower");

describe("against R", () => {
  it("scores ten folds by default", async () => {
    const { first, ...mse } = r.straight;
    const result = await crossValidate(straight, cars);
    expect(result.metrics.mse).toEqual(close(mse));
    expect(result.predictions.slice(0, 5)).toEqual(close(first));
  });

  it("scores by the learner's weights", async () => {
    const { metrics } = await crossValidate(linear("mpg ~ horsepower", { weights: "cylinders" }), cars);
    expect(metrics.mse).toMatchObject(close(r.weighted));
  });

  it("leaves one out as cv.glm", async () => {
    const { metrics } = await crossValidate(linear("mpg ~ horsepower + factor(origin)"), cars, {
      resampling: leaveOneOut(),
    });
    expect(metrics.mse.mean).toBeCloseTo(r.leaveOneOut, 10);
  });

  it.each([
    ["outOfBag", r.caret.boot],
    [".632", r.caret.boot632],
  ])("gives caret's %s bootstrap estimate", async (estimate, expected) => {
    const resampling = bootstraps(25, { estimate, seed: r.foldSeed });
    const { metrics } = await crossValidate(linear("mpg ~ weight + year"), cars, { resampling });
    expect([metrics.rmse.mean, metrics.mae.mean]).toEqual(close([expected.RMSE, expected.MAE]));
  });
});

describe("small folds", () => {
  it("pools leave-one-out, where R² is one less SSE over SST", async () => {
    const data = table({ x: [1, 2, 3, 4, 5], y: [2, 4, 5, 4, 5] });
    const { metrics, notes } = await crossValidate(linear("y ~ x"), data, { resampling: leaveOneOut() });
    expect([metrics.mse.pooled, metrics.r2.pooled, metrics.r2.mean, metrics.rmse.mean ** 2]).toEqual(
      close([1.4563776, -0.213648, -0.213648, 1.4563776], 6),
    );
    expect(notes).toEqual([expect.stringMatching(/pooled predictions.*rmse, r2/)]);
  });

  it("finishes when a fold holds a whole level, and reports it", async () => {
    const data = table({ g: ["a", "a", "b", "b", "c"], y: [1, 3, 10, 12, 20] });
    const result = await crossValidate(linear("y ~ g"), data, { resampling: leaveOneOut() });
    expect([...result.predictions, result.metrics.mse.pooled]).toEqual(close([3, 1, 12, 10, 6.5, 39.65]));
    expect(result.predictions.unseen).toEqual([{ column: "g", level: "c", count: 1 }]);
    await expect(crossValidate(linear("y ~ g", { unseen: "error" }), data)).rejects.toMatchObject({
      code: "unseen-level",
    });
  });

  it("aligns classes by label when a fold lacks one", async () => {
    const data = table({ y: ["a", "b", "b", "c", "c", "c"] });
    const { probabilities } = await crossValidate(baseline("y ~ 1"), data, { resampling: leaveOneOut() });
    expect(probabilities.slice(0, 2)).toEqual(
      close([
        { a: 0, b: 0.4, c: 0.6 },
        { a: 0.2, b: 0.2, c: 0.6 },
      ]),
    );
  });

  it("predicts the only class that a fold has left", async () => {
    const data = table({ x: [1, 2, 3, 4, 5], y: [true, true, false, true, true] });
    const result = await crossValidate(logistic("y ~ x"), data, { resampling: leaveOneOut() });
    expect([result.predictions[2], result.probabilities[2]]).toEqual([true, { false: 0, true: 1 }]);
  });

  it("gives one holdout the standard error of its rows' mean", async () => {
    const {
      metrics,
      folds: [{ rows, predictions }],
    } = await crossValidate(straight, cars, { resampling: holdout({ trainCount: 350 }) });
    const mpg = cars.column("mpg");
    const errors = rows.map((row, index) => Math.abs(mpg[row] - predictions[index]));
    const squares = errors.reduce((sum, error) => sum + (error - metrics.mae.mean) ** 2, 0);
    expect(metrics.mae.se).toBeCloseTo(Math.sqrt(squares / 41 / 42), 10);
  });
});

describe("rows", () => {
  it("gives null for rows that it left out, and says how many", async () => {
    const result = await crossValidate(linear("body_mass ~ sex"), penguins);
    expect(result.predictions.map((value) => value === null)).toEqual(
      penguins.column("sex").map((sex) => sex === null),
    );
    expect([result.rowCount, result.notes[0]]).toEqual([333, expect.stringContaining("11 rows")]);
    const scoredWith = async (step) =>
      (await crossValidate(linear("body_mass ~ sex", { steps: [step] }), penguins)).rowCount;
    expect([await scoredWith(impute()), await scoredWith(standardize())]).toEqual([342, 333]);
  });

  it("averages the predictions of repeats", async () => {
    const result = await crossValidate(straight, cars, { resampling: kFold(3, { repeats: 2 }) });
    const [one, other] = result.folds.flatMap(({ rows, predictions }) => predictions[rows.indexOf(7)] ?? []);
    expect([result.predictions[7], result.metrics.mse.folds.length]).toEqual([(one + other) / 2, 6]);
  });

  it("leaves the columns of groups, times and folds out of the dot", async () => {
    const data = cars.select("mpg", "weight", "year");
    for (const resampling of [kFold(4, { group: "year" }), rollingOrigin({ time: "year" }), folds("year")]) {
      const [dot, named] = await Promise.all(
        ["mpg ~ .", "mpg ~ weight"].map((formula) => crossValidate(linear(formula), data, { resampling })),
      );
      expect(dot.predictions).toEqual(named.predictions);
    }
  });

  it("scores a forest on its out-of-bag rows", async () => {
    const learner = forest("mpg ~ . - name", { trees: 50 });
    const { metrics } = await crossValidate(learner, cars, { resampling: outOfBag() });
    expect(metrics.mse.mean).toBeCloseTo((await learner.fit(cars)).outOfBag.error, 10);
    await expect(crossValidate(straight, cars, { resampling: outOfBag() })).rejects.toThrow(
      "linear has no out-of-bag rows",
    );
    const selecting = forest("mpg ~ . - name", { steps: [selectBest({ count: 2 })] });
    await expect(crossValidate(selecting, cars, { resampling: outOfBag() })).rejects.toThrow("see every row");
  });
});

it("finds nothing in noise, though columns selected before the folds seem to", async () => {
  const stream = random(1);
  const columns = Object.fromEntries(sequence(1000, (column) => [`x${column}`, stream.normal(40)]));
  const data = table({ ...columns, y: sequence(40, (row) => "ab"[row % 2]) });
  const learner = knn("y ~ .", { k: 3, steps: [selectBest({ count: 20 })] });
  const accuracyOf = async (each) =>
    (await crossValidate(each, data, { resampling: kFold(5, { repeats: 4 }) })).metrics.accuracy.mean;
  const selected = (await learner.fit(data)).record.pipeline.layout.features.map(({ name }) => name);
  expect(Math.abs((await accuracyOf(learner)) - 0.5)).toBeLessThan(0.16);
  expect(await accuracyOf(knn({ response: "y", predictors: selected }, { k: 3 }))).toBeGreaterThan(0.85);
});

describe("running", () => {
  it("gives the same bits on any number of threads", async () => {
    const learner = forest("species ~ .", { trees: 200 });
    const [one, three] = [
      await crossValidate(learner, penguins, { threads: 1 }),
      await crossValidate(learner, penguins, { threads: 3 }),
    ];
    expect([three.metrics, three.probabilities]).toEqual([one.metrics, one.probabilities]);
  });

  it("reports progress, and stops when cancelled", async () => {
    const seen = [];
    await crossValidate(tree("mpg ~ weight"), cars, { onProgress: (progress) => seen.push(progress) });
    expect(seen).toEqual(sequence(11, (done) => ({ stage: "Cross-validating", done, total: 10 })));
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort() };
    await expect(crossValidate(tree("mpg ~ weight"), cars, options)).rejects.toMatchObject({ code: "cancelled" });
  });

  it("takes the user's own metric, and feeds the curves and tables", async () => {
    const { metrics } = await crossValidate(straight, cars, { metrics: ["mae", ownError] });
    expect(metrics).toEqual(close({ mae: metrics.mae, own: metrics.mae }));
    const result = await crossValidate(tree("species ~ ."), penguins);
    expect(confusionMatrix(result).accuracy).toBe(result.metrics.accuracy.pooled);
  });

  it("prints", async () => {
    expect(String(await crossValidate(straight, cars, { metrics: ["mse"] }))).toMatchInlineSnapshot(`
      "linear: mpg ~ horsepower
      Regression of mpg on 392 rows, by 10-fold cross-validation

            Mean     SE  Pooled
      mse  24.16  2.203   24.14"
    `);
  });

  it("names a mistake", async () => {
    await expect(crossValidate(await straight.fit(cars), cars)).rejects.toThrow("not a fitted model");
    await expect(crossValidate(straight, cars, { resampling: 10 })).rejects.toThrow("a plan such as kFold(10)");
    await expect(crossValidate(straight, cars, { metrics: ["auc"] })).rejects.toThrow("is for classification");
    await expect(crossValidate(straight, cars.take([0]))).rejects.toMatchObject({ code: "too-little-data" });
  });
});
