import fc from "fast-check";
import { expect, test } from "vitest";
import { crossValidate, folds, forest, readTable, tree, tuned } from "../../src/index.ts";
import { mixedTable, range } from "./tables.ts";

const resampling = folds(range(150).map((row) => row % 3));
const kinds = fc.constantFrom(0, 2, 3);

/** Tuning, which takes the path, against fitting each candidate to a table of the fold's own rows. */
async function expectPathEqualsRefitting(factory, options, grid, data, isRandom) {
  const metric = typeof data.column("y")[0] === "number" ? "mse" : "brier";
  const { tuning } = await tuned(factory("y ~ .", options), { grid, resampling, metric }).fit(data, { threads: 1 });
  for (const candidate of tuning.candidates) {
    const learner = factory("y ~ .", { ...options, ...candidate.options });
    const alone = await crossValidate(learner, data, { resampling, metrics: [metric], threads: 1 });
    expect(candidate.metrics[metric].folds).toEqual(alone.metrics[metric].folds);
    if (isRandom) continue;
    const refit = await learner.fit(data.filter((_row, index) => index % 3 !== 0));
    const held = (_value, index) => index % 3 === 0;
    expect([...refit.predict(data.filter(held))]).toEqual([...alone.predictions.filter(held)]);
  }
}

test("one tree scores every cp and number of leaves as refitting does", async () => {
  const grid = [0, 0.004, 0.02, 0.1].flatMap((cp, index) => [{ cp }, { leaves: 2 + 3 * index }, { leafCost: 20 * cp }]);
  const holds = fc.asyncProperty(fc.nat(), kinds, fc.constantFrom("rpart", "optimal"), (seed, classes, sequence) =>
    expectPathEqualsRefitting(tree, { minSplit: 6, sequence }, grid, mixedTable(seed, { classes }), false),
  );
  await fc.assert(holds, { seed: 1, numRuns: 10 });
});

test("one forest scores every number of trees as refitting does", async () => {
  const holds = fc.asyncProperty(fc.nat(), kinds, (seed, classes) =>
    expectPathEqualsRefitting(forest, {}, { trees: [70, 1, 9] }, mixedTable(seed, { classes }), true),
  );
  await fc.assert(holds, { seed: 1, numRuns: 4 });
});

test("the default grids run from the root to the full tree, and around the usual mtry", async () => {
  const cars = await readTable("data/auto.csv");
  const best = await tuned(tree("mpg ~ . - name", { minSplit: 4 })).fit(cars);
  const cps = best.tuning.candidates.map(({ options }) => options.cp);
  expect([cps.length, cps[0], cps.at(-1)]).toEqual([40, 1, 0]);
  const simple = await tuned(tree("mpg ~ . - name", { minSplit: 4 }), { rule: "oneSE" }).fit(cars);
  expect(simple.leaves).toBeLessThan(best.leaves);
  const { tuning } = await tuned(forest("mpg ~ . - name", { trees: 5 })).fit(cars);
  expect(tuning.candidates.map(({ options }) => options.mtry)).toEqual([1, 2, 4]);
});
