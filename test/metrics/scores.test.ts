import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { metricNames, resolveMetric, scorePredictions, takeScored } from "../../src/metrics/index.ts";
import sklearn from "../fixtures/metrics/sklearn.json" with { type: "json" };

const { data } = sklearn;
const threeClasses = {
  task: "classification",
  actual: Float64Array.from(data.three),
  predicted: Float64Array.from(data.shares, (row) => row.indexOf(Math.max(...row))),
  probabilities: Float64Array.from(data.shares.flat()),
  classes: ["a", "b", "c"],
  positive: -1,
};

describe.each([
  ["plain", undefined],
  ["weighted", data.weights],
])("%s scores are scikit-learn's", (kind, weights) => {
  test.each(Object.entries(sklearn[kind].regression))("%s", (name, expected) => {
    expect(scorePredictions(name, { actual: data.values, predicted: data.fitted, weights })).toBeCloseTo(expected, 12);
  });

  test.each(Object.entries(sklearn[kind].two))("%s of two classes", (name, expected) => {
    expect(scorePredictions(name, { actual: data.two, scores: data.scores, weights })).toBeCloseTo(expected, 12);
  });

  test.each(Object.entries(sklearn[kind].three))("%s of three classes", (name, expected) => {
    const scored = { ...threeClasses, weights: weights && Float64Array.from(weights) };
    expect(resolveMetric(name, "classification").score(scored)).toBeCloseTo(expected, 12);
  });
});

test("whole weights score as repeated rows", () => {
  const counts = fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 60, maxLength: 60 });
  const agrees = fc.property(counts, fc.constantFrom(...metricNames("classification")), (times, name) => {
    const { score } = resolveMetric(name, "classification");
    const repeated = times.flatMap((count, row) => Array(count).fill(row));
    const weighted = score({ ...threeClasses, weights: Float64Array.from(times) });
    expect(weighted).toBeCloseTo(score(takeScored(threeClasses, repeated)), 12);
  });
  fc.assert(agrees, { seed: 1 });
});

test("an undefined score is NaN, never 0", () => {
  const oneClass = takeScored({ ...threeClasses, positive: 1 }, [data.three.indexOf(0)]);
  for (const name of ["auc", "averagePrecision", "sensitivity", "balancedAccuracy", "mcc"]) {
    expect(resolveMetric(name, "classification").score(oneClass), name).toBeNaN();
  }
  expect(scorePredictions("r2", { actual: [0.1, 0.1, 0.1], predicted: [1, 2, 3] })).toBeNaN();
  expect(scorePredictions("mape", { actual: [0, 1], predicted: [1, 1] })).toBeNaN();
});

test("R² is one minus SSE over SST, whatever the offset", () => {
  expect(scorePredictions("r2", { actual: [1, 2, 3], predicted: [3, 2, 1] })).toBe(-3);
  expect(scorePredictions("r2", { actual: [1e12 + 1, 1e12 + 2, 1e12 + 3], predicted: Array(3).fill(1e12 + 2) })).toBe(
    0,
  );
});

test("a class that is never predicted lowers the mean precision", () => {
  expect(scorePredictions("precision", { actual: ["a", "b", "c"], predicted: ["a", "b", "b"] })).toBe(0.5);
});

test("the user's own metric", () => {
  const score = ({ actual, predicted }) => Math.max(...actual.map((value, row) => Math.abs(value - predicted[row])));
  const rows = { actual: [1, 2, null], predicted: [1, 5, 9] };
  expect(scorePredictions({ name: "worst", direction: "minimize", score }, rows)).toBe(3);
  expect(() => scorePredictions({ name: "worst", score }, rows)).toThrow('needs the "direction" option');
  expect(() => scorePredictions({ name: "odd", direction: "minimize", score: () => "1" }, rows)).toThrow("a number");
});

test("mistakes are named", () => {
  expect(() => resolveMetric("RMSE", "regression")).toThrow('Did you mean "rmse"?');
  expect(() => resolveMetric("constructor", "regression")).toThrow("There is no metric");
  expect(() => resolveMetric("auc", "regression")).toThrow("is for classification");
  expect(() => scorePredictions("auc", { actual: [0, 1], predicted: [0, 1] })).toThrow("{ actual, scores }");
  expect(() => scorePredictions("brier", { actual: [0, 1], scores: [-2, 3] })).toThrow("from 0 to 1");
  expect(() => scorePredictions("mse", { actual: [1, "two"], predicted: [1, 2] })).toThrow('"two" at index 1');
  expect(() => scorePredictions("mse", { actual: [1], predicted: [1], weights: [-1] })).toThrow("at least 0");
});
