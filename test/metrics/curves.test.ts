import fc from "fast-check";
import { expect, test } from "vitest";
import {
  calibration,
  chooseThreshold,
  precisionRecallCurve,
  rocCurve,
  scorePredictions,
} from "../../src/metrics/index.ts";
import sklearn from "../fixtures/metrics/sklearn.json" with { type: "json" };
import { close } from "./close.ts";

const rows = { actual: sklearn.data.two, scores: sklearn.data.scores };
const tiedRows = fc
  .array(fc.tuple(fc.boolean(), fc.integer({ min: -4, max: 4 })), { minLength: 2, maxLength: 30 })
  .filter((pairs) => new Set(pairs.map(([isPositive]) => isPositive)).size === 2)
  .map((pairs) => ({ actual: pairs.map(([isPositive]) => isPositive), scores: pairs.map(([, score]) => score) }));

test.each([
  ["plain", undefined],
  ["weighted", sklearn.data.weights],
])("%s curves are scikit-learn's", (kind, weights) => {
  const { sensitivity, specificity } = rocCurve({ ...rows, weights });
  expect({ sensitivity: [...sensitivity], specificity: [...specificity] }).toEqual(close(sklearn[kind].roc));
  const { precision, recall } = precisionRecallCurve({ ...rows, weights });
  expect({ precision: [...precision], recall: [...recall] }).toEqual(close(sklearn[kind].precisionRecall));
});

test("AUC is never flipped", () => {
  const curve = rocCurve({ actual: [0, 0, 1, 1], scores: [0.9, 0.8, 0.2, 0.1] });
  expect(curve.auc).toBe(0);
  expect(String(curve)).toContain('ROC curve of "1": AUC 0.0000');
});

test("AUC is the share of pairs in the right order", () => {
  const agrees = fc.property(tiedRows, ({ actual, scores }) => {
    const [positives, negatives] = [true, false].map((side) => scores.filter((_, row) => actual[row] === side));
    const wins = positives.flatMap((high) => negatives.map((low) => (Math.sign(high - low) + 1) / 2));
    expect(rocCurve({ actual, scores }).auc).toBeCloseTo(wins.reduce((sum, win) => sum + win) / wins.length, 12);
  });
  fc.assert(agrees, { seed: 1 });
});

test.each(["width", "count"])("calibration in bins of equal %s is scikit-learn's", (equal) => {
  const found = calibration(rows, { bins: 4, equal });
  const [observed, predicted] = sklearn.calibration[equal];
  expect(found.bins.map((bin) => bin.observed)).toEqual(close(observed));
  expect(found.bins.map((bin) => bin.predicted)).toEqual(close(predicted));
  const gaps = found.bins.map((bin, index) => bin.rowCount * Math.abs(observed[index] - predicted[index]));
  expect(found.error).toBeCloseTo(gaps.reduce((sum, gap) => sum + gap) / 60, 12);
  expect(String(found)).toContain("95% interval");
});

test("no threshold beats the chosen one", () => {
  const isBest = fc.property(
    tiedRows,
    fc.constantFrom("balancedAccuracy", "f1", "accuracy", "kappa"),
    (given, metric) => {
      const scoreAt = (threshold) =>
        scorePredictions(metric, { actual: given.actual, predicted: given.scores.map((score) => score >= threshold) });
      const { threshold, value } = chooseThreshold(given, { metric });
      expect(scoreAt(threshold)).toBeCloseTo(value, 12);
      expect(value).toBeCloseTo(Math.max(...[...given.scores, Infinity].map(scoreAt)), 12);
    },
  );
  fc.assert(isBest, { seed: 1 });
});

test("costs and floors move the threshold", () => {
  const given = { actual: [0, 1, 0, 0, 1, 1], scores: [1, 2, 3, 4, 5, 6] };
  expect(chooseThreshold(given).threshold).toBe(4.5);
  const costly = chooseThreshold(given, { costs: { falsePositive: 1, falseNegative: 5 } });
  expect(costly).toMatchObject({ threshold: 1.5, criterion: "cost", value: 2 / 6 });
  expect(String(costly)).toContain('Predict "1" from a score of 1.5');
  expect(chooseThreshold(given, { atLeast: { sensitivity: 0.9 } }).threshold).toBe(1.5);
  expect(() => chooseThreshold(given, { atLeast: { sensitivity: 1, precision: 1 } })).toThrow("No threshold reaches");
});

test("mistakes are named", () => {
  expect(() => rocCurve({ actual: [1, 1], scores: [0.2, 0.3] })).toThrow("needs rows of two classes");
  expect(() => rocCurve({ actual: ["a", "b", "c"], scores: [1, 2, 3] })).toThrow('as "positive"');
  expect(() => calibration({ actual: [0, 1], scores: [20, 80] })).toThrow("from 0 to 1");
});
