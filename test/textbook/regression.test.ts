import { expect, test } from "vitest";
import { linear, logistic, random, readTable, split } from "../../src/index.ts";
import { expectClose, pluck } from "../regression/support.ts";
import { dataFile, example } from "./examples.ts";

const cancer = await readTable(dataFile("breast-cancer.csv"));
const { train, test: heldOut, rows } = split(cancer, { trainCount: 400, seed: 42 });
const ofDegree = (degree) =>
  logistic(`diagnosis ~ polym(radius_mean, texture_mean, degree = ${degree}, raw = TRUE)`).fit(train);

function expectCoefficients(model, computed) {
  expect(pluck(model.coefficients, "term")).toEqual(computed.term);
  for (const key of ["estimate", "se", "statistic", "p"]) expectClose(pluck(model.coefficients, key), computed[key]);
}

test("toy-polynomials", async () => {
  const { computed } = example("toy-polynomials");
  const x = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
  const y = Array.from(random(10).normal(10), (noise, row) => 2 + 0.2 * (x[row] - 5) ** 2 + noise);
  expectClose(y, computed.y);
  for (const { degree, rank, rmse, coefficients } of computed.fits) {
    const model = await linear(`y ~ poly(x, ${degree}, raw = TRUE)`).fit({ x, y });
    expect(model.rank).toBe(rank);
    expect(Math.hypot(...model.predict({ x }).map((value, row) => value - y[row])) / Math.sqrt(10)).toBeCloseTo(
      rmse,
      8,
    );
    if (coefficients) expectClose(pluck(model.coefficients, "estimate"), coefficients);
    else expect(model.aliased).toHaveLength(1);
  }
});

test("cancer-split", () => {
  const { computed, rows: expected } = example("cancer-split");
  expect([[...rows.train], [...rows.test]]).toEqual([expected.train, expected.test]);
  const diagnoses = pluck(cancer.toObjects(), "diagnosis");
  expectClose(
    ["B", "M"].map((label) => diagnoses.filter((other) => other === label).length / 569),
    computed.classShares,
  );
  const stream = random(42);
  stream.sample(569, 400);
  expect([...stream.shuffle(Array.from({ length: 12 }, (_, i) => Math.ceil((i + 1) / 2.4)))]).toEqual(
    computed.shuffled.blocks,
  );
  expect([...stream.shuffle(Array.from({ length: 12 }, (_, i) => (i % 5) + 1))]).toEqual(computed.shuffled.cycled);
});

test("cancer-logistic", async () => {
  const { computed } = example("cancer-logistic");
  const model = await ofDegree(2);
  expectCoefficients(model, computed);
  expectClose(model.logLikelihood, computed.logLik);
  for (const key of ["aic", "deviance", "nullDeviance", "iterations"]) expectClose(model[key], computed[key]);
});

test.each([1, 2, 3, 4, 5, 6])("cancer-degrees: %i", async (degree) => {
  const { computed } = example("cancer-degrees");
  const { deviance, testError } = degree <= 4 ? computed : computed.stepHalving;
  const model = await ofDegree(degree);
  const actual = pluck(heldOut.toObjects(), "diagnosis");
  expectClose(model.predict(heldOut).filter((label, row) => label !== actual[row]).length / 169, testError[degree - 1]);
  expectClose(model.deviance, deviance[degree - 1], 1e-8);
  expect([model.converged, model.separated, model.aliased]).toEqual([true, [], []]);
});

test("speed-ols", async () => {
  const { computed } = example("speed-ols");
  const speeds = await readTable(dataFile("processing-speed.csv"));
  const model = await linear("speed ~ age").fit(speeds);
  expectCoefficients(model, computed);
  const { omnibus, jarqueBera, skew, kurtosis, durbinWatson } = model.diagnostics;
  const figures = {
    lower95: pluck(model.confidenceIntervals(), "lower"),
    upper95: pluck(model.confidenceIntervals(), "upper"),
    rSquared: model.rSquared,
    adjRSquared: model.adjustedRSquared,
    f: model.fTest.statistic,
    fP: model.fTest.p,
    dfResidual: model.dfResidual,
    sigma: model.sigma,
    logLik: model.logLikelihood,
    aicInR: model.aic,
    bicInR: model.bic,
    aic: model.aic - 2,
    bic: model.bic - Math.log(50),
    ssr: model.deviance,
    omnibus: omnibus.statistic,
    omnibusP: omnibus.p,
    jarqueBera: jarqueBera.statistic,
    jarqueBeraP: jarqueBera.p,
    skew,
    kurtosis,
    durbinWatson,
    conditionNumber: model.conditionNumber,
    logLikMeanOnly: (await linear("speed ~ 1").fit(speeds)).logLikelihood,
  };
  for (const [key, value] of Object.entries(figures)) expectClose(value, computed[key]);
});
