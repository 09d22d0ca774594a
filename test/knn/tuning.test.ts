import fc from "fast-check";
import { expect, test } from "vitest";
import { folds, knn, table, tuned } from "../../src/index.ts";
import { simulate } from "../penalized/problems.ts";
import { context, refit, trainingOf } from "../penalized/refitting.ts";

const sequence = (count, from = 0) => Array.from({ length: count }, (_, index) => from + index);

const problems = fc
  .record({
    seed: fc.integer({ min: 1, max: 1e6 }),
    family: fc.constantFrom("gaussian", "binomial", "multinomial"),
    rows: fc.integer({ min: 30, max: 120 }),
    columns: fc.integer({ min: 1, max: 6 }),
    hasTies: fc.boolean(),
    sizes: fc.array(fc.integer({ min: 1, max: 130 }), { minLength: 1, maxLength: 5 }),
  })
  .map(({ hasTies, sizes, ...shape }) => {
    const { x, y, w } = simulate(shape);
    const columns = x.map((column, j) => [`x${j}`, hasTies ? column.map(Math.round) : column]);
    const task = shape.family === "gaussian" ? "regression" : "classification";
    return {
      data: table({ y, w, ...Object.fromEntries(columns) }),
      candidates: sizes.map((k) => ({ k, task, weights: "w" })),
    };
  });

const heldOut = sequence(9);

function predictPath(data, candidates) {
  const training = trainingOf(knn("y ~ .", candidates[0]), data, sequence(data.rowCount - 9, 9));
  return knn.family.path.predict(training, candidates, Int32Array.from(heldOut), context());
}

test("one search equals a fit at each k", () =>
  fc.assert(
    fc.asyncProperty(problems, async ({ data, candidates }) => {
      const outputs = await predictPath(data, candidates);
      for (const [index, options] of candidates.entries()) {
        expect([...outputs[index].values]).toEqual(await refit(knn("y ~ .", options), data, heldOut));
      }
    }),
    { seed: 1, numRuns: 40 },
  ));

test("a held-out row has no say in the predictions of its fold", () =>
  fc.assert(
    fc.asyncProperty(problems, async ({ data, candidates }) => {
      const [first, ...others] = data.toObjects();
      const predict = (row) => predictPath(table([row, ...others]), candidates);
      const butFirst = (outputs) => outputs.map(({ values }) => values.slice(values.length / heldOut.length));
      expect(await predict({ ...first, y: Number(first.y === 0) })).toEqual(await predict(first));
      expect(butFirst(await predict({ ...first, x0: 1e6 }))).toEqual(butFirst(await predict(first)));
    }),
    { seed: 1, numRuns: 20 },
  ));

test("the default grid suits the table, and a tie goes to the larger k", async () => {
  const data = table({
    x: [...sequence(10), ...sequence(10, 100)],
    y: sequence(20).map((row) => (row < 10 ? "a" : "b")),
  });
  const model = await tuned(knn("y ~ x"), { resampling: folds(sequence(20).map((row) => row % 5)) }).fit(data);
  expect(model.tuning.candidates.map(({ options }) => options.k)).toEqual([1, 3, 5, 7, 9]);
  expect(model.k).toBe(9);
});
