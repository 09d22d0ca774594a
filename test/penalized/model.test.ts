import { expect, test } from "vitest";
import {
  contributions,
  elasticNet,
  lasso,
  linear,
  loadModel,
  logistic,
  modelToBytes,
  readTable,
  ridge,
  table,
  tuned,
} from "../../src/index.ts";
import { largestGap, simulate } from "./problems.ts";

const line = table({ x: [1, 2, 3, 4, 5], y: [2, 4, 5, 4, 5] });
const cars = await readTable("data/auto.csv");
const estimates = ({ coefficients }) => coefficients.map(({ estimate }) => estimate);

test("one predictor is enough", async () => {
  const model = await lasso("y ~ x", { lambda: 0.1 }).fit(line);
  expect(estimates(model)).toEqual([expect.closeTo(2.412132, 6), expect.closeTo(0.5292893, 7)]);
  expect(String(model)).toMatchInlineSnapshot(`
    "lasso: y ~ x
    Regression of y on 5 rows

    Family gaussian, alpha 1, lambda 0.1

                 Estimate
    (Intercept)   2.41213
    x            0.529289

    Not zero: 1 of 1 column
    Deviance explained in training: 59.17%"
  `);
});

test("none is enough too, and so is a constant response", async () => {
  expect(estimates(await lasso("y ~ 1").fit(line))).toEqual([4]);
  expect(estimates(await ridge("y ~ x").fit(table({ x: [1, 2, 3], y: [7, 7, 7] })))).toEqual([7, 0]);
});

test("a column far from zero or in tiny units keeps its digits", async () => {
  const far = await lasso("y ~ I(x + 1700000000)", { lambda: 0.1 }).fit(line);
  expect(estimates(far)[1]).toBeCloseTo(0.5292893, 7);
  expect(far.predict([{ x: 0 }])[0]).toBeCloseTo(2.412132, 6);
  expect(estimates(await lasso("y ~ I(x / 1e100)", { lambda: 0.1 }).fit(line))[1] / 1e100).toBeCloseTo(0.5292893, 7);
});

test("the lasso gives all of an effect to the first of two copies, and ridge shares it", async () => {
  const formula = "y ~ x + I(3 * x)";
  expect(estimates(await lasso(formula, { lambda: 0.1 }).fit(line)).slice(1)).toEqual([
    expect.closeTo(0.5292893, 7),
    0,
  ]);
  const [, first, second] = estimates(await ridge(formula, { lambda: 0.1 }).fit(line));
  expect(3 * second).toBeCloseTo(first, 9);
});

test("without a penalty it is least squares or logistic regression", async () => {
  const formula = "mpg ~ weight + I(weight^2) + I(weight^3) + factor(origin)";
  const [penalized, plain] = [await lasso(formula, { lambda: 0 }).fit(cars), await linear(formula).fit(cars)];
  expect(largestGap(penalized.predict(cars), plain.predict(cars))).toBeLessThan(1e-8);
  const data = table({ x: [1, 2, 3, 4, 5, 6, 7, 8], y: ["n", "n", "y", "n", "y", "n", "y", "y"] });
  expect(
    largestGap(estimates(await ridge("y ~ x", { lambda: 0 }).fit(data)), estimates(await logistic("y ~ x").fit(data))),
  ).toBeLessThan(1e-7);
});

test("lambda 0 is refused or noted where it has no solution", async () => {
  const { data } = simulate({ seed: 1, family: "gaussian", rows: 10, columns: 20 });
  await expect(lasso("y ~ .", { lambda: 0 }).fit(data)).rejects.toMatchObject({ code: "too-little-data" });
  const { notes } = await lasso("y ~ x", { lambda: 0 }).fit(table({ x: [1, 2, 3, 4], y: ["a", "a", "b", "b"] }));
  expect(notes).toEqual([expect.stringContaining("separate the classes")]);
});

test("the slopes are those of the positive class", async () => {
  const { data } = simulate({ seed: 1, family: "binomial", rows: 40, columns: 2 });
  const fit = (positive) => lasso("y ~ x0 + x1", { family: "binomial", lambda: 0.01, positive }).fit(data);
  expect(
    largestGap(
      estimates(await fit(0)),
      estimates(await fit(1)).map((estimate) => -estimate),
    ),
  ).toBeLessThan(1e-8);
});

test("with no lambda it is tuned along its path, by the deviance", async () => {
  const model = await lasso("mpg ~ . - name").fit(cars);
  expect(model.tuning.metric).toBe("mse");
  expect(model.tuning.candidates.map(({ options }) => options.lambda)).toEqual(model.path.map(({ lambda }) => lambda));
  expect(largestGap(estimates(model), estimates(model.path[model.tuning.chosen]))).toBeLessThan(1e-8);
  expect((await lasso("factor(origin) ~ weight + displacement").fit(cars)).tuning.metric).toBe("logLoss");
  expect((await tuned(lasso("mpg ~ . - name"), { rule: "oneSE" }).fit(cars)).lambda).toBeGreaterThan(model.lambda);
});

test("a grid of alphas gets a path of lambdas for each", async () => {
  const { tuning } = await tuned(elasticNet("mpg ~ . - name"), { grid: { alpha: [0.25, 1] } }).fit(cars);
  const [mixed, pure] = [0.25, 1].map((alpha) => tuning.candidates.find(({ options }) => options.alpha === alpha));
  expect(mixed.options.lambda).toBeCloseTo(4 * pure.options.lambda, 9);
});

test("a saved model keeps its path", async () => {
  const model = await lasso("factor(origin) ~ weight + displacement", { lambda: 0.05 }).fit(cars);
  const loaded = await loadModel(await modelToBytes(model));
  expect(loaded.path).toEqual(model.path);
  expect(loaded.coefficients[3]).toMatchObject({ class: 2, term: "(Intercept)" });
});

test("contributions are the slopes times the distances from the means", async () => {
  const { rows } = contributions(await lasso("y ~ x", { lambda: 0.1 }).fit(line), [{ x: 5 }]);
  expect(rows[0]).toMatchObject({ baseline: expect.closeTo(4, 12), values: { x: expect.closeTo(2 * 0.5292893, 6) } });
});

test("says what it cannot fit", async () => {
  expect(() => lasso("y ~ x", { lambda: -1 })).toThrow(/"lambda" option of lasso must be a number of at least 0/);
  expect(() => ridge("y ~ x", { alpha: 0.5 })).toThrow(/must be 0 \(elasticNet takes others\)/);
  const refusal = (formula, family) => expect(lasso(formula, { family }).fit(line)).rejects;
  await refusal("y ~ x", "binomial").toThrow(/two classes, and "y" has 3/);
  await refusal("y ~ x + offset(x)", "multinomial").toThrow(/cannot have an offset/);
  await refusal("I(y - 3) ~ x", "poisson").toThrow(/cannot be negative/);
  await refusal("y ~ I(x * 1e200)", "gaussian").toThrow(/too large to square/);
});
