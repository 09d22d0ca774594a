import { expect, test } from "vitest";
import { evaluate, folds, lasso, linear, random, readTable, table, tuned } from "../../src/index.ts";
import { close } from "../metrics/close.ts";
import { dataFile, example } from "./examples.ts";

const sequence = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const sum = (values) => values.reduce((total, value) => total + value);

test.each([
  ["best", "min"],
  ["oneSE", "oneSe"],
])("california-lasso by the rule %s", async (rule, key) => {
  const { data, recipe, rows, computed } = example("california-lasso");
  const { converged } = computed;
  // The listed lambdas are from glmnet at its default precision. Tightly converged, its path ends one step sooner.
  const listed = (name) => converged[name].slice(0, 75);
  const housing = await readTable(dataFile(data));
  const model = await tuned(lasso(recipe.formula), { resampling: folds(rows.fold), rule }).fit(
    housing.take(rows.train),
  );
  const { candidates } = model.tuning;
  expect(candidates.map(({ options }) => options.lambda)).toEqual(close(listed("lambda"), 12));
  // glmnet's coordinate descent stops some 1e-7 short of the solution even at thresh = 1e-16.
  expect(candidates.map(({ metrics }) => metrics.mse.mean)).toEqual(close(listed("cvm"), 7));
  expect(candidates.map(({ metrics }) => metrics.mse.se)).toEqual(close(listed("cvsd"), 6));
  expect(model.path.map(({ nonzero }) => nonzero)).toEqual(listed("nonzero"));
  expect(model.lambda).toEqual(close(converged[key].lambda, 12));
  expect(model.coefficients.map(({ term }) => term)).toEqual(Object.keys(converged[key].coefficients));
  expect(model.coefficients.map(({ estimate }) => estimate)).toEqual(
    close(Object.values(converged[key].coefficients), 5),
  );
  expect(evaluate(model, housing.take(rows.test)).metrics.mse).toEqual(close(converged[key].testMse, 7));
});

/** The lasso of the simulations: unstandardised, among 100 lambdas, by three contiguous folds. */
function innerLasso(x, y, rows) {
  const mean = sum(rows.map((row) => y[row])) / rows.length;
  const largest =
    Math.max(...x.map((column) => Math.abs(sum(rows.map((row) => column[row] * (y[row] - mean)))))) / rows.length;
  return tuned(lasso("y ~ .", { standardize: false }), {
    grid: { lambda: sequence(100, (step) => largest * 10 ** ((-3 * step) / 99)) },
    resampling: folds(rows.map((_, index) => index % 3).sort()),
    averageBy: "folds",
  });
}

async function simulateOnce(stream, predictors) {
  const x = sequence(predictors, () => stream.normal(100));
  const uncentred = stream.normal(100).map((noise, row) => x[0][row] - x[1][row] + noise);
  const y = uncentred.map((value) => value - sum(uncentred) / 100);
  const foldOfRow = stream.shuffle(sequence(100, (row) => row % 8));
  const data = table({ y, ...Object.fromEntries(x.map((column, j) => [`x${j + 1}`, column])) });
  const totals = { olsSse: 0, lassoSse: 0, olsFirst: 0, olsSecond: 0, lassoFirst: 0, lassoSecond: 0 };
  for (let fold = 0; fold < 8; fold++) {
    const [rows, heldOut] = [false, true].map((isIn) =>
      [...y.keys()].filter((row) => (foldOfRow[row] === fold) === isIn),
    );
    for (const [name, learner] of Object.entries({ ols: linear("y ~ ."), lasso: innerLasso(x, y, rows) })) {
      const model = await learner.fit(data.take(rows));
      totals[`${name}Sse`] += sum(
        model.predict(data.take(heldOut)).map((value, index) => (value - y[heldOut[index]]) ** 2),
      );
      totals[`${name}First`] += model.coefficients[1].estimate / 8;
      totals[`${name}Second`] += model.coefficients[2].estimate / 8;
    }
  }
  return totals;
}

test.each(["lasso-vs-ols-narrow", "lasso-vs-ols-wide"])("%s", async (id) => {
  const { recipe, computed, printed } = example(id);
  const { predictors, runs, printedRuns } = recipe.options;
  const stream = random(recipe.seed);
  const results = [];
  for (let run = 0; run < runs; run++) results.push(await simulateOnce(stream, predictors));
  for (const [name, spread] of Object.entries(computed.sdPerRun)) {
    const mean = sum(results.map((result) => result[name])) / runs;
    // The draws are R's own. Its lasso ran at glmnet's default precision, which now and then picks the next lambda.
    expect(Math.abs(mean / computed[name] - 1)).toBeLessThan(name.startsWith("ols") ? 1e-9 : 5e-3);
    if (name in printed)
      expect(Math.abs(mean - Number(printed[name]))).toBeLessThan(3 * spread * Math.sqrt(1 / runs + 1 / printedRuns));
  }
});
