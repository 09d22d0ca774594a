import fc from "fast-check";
import { expect, test } from "vitest";
import { elasticNet } from "../../src/index.ts";
import { simulate } from "./problems.ts";

/** Weighted residuals, mean less response, for each output. */
function residualsOf(model, family, { data, y, w }) {
  const total = w.reduce((sum, weight) => sum + weight);
  if (model.task === "regression") return [model.predict(data).map((mean, i) => (w[i] / total) * (mean - y[i]))];
  const probabilities = model.probabilities(data);
  const labels = family === "binomial" ? [1] : model.classes;
  return labels.map((label) => probabilities.map((row, i) => (w[i] / total) * (row[label] - Number(y[i] === label))));
}

function spreadOf(values, w) {
  const total = w.reduce((sum, weight) => sum + weight);
  const mean = values.reduce((sum, value, i) => sum + w[i] * value, 0) / total;
  return Math.sqrt(values.reduce((sum, value, i) => sum + w[i] * (value - mean) ** 2, 0) / total);
}

/** The largest breach of the Karush–Kuhn–Tucker conditions of glmnet's objective, worked out from predictions alone. */
function largestBreach(model, { family, standardize }, problem) {
  const { x, y, w } = problem;
  const unit = family === "gaussian" ? spreadOf(y, w) : 1;
  const breaches = residualsOf(model, family, problem).flatMap((residuals, k) => [
    Math.abs(residuals.reduce((sum, residual) => sum + residual)),
    ...x.map((column, j) => {
      const scale = standardize ? spreadOf(column, w) : 1;
      const { estimate } = model.coefficients[k * (x.length + 1) + j + 1];
      const ridge = (model.lambda * (1 - model.alpha) * scale * scale * estimate) / unit;
      const gradient = column.reduce((sum, value, i) => sum + value * residuals[i], ridge);
      const corner = model.lambda * model.alpha * scale;
      return estimate === 0 ? Math.abs(gradient) - corner : Math.abs(gradient + Math.sign(estimate) * corner);
    }),
  ]);
  return Math.max(...breaches) / unit;
}

async function expectOptimal(shape, options) {
  const problem = simulate(shape);
  const settings = { family: shape.family, standardize: true, weights: "w", ...options };
  const model = await elasticNet("y ~ . - w", settings).fit(problem.data);
  expect(model.notes).toEqual([]);
  expect(largestBreach(model, settings, problem)).toBeLessThan(2e-8);
}

const families = ["gaussian", "binomial", "poisson", "multinomial"];

test.each(families)("every %s fit is optimal, tall or wide, however correlated", async (family) => {
  const shapes = fc.record({
    seed: fc.integer({ min: 1, max: 1e6 }),
    family: fc.constant(family),
    rows: fc.integer({ min: 8, max: 60 }),
    columns: fc.oneof({ weight: 7, arbitrary: fc.integer({ min: 1, max: 60 }) }, fc.constant(210)),
    classes: fc.integer({ min: 2, max: 5 }),
    correlation: fc.constantFrom(0, 0.5, 0.99, 0.999999, 1),
  });
  const options = fc.record({
    alpha: fc.constantFrom(1, 0, 0.5, 0.01, 0.999),
    lambda: fc.constantFrom(10, 0.3, 0.03, 1e-3, 1e-6),
    standardize: fc.boolean(),
  });
  await fc.assert(fc.asyncProperty(shapes, options, expectOptimal), {
    seed: 1,
    numRuns: 40,
  });
});

test.each(families.flatMap((family) => [0, 0.02, 1].map((alpha) => [family, alpha])))(
  "a %s fit with alpha %d is optimal on 1,000 columns",
  (family, alpha) => expectOptimal({ seed: 2, family, rows: 40, columns: 1000 }, { alpha, lambda: 0.05 }),
);
