import { describe, expect, it } from "vitest";
import {
  compare,
  crossValidate,
  folds,
  kFold,
  leaveOneOut,
  linear,
  logistic,
  random,
  readTable,
  split,
  tuned,
} from "../../src/index.ts";
import { close } from "../metrics/close.ts";
import { dataFile, example } from "./examples.ts";

const fromOne = (indices) => indices.map((index) => index + 1);
const sequence = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function foldOfRows(result) {
  const foldOf = [];
  for (const [fold, { rows }] of result.folds.entries()) for (const row of rows) foldOf[row] = fold;
  return foldOf;
}

describe("random streams", () => {
  it("rng-uniform-normal", () => {
    for (const { seed, runif, rnorm, runifDraws621To630 } of example("rng-uniform-normal").computed.streams) {
      expect(random(seed).uniform(10)).toEqual(close(runif, 14));
      expect(random(seed).normal(10)).toEqual(close(rnorm, 13));
      expect(random(seed).uniform(630).slice(620)).toEqual(close(runifDraws621To630, 14));
    }
  });

  it.each(["rejection", "rounding"])("rng-sample-%s", (sampler) => {
    for (const expected of example(`rng-sample-${sampler}`).computed.streams) {
      const sample = (...given) => fromOne(random(expected.seed, { sampler }).sample(...given));
      expect({
        seed: expected.seed,
        permutationOf10: sample(10),
        tenOf1000: sample(1000, 10),
        tenOf1000000: sample(1e6, 10),
        tenOf100Replace: sample(100, 10, { replace: true }),
        tenOf65536Replace: sample(65536, 10, { replace: true }),
        oneOf2147483647: sample(2147483647, 1),
      }).toEqual(expected);
    }
  });
});

describe("breast cancer", async () => {
  const cancer = await readTable(dataFile("breast-cancer.csv"));
  const { train, test, rows } = split(cancer, { trainCount: 400, seed: 42 });
  const quadratic = logistic(example("cancer-cv-by-hand").recipe.formula);

  it("cancer-split", () => {
    const { rows: expected, computed } = example("cancer-split");
    expect(rows).toEqual(expected);
    const benign = cancer.column("diagnosis").filter((label) => label === "B").length;
    expect(benign / cancer.rowCount).toBeCloseTo(computed.classShares[0], 12);
    const stream = random(42);
    stream.sample(569, 400);
    const blocks = stream.shuffle(sequence(12, (index) => Math.ceil((index + 1) / 2.4)));
    expect({ blocks, cycled: stream.shuffle(sequence(12, (index) => (index % 5) + 1)) }).toEqual(computed.shuffled);
  });

  it("cancer-cv-by-hand", async () => {
    const { rows: expected, computed } = example("cancer-cv-by-hand");
    const foldOf = random(128).shuffle(sequence(400, (row) => Math.floor(row / 80)));
    expect(foldOf).toEqual(expected.fold);
    const { metrics } = await crossValidate(quadratic, train, { resampling: folds(foldOf) });
    expect(metrics.errorRate).toMatchObject(close({ mean: computed.cvError, folds: computed.foldErrors }));
    for (const [fold, { estimate }] of computed.models.entries()) {
      const model = await quadratic.fit(train.filter((_, row) => foldOf[row] !== fold));
      expect(model.coefficients.map((coefficient) => coefficient.estimate)).toEqual(close(estimate, 5));
    }
  });

  it("cancer-cv-caret", async () => {
    const { rows: expected, computed } = example("cancer-cv-caret");
    const resampling = kFold(5, { dealing: "caret" });
    const result = await crossValidate(quadratic, train, { resampling, seed: 128 });
    expect(foldOfRows(result)).toEqual(expected.fold);
    expect(result.folds.map(({ trainSize }) => trainSize)).toEqual(computed.trainSizes);
    const score = (mean, sd, folds) => close({ mean, se: sd / Math.sqrt(5), folds });
    expect(result.metrics.accuracy).toMatchObject(score(computed.accuracy, computed.accuracySd, computed.foldAccuracy));
    expect(result.metrics.kappa).toMatchObject(score(computed.kappa, computed.kappaSd, computed.foldKappa));
    const model = await tuned(quadratic, { resampling }).fit(train, { seed: 128 });
    expect(model.tuning.candidates[0].metrics.accuracy.mean).toBeCloseTo(computed.accuracy, 10);
    expect(model.predict(test).slice(0, 6)).toEqual(computed.firstTestPredictions);
  });
});

describe("iron slag", async () => {
  const slag = await readTable(dataFile("ironslag.csv"));
  const learners = example("ironslag-loocv").recipe.formula.map((formula) => linear(formula));
  const errorsBy = async (resampling) => {
    const { ranking } = await compare(learners, slag, { resampling, metric: "mse" });
    return ranking.toSorted((first, second) => first.index - second.index);
  };

  it("ironslag-loocv", async () => {
    const errors = await errorsBy(leaveOneOut());
    expect(errors.map(({ mean }) => mean)).toEqual(close(example("ironslag-loocv").computed.mse));
  });

  it("ironslag-6fold", async () => {
    const { rows, computed } = example("ironslag-6fold");
    const foldOf = [];
    for (const [turn, row] of random(1).sample(53).entries()) foldOf[row] = Math.floor(turn / 9);
    expect(foldOf).toEqual(rows.fold);
    const errors = await errorsBy(folds(foldOf));
    expect(errors.map(({ folds }) => folds)).toEqual(close(computed.foldMse));
    expect(errors.map(({ mean }) => mean)).toEqual(close(computed.meanOfFolds));
    expect(errors.map(({ pooled }) => pooled)).toEqual(close(computed.pooled));
  });

  it("ironslag-cv-glm", async () => {
    const { rows, computed } = example("ironslag-cv-glm");
    const stream = random(1);
    for (const [index, learner] of learners.entries()) {
      stream.sample(53);
      const foldOf = stream.sample(54, 53).map((place) => place % 6);
      expect(foldOf).toEqual(rows.foldByModel[index]);
      const errorBy = async (resampling) => (await crossValidate(learner, slag, { resampling })).metrics.mse.pooled;
      expect(await errorBy(leaveOneOut())).toBeCloseTo(computed.loo[index], 10);
      expect(await errorBy(folds(foldOf))).toBeCloseTo(computed.sixFold[index], 10);
    }
  });
});

it("speed-loocv", async () => {
  const { recipe, computed } = example("speed-loocv");
  const speed = await readTable(dataFile("processing-speed.csv"));
  const { metrics } = await crossValidate(linear(recipe.formula), speed, { resampling: leaveOneOut() });
  expect([metrics.mse.mean, metrics.r2.mean]).toEqual(close([computed.mse, computed.rSquared]));
});
