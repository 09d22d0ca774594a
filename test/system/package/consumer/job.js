import { linear, loadModel, modelToBytes, readTable, study } from "foldwise";
import { plot } from "foldwise/plot";
import { report } from "foldwise/report";
import { seen } from "./watch.js";

const MOST_RUNS = 50;

const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);
const scores = ({ comparison }) => comparison.ranking.map(({ name, ...score }) => [name, score.mean]);

export async function mainJob(source) {
  const cars = await readTable(source);
  const train = (threads) => study(cars, "mpg ~ . - name", { models: ["lasso", "tree", "boost"], threads });
  let result = await train(2);
  // The calling thread never waits for another to start, so it may finish the first runs alone.
  for (let runs = 1; !seen.usedThread && runs < MOST_RUNS; runs++) result = await train(2);
  const loaded = await loadModel(await modelToBytes(result.model));
  return {
    line: (await linear("mpg ~ horsepower").fit(cars)).coefficients.map(({ estimate }) => estimate),
    beatsBaseline: result.evaluation.metrics.rmse < result.baseline.metrics.rmse / 1.5,
    isSameOnOneThread: same(scores(result), scores(await train(1))),
    isSameWhenLoaded: same(loaded.predict(cars), result.model.predict(cars)),
    picture: String(plot(result.comparison)).slice(0, 20),
    page: report(result).slice(0, 20),
    ...seen,
  };
}
