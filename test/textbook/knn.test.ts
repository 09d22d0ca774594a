import { expect, test } from "vitest";
import { evaluate, folds, knn, readTable, tuned } from "../../src/index.ts";
import { close } from "../metrics/close.ts";
import { dataFile, example } from "./examples.ts";

test("cancer-knn", async () => {
  const { data, recipe, rows, computed } = example("cancer-knn");
  const cancer = await readTable(dataFile(data));
  const model = await tuned(knn(recipe.formula), { resampling: folds(rows.fold) }).fit(cancer.take(rows.train));
  const scores = computed.k.map((k) => model.tuning.candidates.find(({ options }) => options.k === k).metrics);
  expect(scores.map(({ accuracy }) => accuracy.mean)).toEqual(close(computed.accuracyWithExactlyK, 12));
  // At k = 19 caret counts a row that is only nearly tied, and settles the even vote at random.
  const settled = (values) => values.filter((_, index) => computed.k[index] !== 19);
  expect(settled(scores.map(({ kappa }) => kappa.mean))).toEqual(close(settled(computed.kappa), 12));
  expect(model.k).toBe(computed.bestK);
  expect([...model.predict(cancer.take(rows.test))]).toEqual(computed.testPredictions);
  expect(evaluate(model, cancer.take(rows.test)).metrics.accuracy).toEqual(close(computed.test.Accuracy, 12));
});
