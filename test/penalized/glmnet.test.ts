import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { elasticNet, table } from "../../src/index.ts";

// Made by test/fixtures/penalized/glmnet.R.
const cases = JSON.parse(
  readFileSync(process.env.FOLDWISE_GLMNET_CASES ?? "test/fixtures/penalized/glmnet.json", "utf8"),
);

function expectEstimates(coefficients, expected) {
  const largest = Math.max(...expected.map(Math.abs));
  const errors = coefficients.map(({ estimate }, index) => Math.abs(estimate - expected[index]) / largest);
  expect(coefficients).toHaveLength(expected.length);
  expect(Math.max(...errors)).toBeLessThan(1e-6);
}

describe.each(cases.map((found, index) => ({ ...found, index })))("$index: $options.family, $formula", (found) => {
  const fit = (lambda) => elasticNet(found.formula, { ...found.options, lambda }).fit(table(found.table));

  test("a fit at one lambda equals glmnet's", async () => {
    for (const step of found.steps) {
      const model = await fit(step.lambda);
      expect(model.coefficients.slice(0, found.terms.length).map(({ term }) => term)).toEqual(found.terms);
      expectEstimates(model.coefficients, step.estimates);
      expect(model.devianceRatio).toBeCloseTo(step.devianceRatio, 7);
      expect(model.notes).toEqual([]);
    }
  });

  test("the path equals glmnet's", async () => {
    const { path } = await fit(found.steps[0].lambda);
    // glmnet cuts a path short where it cannot reach the precision asked of it.
    if (found.gaveUp) expect(path.length).toBeGreaterThan(found.pathLength);
    else expect(path).toHaveLength(found.pathLength);
    for (const step of found.steps) {
      expect(path[step.index].lambda / step.lambda).toBeCloseTo(1, 7);
      expect(path[step.index].nonzero).toBe(step.nonzero);
      expectEstimates(path[step.index].coefficients, step.estimates);
    }
  });
});
