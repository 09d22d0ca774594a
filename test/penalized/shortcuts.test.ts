import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { elasticNet, kFold, lasso, leaveOneOut, table, tuned } from "../../src/index.ts";
import { largestGap, simulate } from "./problems.ts";
import { context, refit, trainingOf } from "./refitting.ts";

const { family: shortcuts } = elasticNet;
const sequence = (count, make = (index) => index) => Array.from({ length: count }, (_, index) => make(index));

function problems(family) {
  return fc
    .record({
      seed: fc.integer({ min: 1, max: 1e6 }),
      rows: fc.integer({ min: 30, max: 90 }),
      columns: fc.constantFrom(1, 3, 12, 28, 100),
      foldCount: fc.integer({ min: 2, max: 7 }),
      hasIntercept: fc.boolean(),
      hasOffset: fc.boolean(),
      weights: fc.constantFrom(undefined, "w"),
      standardize: fc.boolean(),
      alpha: fc.constantFrom(0, 0.4, 1),
    })
    .map(({ foldCount, hasIntercept, hasOffset, weights, standardize, alpha, ...shape }) => {
      const offset = hasOffset && family !== "multinomial" ? " + offset(log(w))" : "";
      const formula = `y ~ . - w${hasIntercept ? "" : " - 1"}${offset}`;
      const { data } = simulate({ ...shape, family });
      const candidates = [0.02, 2, 0.3, 0.02].map((lambda) => ({ family, weights, standardize, alpha, lambda }));
      return { data, formula, candidates, foldOfRow: Int32Array.from(sequence(shape.rows, (row) => row % foldCount)) };
    });
}

const rowsOf = (foldOfRow, isWanted) => sequence(foldOfRow.length).filter((row) => isWanted(foldOfRow[row]));

function crossFit({ data, formula, candidates, foldOfRow }) {
  const training = trainingOf(elasticNet(formula, candidates[0]), data, sequence(data.rowCount));
  return shortcuts.crossFit(training, candidates, foldOfRow, context());
}

function pick({ values }, rows, rowCount) {
  const width = values.length / rowCount;
  return rows.flatMap((row) => [...values.subarray(row * width, (row + 1) * width)]);
}

function expectEqual(found, expected) {
  expect(largestGap(found, expected) / Math.max(1, ...expected.map(Math.abs))).toBeLessThan(1e-6);
}

describe.each(["gaussian", "binomial", "poisson", "multinomial"])("%s", (family) => {
  const check = (numRuns, property) => fc.assert(fc.asyncProperty(problems(family), property), { seed: 1, numRuns });

  test("one path equals a fit at each lambda", () =>
    check(10, async ({ data, formula, candidates, foldOfRow }) => {
      const heldOut = rowsOf(foldOfRow, (fold) => fold === 0);
      const training = trainingOf(
        elasticNet(formula, candidates[0]),
        data,
        rowsOf(foldOfRow, (fold) => fold > 0),
      );
      const outputs = await shortcuts.path.predict(training, candidates, Int32Array.from(heldOut), context());
      for (const [index, options] of candidates.entries()) {
        expectEqual(outputs[index].values, await refit(elasticNet(formula, options), data, heldOut));
      }
    }));

  test("folds that share their work equal refits, with any mix of penalties", () =>
    check(10, async (problem) => {
      const { data, formula, foldOfRow } = problem;
      const candidates = problem.candidates.with(1, { ...problem.candidates[1], alpha: 0.7 });
      const outputs = await crossFit({ ...problem, candidates });
      for (const fold of [0, Math.max(...foldOfRow)]) {
        const heldOut = rowsOf(foldOfRow, (other) => other === fold);
        for (const [index, options] of candidates.entries()) {
          expectEqual(
            pick(outputs[index], heldOut, data.rowCount),
            await refit(elasticNet(formula, options), data, heldOut),
          );
        }
      }
    }));

  test("a held-out row leaves no trace on its fold, to the last bit", () =>
    check(8, async (problem) => {
      const { data, foldOfRow } = problem;
      const [first, ...others] = data.toObjects();
      const otherResponse = family === "gaussian" || family === "poisson" ? 1e3 : Number(first.y === 0);
      const foldOf = async (row, rows) =>
        (await crossFit({ ...problem, data: table([row, ...others]) })).map((output) =>
          pick(output, rows, data.rowCount),
        );
      const heldOut = rowsOf(foldOfRow, (fold) => fold === 0);
      expect(await foldOf({ ...first, y: otherResponse }, heldOut)).toEqual(await foldOf(first, heldOut));
      expect(await foldOf({ ...first, x0: 1e3 }, heldOut.slice(1))).toEqual(await foldOf(first, heldOut.slice(1)));
    }));
});

test("a column that varies in one fold only is constant to that fold", async () => {
  const data = simulate({ seed: 3, family: "gaussian", rows: 20, columns: 2 }).data.derive({
    rare: (_row, index) => (index === 0 ? 5.3 : 0.1),
  });
  const learner = lasso("y ~ x0 + x1 + rare", { lambda: 0 });
  const { tuning } = await tuned(learner, { resampling: leaveOneOut() }).fit(data);
  expectEqual([tuning.scored.predicted[0]], await refit(lasso("y ~ x0 + x1", { lambda: 0 }), data, [0]));
});

test("a large table's folds, when the grid has already passed over them, give the same predictions", async () => {
  const { data } = simulate({ seed: 5, family: "gaussian", rows: 4000, columns: 200 });
  const resampling = kFold(3, { repeats: 2 });
  const model = await tuned(lasso("y ~ . - w"), { resampling }).fit(data);
  const alone = await tuned(lasso("y ~ . - w", { lambda: model.lambda }), { resampling }).fit(data);
  expectEqual(model.tuning.scored.predicted, alone.tuning.scored.predicted);
  expectEqual(model.predict(data), alone.predict(data));
});

test.each([
  [4000, 200],
  [100, 600],
])("%d rows by %d columns give the same bits on any number of threads", async (rows, columns) => {
  const { data } = simulate({ seed: 4, family: "gaussian", rows, columns });
  const fit = (threads) => tuned(lasso("y ~ . - w"), { resampling: kFold(4) }).fit(data, { threads });
  const [alone, together] = [await fit(1), await fit(2)];
  expect(together.tuning.candidates).toEqual(alone.tuning.candidates);
  expect(together.coefficients).toEqual(alone.coefficients);
});
