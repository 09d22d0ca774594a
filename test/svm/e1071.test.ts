import { expect, test } from "vitest";
import { readTable, svm } from "../../src/index.ts";
import cases from "../fixtures/svm/e1071.json" with { type: "json" };

const gaps = (found, expected) => found.flat().map((value, index) => Math.abs(value - expected.flat()[index]));

async function fitCase({ file, formula, options, classWeights }, tolerance) {
  const data = await readTable(`data/${file}`);
  const weights = classWeights && "w";
  const rows = weights ? data.toObjects().map((row) => ({ ...row, w: classWeights[row.diagnosis] })) : data;
  return [await svm(formula, { ...options, weights, tolerance }).fit(rows), data];
}

test.each(cases)("$formula with $options is e1071's", async (expected) => {
  const [model, data] = await fitCase(expected, 1e-8);
  const rows = data.take(expected.rows);
  expect(model.gamma).toBeCloseTo(expected.gamma, 8);
  // Equal rows can share a coefficient in any way, and only the two short formulas have such rows.
  if (!/acceleration \+ year|weight \+ year$/.test(expected.formula))
    expect(model.supportRows()).toEqual(expected.supportRows);
  // libsvm keeps kernel values in single precision, which leaves it four or five digits.
  if (model.task === "regression") {
    const size = Math.max(...expected.predicted);
    expect(Math.max(...gaps(model.predict(rows), expected.predicted)) / size).toBeLessThan(1e-5);
    return;
  }
  expect([...model.predict(rows)]).toEqual(expected.predicted);
  expect(Math.max(...gaps(model.decisionValues(rows), expected.decisions))).toBeLessThan(2e-4);
  // Each draws its own folds for the sigmoid, and libsvm's ignores class weights.
  const apart = gaps(model.probabilities(rows).map(Object.values), expected.probabilities);
  expect(apart.reduce((sum, gap) => sum + gap) / apart.length).toBeLessThan(0.02);
});

test.each(cases.filter(({ decisions }) => decisions))("so is $formula at the default tolerance", async (expected) => {
  const [model, data] = await fitCase(expected);
  expect(Math.max(...gaps(model.decisionValues(data.take(expected.rows)), expected.decisions))).toBeLessThan(0.01);
});
