import { expect, test } from "vitest";
import { evaluate, random, svm } from "../../src/index.ts";
import { couple, fitSigmoid } from "../../src/models/svm/probability.ts";
import fixture from "../fixtures/svm/probabilities.json" with { type: "json" };
import { close } from "../metrics/close.ts";

const sigmoidOf = (decisions, signs) =>
  fitSigmoid(Float64Array.from(decisions), Float64Array.from(signs), new Float64Array(signs.length).fill(1));

test.each(fixture.sigmoids)("the sigmoid is scikit-learn's (%#)", ({ decisions, signs, slope, shift }) => {
  expect(sigmoidOf(decisions, signs)).toEqual(close({ slope, shift }, 4));
});

test("a sigmoid never falls", () => {
  expect(sigmoidOf([1, 2, -1, -2], [-1, -1, 1, 1])).toEqual(close({ slope: 0, shift: 0 }));
});

test.each(fixture.couplings)("coupling finds the minimum (%#)", ({ pairs, chances, probabilities }) => {
  expect([...couple(pairs, Float64Array.from(chances), probabilities.length)]).toEqual(close(probabilities, 6));
});

function rowsOf(count, seed, slope) {
  const stream = random(seed);
  return Array.from({ length: count }, () => {
    const [a, b, c] = stream.normal(3);
    const chance = 1 / (1 + Math.exp(-slope * a));
    return { a, b, c, chance, y: stream.uniform() < chance };
  });
}

test("a machine that memorises noise claims no certainty", async () => {
  const rows = rowsOf(300, 1, 0);
  const model = await svm("y ~ a + b + c", { cost: 1000, gamma: 20 }).fit(rows);
  expect(evaluate(model, rows).metrics.accuracy).toBeGreaterThan(0.99);
  expect(Math.max(...model.probabilities(rows).map((shares) => Math.abs(shares.true - 0.5)))).toBeLessThan(0.2);
});

test("one fold of a large table is enough to find the true chances", async () => {
  const model = await svm("y ~ a + b + c", { kernel: "linear" }).fit(rowsOf(6000, 2, 1.5));
  const fresh = rowsOf(200, 3, 1.5);
  const errors = model.probabilities(fresh).map((shares, row) => Math.abs(shares.true - fresh[row].chance));
  expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.03);
});
