import { expect, test } from "vitest";
import {
  chooseThreshold,
  confusionMatrix,
  crossValidate,
  evaluate,
  lda,
  linear,
  loadModel,
  logistic,
  modelToBytes,
  readTable,
  rocCurve,
  split,
  table,
} from "../../src/index.ts";
import { close } from "./close.ts";

const five = table({ x: [1, 2, 3, 4, 5], y: [2, 4, 5, 4, 5] });
const line = await linear("y ~ x").fit(five);
const penguins = await readTable("data/penguins.csv");
const parts = split(penguins, { train: 0.7 });
const sexLearner = logistic("sex ~ bill_dep + body_mass");
const sexModel = await sexLearner.fit(parts.train);

test("rows that the model learned from give a training error", async () => {
  const result = evaluate(line, five);
  expect(result).toMatchObject(
    close({ isTrainingError: true, trainingRows: 5, metrics: { mse: 0.48, mae: 0.64, r2: 0.6 } }),
  );
  expect(String(result)).toContain("Training error on 5 rows");
  expect(evaluate(line, five.toObjects()).isTrainingError).toBe(true);
  expect(evaluate(await loadModel(await modelToBytes(line)), five.take([4]))).toMatchObject({ trainingRows: 1 });
  expect(evaluate(sexModel, parts.test)).toMatchObject({ isTrainingError: false, trainingRows: 0 });
  expect(String(evaluate(sexModel, penguins))).toContain("learned from 240 of these 344 rows");
});

test("rows that cannot be scored are counted by cause", () => {
  const result = evaluate(line, table({ X: [0, null, 10, 1], Y: [3.2, 1, 5.2, null] }));
  expect(result).toMatchObject(close({ rowCount: 2, unpredicted: 1, metrics: { mse: 5 } }));
  expect(String(result)).toMatchInlineSnapshot(`
    "linear: y ~ x
    Test error on 2 rows

    rmse  2.236
    mse   5
    mae   2
    r2    -4

    Note: Left out 1 row with no "y".
    Note: 1 row could not be predicted, for lack of a predictor's value."
  `);
  expect(() => evaluate(line, [{ x: null, y: 1 }])).toThrow("no row to score. 1 row could not be predicted");
});

test("a transformed response is scored on its own scale", async () => {
  const model = await linear("log(y) ~ x").fit(table({ x: [0, 1, 2], y: [1, 10, 100] }));
  expect(evaluate(model, [{ x: 3, y: 1003 }]).metrics.rmse).toBeCloseTo(3, 8);
});

test("weights are the model's own unless told otherwise", async () => {
  const model = await linear("y ~ x", { weights: "w" }).fit(five.derive({ w: () => 1 }));
  const rows = table({ x: [0, 0], y: [3.2, 5.2], w: [3, 1], other: [0, 1] });
  const errors = [undefined, false, "other"].map((weights) => evaluate(model, rows, { weights }).metrics.mae);
  expect(errors).toEqual(close([1.5, 2, 3]));
  expect(evaluate(model, rows.drop("w")).metrics.mae).toBeCloseTo(2, 10);
});

test("classes match in any spelling, and a new class counts as a mistake", async () => {
  const shouted = parts.test.derive({ sex: ({ sex }) => sex?.toUpperCase() });
  expect(evaluate(sexModel, shouted).metrics).toEqual(evaluate(sexModel, parts.test).metrics);
  expect(() => evaluate(sexModel, parts.test.derive({ sex: () => 1 }))).toThrow("Spell the classes as in the training");
  const model = await lda("species ~ bill_len + bill_dep").fit(penguins.filter((row) => row.species !== "Chinstrap"));
  const result = evaluate(model, penguins);
  expect(result.metrics.accuracy).toBeCloseTo(1 - 68 / 342, 2);
  expect(result.notes.join()).toContain('cannot predict "Chinstrap"');
});

test("a result feeds the confusion matrix and the curves", () => {
  const result = evaluate(sexModel, parts.test, { level: 0.95, metrics: ["mcc"] });
  const matrix = confusionMatrix({ actual: parts.test.column("sex"), predicted: sexModel.predict(parts.test) });
  expect(confusionMatrix(result).counts).toEqual(matrix.counts);
  expect(result.intervals.accuracy).toEqual(matrix.accuracyInterval);
  const scores = sexModel.probabilities(parts.test).map((shares) => shares?.male ?? null);
  expect(rocCurve({ actual: parts.test.column("sex"), scores }).auc).toBe(result.metrics.auc);
  expect(Object.keys(result.metrics)[0]).toBe("mcc");
  for (const [name, { lower, upper }] of Object.entries(result.intervals)) {
    expect(lower < result.metrics[name] && result.metrics[name] < upper, name).toBe(true);
  }
  expect(() => rocCurve(evaluate(line, five))).toThrow("this is a regression");
});

test("copies of a row do not narrow a grouped interval", () => {
  const rows = table({ x: [...Array(40).keys()] }).derive({ y: ({ x }) => 2.2 + 0.6 * x + Math.sin(x) });
  const copies = rows.take([...Array(400).keys()].map((row) => row % 40));
  const grouped = evaluate(line, copies, { level: 0.9, group: "x" }).intervals.mae;
  expect(grouped).toEqual(close(evaluate(line, rows, { level: 0.9 }).intervals.mae, 8));
});

test("a few groups get the t interval of their means", () => {
  const errors = [1, 2, 6].flatMap((error, g) => Array(5).fill({ g, x: 0, y: 12.2 + error }));
  // t.test(c(11, 12, 16))
  const expected = { lower: 6.427589, upper: 19.572411, level: 0.95 };
  expect(evaluate(line, errors, { level: 0.95, group: "g" }).intervals.mae).toEqual(close(expected, 5));
});

test("a perfect score gets no interval of zero width", () => {
  const rows = [13, 14, 15, 20, 21, 22].map((depth) => ({
    bill_dep: depth,
    body_mass: 4000,
    sex: depth > 17 ? "male" : "female",
  }));
  const { metrics, intervals } = evaluate(sexModel, rows, { level: 0.95 });
  expect([metrics.auc, intervals.auc.lower]).toEqual([1, NaN]);
  expect(intervals.accuracy.lower).toBeCloseTo(0.025 ** (1 / 6), 12);
});

test("a threshold is chosen on held-out rows and then applied", async () => {
  expect(() => chooseThreshold(evaluate(sexModel, parts.train))).toThrow("predictions of training rows");
  const { threshold } = chooseThreshold(await crossValidate(sexLearner, parts.train), {
    atLeast: { sensitivity: 0.98 },
  });
  const [moved, usual] = [threshold, undefined].map(
    (value) => evaluate(sexModel, parts.test, { threshold: value }).metrics,
  );
  expect(moved.sensitivity).toBeGreaterThan(usual.sensitivity);
  expect(moved.auc).toBe(usual.auc);
  expect(() => evaluate(sexModel, parts.test, { threshold: 30 })).toThrow("from 0 to 1");
  expect(() => evaluate(line, five, { threshold: 0.3 })).toThrow("two classes");
});

test("mistakes are named", () => {
  expect(() => evaluate(linear("y ~ x"), five)).toThrow("Expected a fitted model");
  expect(() => evaluate(line, five.drop("y"))).toThrow('"y"');
  expect(() => evaluate(line, [{ x: 1, y: "high" }])).toThrow("holds text");
  expect(() => evaluate(line, five, { metrics: ["auc"] })).toThrow("is for classification");
});
