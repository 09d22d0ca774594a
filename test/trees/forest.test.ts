import { expect, test } from "vitest";
import {
  contributions,
  crossValidate,
  forest,
  loadModel,
  modelToBytes,
  outOfBag,
  random,
  readTable,
  table,
  tree,
} from "../../src/index.ts";
import { mixedTable, range } from "./tables.ts";

const cars = await readTable("data/auto.csv");
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

test("the defaults are randomForest's", async () => {
  expect(await forest("mpg ~ . - name").fit(cars)).toMatchObject({ trees: 500, mtry: 2 });
  expect((await forest("factor(origin) ~ weight + year + mpg + cylinders", { trees: 1 }).fit(cars)).mtry).toBe(2);
});

// ranger(mpg ~ ., auto without name and origin, mtry = 3) over 30 seeds: mean 7.344, standard deviation 0.053.
test("the out-of-bag error is within noise of ranger's", async () => {
  const errors = [];
  for (const seed of [1, 2, 3, 4]) {
    errors.push((await forest("mpg ~ . - name - origin", { mtry: 3 }).fit(cars, { seed })).outOfBag.error);
  }
  expect(Math.abs(mean(errors) - 7.344)).toBeLessThan(0.12);
});

test("a row that is never out of bag has no out-of-bag prediction", async () => {
  const data = table({ x: [1, 2, 3, 4], y: [1, 2, 3, 4] });
  const model = await forest("y ~ x", { trees: 1, minSplit: 2, replace: false, sampleShare: 0.5 }).fit(data);
  const fitted = model.predict(data);
  expect(model.outOfBag.predictions).toEqual(fitted.map((value, row) => (value === row + 1 ? null : value)));
  const whole = await forest("y ~ x", { replace: false, sampleShare: 1 }).fit(data);
  expect(whole.outOfBag).toMatchObject({ error: null, varianceExplained: null });
  expect(String(whole)).toContain("No row was out of bag");
  expect((await forest("y ~ x").fit(data)).outOfBag.predictions).not.toContain(null);
});

test("out-of-bag predictions know nothing of their own row", async () => {
  const stream = random(1);
  const data = table({ x: stream.uniform(300), y: range(300).map(() => stream.uniform() < 0.5) });
  expect((await forest("y ~ x", { trees: 60 }).fit(data)).outOfBag.error).toBeGreaterThan(0.4);
});

test("the error by trees is that of the smaller forests, on the response's own scale", async () => {
  const learner = (trees) => forest("log(mpg) ~ weight + year", { trees });
  const { error, errorByTrees, predictions } = (await learner(40).fit(cars)).outOfBag;
  expect(error).toBeCloseTo(mean(cars.column("mpg").map((mpg, row) => (mpg - predictions[row]) ** 2)), 10);
  for (const trees of [1, 17]) expect(errorByTrees[trees - 1]).toBe((await learner(trees).fit(cars)).outOfBag.error);
});

test("the confusion matrix and the out-of-bag plan agree with the predictions", async () => {
  const data = mixedTable(1, { classes: 3 });
  const learner = forest("y ~ .", { trees: 50 });
  const model = await learner.fit(data);
  const { confusion, predictions, error } = model.outOfBag;
  const count = (actual, predicted) =>
    data.column("y").filter((y, row) => y === actual && predictions[row] === predicted).length;
  expect(confusion).toEqual(model.classes.map((actual) => model.classes.map((predicted) => count(actual, predicted))));
  expect((await crossValidate(learner, data, { resampling: outOfBag() })).metrics.accuracy.pooled).toBeCloseTo(
    1 - error,
    12,
  );
});

test("a two-valued signal outranks continuous noise, by column", async () => {
  const stream = random(2);
  const signal = range(400).map((row) => row % 2);
  const data = table({ signal, noise: stream.uniform(400), y: signal.map((value) => value + stream.normal()) });
  const model = await forest("y ~ signal + poly(noise, 2)", { trees: 100, mtry: 3 }).fit(data);
  expect(model.importance().map((row) => row.column)).toEqual(["signal", "noise"]);
  // Shuffling gives half of the rows the other group's mean, which is 1 away.
  expect(Math.abs(model.importance()[0].importance - 0.5)).toBeLessThan(0.25);
  expect(model.importance({ method: "impurity" })[0].column).toBe("noise");
});

test("being missing can itself predict", async () => {
  const data = range(90).map((row) => ({
    x: row % 3 ? row : null,
    g: row % 5 ? "a" : null,
    y: +!(row % 3) + 2 * !(row % 5),
  }));
  const model = await forest("y ~ x + g", { trees: 10, mtry: 2, minSplit: 2, replace: false, sampleShare: 1 }).fit(
    data,
  );
  expect([...model.predict(data)]).toEqual(data.map((row) => row.y));
});

test("a category of hundreds of levels helps when it matters, and does little harm when it does not", async () => {
  const error = async (formula, data) => (await forest(formula, { trees: 100 }).fit(data)).outOfBag.error;
  expect(await error("mpg ~ . + name", cars)).toBeLessThan(1.15 * (await error("mpg ~ . - name", cars)));
  const stream = random(1);
  const data = range(1000).map((row) => ({ g: `g${row % 100}`, x: stream.uniform(), y: row % 2 }));
  expect((await forest("y ~ g + x", { trees: 20, mtry: 2 }).fit(data)).outOfBag.error).toBeLessThan(0.01);
});

test("weights enter the means", async () => {
  const learner = forest("y ~ x", { weights: "w", trees: 2, replace: false, sampleShare: 1 });
  expect((await learner.fit({ x: [1, 2], y: [0, 4], w: [3, 1] })).predict([{ x: 1 }])[0]).toBe(1);
});

test("shuffling finds the one column that matters among many", async () => {
  const stream = random(3);
  const columns = Object.fromEntries(range(70).map((column) => [`x${column}`, stream.uniform(2500)]));
  const data = table({ ...columns, y: columns.x63.map((value) => value < 0.5) });
  const [first, second] = (await forest("y ~ .", { trees: 4, mtry: 70 }).fit(data)).importance();
  expect(first.column).toBe("x63");
  expect(first.importance).toBeCloseTo(0.5, 1);
  expect(second.importance).toBe(0);
});

test.each([0, 3])("contributions add up to the predictions of trees and forests, with %i classes", async (classes) => {
  const data = mixedTable(4, { classes });
  for (const learner of [
    forest("y ~ .", { trees: 5 }),
    tree("y ~ .", { cp: 0 }),
    tree("y ~ .", { surrogates: 0, missing: "stop" }),
  ]) {
    const model = await learner.fit(data);
    const expected = classes ? model.probabilities(data).map((shares) => shares.c1) : model.predict(data);
    for (const [row, { baseline, values }] of contributions(
      model,
      data,
      classes ? { class: "c1" } : {},
    ).rows.entries()) {
      expect(Object.values(values).reduce((sum, value) => sum + value, baseline)).toBeCloseTo(expected[row], 10);
    }
  }
});

test("a saved forest keeps its out-of-bag results and importance", async () => {
  const model = await forest("y ~ .", { trees: 20 }).fit(mixedTable(3, { classes: 2 }));
  const loaded = await loadModel(await modelToBytes(model));
  expect(loaded.outOfBag).toEqual(model.outOfBag);
  expect(loaded.outOfBag.probabilities).toEqual(model.outOfBag.probabilities);
  expect(loaded.importance()).toEqual(model.importance());
});
