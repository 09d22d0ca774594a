import fc from "fast-check";
import { expect, test } from "vitest";
import { random } from "../../src/index.ts";
import { shapeOf } from "../../src/models/neural-net/shape.ts";
import { objectiveOf } from "./support.ts";

const STEP = 1e-6;

async function expectExactGradient({ seed, rows, width, hidden, activation, classCount, decay }) {
  const stream = random(seed);
  const draw = (count, one) => Float64Array.from({ length: count }, one);
  const target = { task: classCount ? "classification" : "regression", classes: Array(classCount).fill("") };
  const shape = shapeOf({ hidden, activation }, width, target);
  const data = {
    width,
    inputs: draw(rows * width, () => stream.normal()),
    response: draw(rows, () => (classCount ? stream.below(classCount) : stream.normal())),
    weights: draw(rows, () => 0.5 + stream.uniform()),
  };
  const at = objectiveOf(shape, data, decay);
  const weights = draw(shape.weightCount, () => 0.5 * stream.normal());
  const { value, gradient } = await at(weights);
  for (const index of stream.sample(weights.length, Math.min(weights.length, 30))) {
    const above = await at(weights.with(index, weights[index] + STEP));
    const below = await at(weights.with(index, weights[index] - STEP));
    expect(Math.abs((above.value - below.value) / (2 * STEP) - gradient[index])).toBeLessThan(1e-8 * (1 + value));
  }
}

test("the gradient agrees with central differences", async () => {
  const networks = fc.record({
    seed: fc.nat(1e6),
    rows: fc.integer({ min: 1, max: 250 }),
    width: fc.integer({ min: 0, max: 9 }),
    hidden: fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 4 }),
    activation: fc.constantFrom("logistic", "tanh", "relu"),
    classCount: fc.constantFrom(0, 2, 3, 5),
    decay: fc.constantFrom(0, 0.7),
  });
  await fc.assert(fc.asyncProperty(networks, expectExactGradient), { seed: 1, numRuns: 120 });
});

test("so it does when the rows take several rounds of chunks", () =>
  expectExactGradient({ seed: 1, rows: 3301, width: 80, hidden: [61], activation: "tanh", classCount: 3, decay: 1 }));
