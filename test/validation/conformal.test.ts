import { expect, it } from "vitest";
import {
  conformal,
  holdout,
  kFold,
  knn,
  linear,
  loadModel,
  modelToBytes,
  random,
  tree,
  tuned,
} from "../../src/index.ts";
import { cars, close, penguins, r, sequence } from "./support.ts";

const straight = linear("mpg ~ horsepower");
const car = [{ horsepower: 100 }];

it("takes the conformal quantile of the held-out errors", async () => {
  const model = await conformal(straight, cars);
  const [prediction] = (await straight.fit(cars)).predict(car);
  const margin = r.conformal.folds;
  expect(model.predictInterval([...car, { horsepower: null }])).toEqual(
    close([{ prediction, lower: prediction - margin, upper: prediction + margin }, null]),
  );
  expect(model.predictInterval(car, { level: 0.5 })[0].upper).toBeLessThan(prediction + margin);
});

it("keeps the training part's own fit after a single split", async () => {
  const { splitPrediction: prediction, split: margin } = r.conformal;
  const model = await conformal(straight, cars, { resampling: holdout() });
  expect(model.predictInterval(car)).toEqual(
    close([{ prediction, lower: prediction - margin, upper: prediction + margin }]),
  );
});

it.each([
  ["a split", tree("y ~ x"), holdout({ trainCount: 51 })],
  ["five folds", knn("y ~ x", { k: 5 }), kFold(5)],
  ["a wrong model", linear("y ~ x"), kFold(10)],
])("covers 90%% of new responses with skewed, uneven noise, given %s", async (_name, learner, resampling) => {
  const stream = random(1);
  const draw = (count) =>
    stream.uniform(count).map((x) => ({ x, y: Math.sin(6 * x) - x * Math.log(stream.uniform()) }));
  let covered = 0;
  for (const seed of sequence(200, (index) => index)) {
    const model = await conformal(learner, draw(100), { resampling, seed, threads: 1 });
    const fresh = draw(100);
    covered += model
      .predictInterval(fresh)
      .filter(({ lower, upper }, row) => lower <= fresh[row].y && fresh[row].y <= upper).length;
  }
  // The simulation's standard error is about 0.004. Folds train on fewer rows than the model, so they may cover more.
  expect(covered / 20_000).toBeGreaterThan(0.888);
  expect(covered / 20_000).toBeLessThan(0.92);
});

it("survives saving, beside the tuning", async () => {
  const model = await conformal(tuned(tree("mpg ~ horsepower")), cars, { level: 0.8 });
  const loaded = await loadModel(await modelToBytes(model));
  expect([loaded.predictInterval(car), String(loaded)]).toEqual([model.predictInterval(car), String(model)]);
  expect(String(loaded)).toMatch(/Tuning by.*80% prediction interval/s);
});

it("refuses classes, and a level that the rows cannot support", async () => {
  await expect(conformal(tree("species ~ ."), penguins)).rejects.toMatchObject({ code: "unsupported" });
  await expect(conformal(straight, cars, { level: 0.999 })).rejects.toThrow("needs at least 999 held-out rows");
});
