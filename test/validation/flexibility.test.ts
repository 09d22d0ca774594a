import { describe, expect, it } from "vitest";
import {
  baseline,
  biasVariance,
  crossValidate,
  kFold,
  knn,
  learningCurve,
  linear,
  rollingOrigin,
  table,
  validationCurve,
} from "../../src/index.ts";
import { cars, close, degrees, r, sequence } from "./support.ts";

const straight = linear("mpg ~ horsepower");

describe("validationCurve", () => {
  it("gives R's training and held-out errors", async () => {
    const curve = await validationCurve(straight, cars, { grid: { formula: degrees(6) }, metric: "mse" });
    const expected = r.byDegree.map((heldOut, index) => ({ training: r.trainingByDegree[index], heldOut }));
    expect(curve.points).toMatchObject(close(expected, 8));
    expect(String(curve)).toMatch(/formula +Training +Held out +SE\nmpg ~ poly\(horsepower, 1\) +23.94/);
  });

  it("uses the family's own grid", async () => {
    const { points, best } = await validationCurve(knn("mpg ~ weight + year"), cars);
    expect(points.length).toBeGreaterThan(5);
    expect(points[0].training).toBeLessThan(points[best].heldOut.mean);
  });
});

describe("learningCurve", () => {
  it("ends at plain cross-validation, with the gap closing on the way", async () => {
    const learner = linear("mpg ~ . - name");
    const options = { resampling: kFold(8) };
    const { points } = await learningCurve(learner, cars, { ...options, sizes: [343, 8, 40] });
    expect(points.map(({ size }) => size)).toEqual([8, 40, 343]);
    expect(points[2].heldOut).toEqual(close((await crossValidate(learner, cars, options)).metrics.rmse));
    const gaps = points.map(({ training, heldOut }) => heldOut.mean - training.mean);
    expect(gaps).toEqual(gaps.toSorted((first, second) => second - first));
  });

  it("keeps the latest rows of a series", async () => {
    const options = { resampling: rollingOrigin({ initial: 10 }), sizes: [1, 3], metric: "mae" };
    const { points } = await learningCurve(baseline("y ~ 1"), table({ y: sequence(20, (time) => time) }), options);
    expect(points.map(({ training, heldOut }) => [training.mean, heldOut.mean])).toEqual(
      close([
        [0, 1],
        [2 / 3, 2],
      ]),
    );
  });

  it("skips a size that is too small to fit, and refuses one too large", async () => {
    const curve = await learningCurve(linear("mpg ~ poly(weight, 4)"), cars, { sizes: [3, 50] });
    expect(String(curve)).toMatch(/\n +50 .*\nNote: There is no fit to 3 rows/);
    await expect(learningCurve(straight, cars, { sizes: [390] })).rejects.toThrow(
      "the smallest fold has 352 training rows",
    );
  });
});

describe("biasVariance", () => {
  const x = sequence(41, (index) => index / 20 - 1);
  const settings = { truth: (row) => 3 * row.x ** 2, noise: 0.5, simulations: 400 };
  const average = (values) => values.reduce((sum, value) => sum + value) / values.length;

  // Least squares with p coefficients has a mean variance of p σ² / n, and its bias is what it cannot fit of the truth.
  it("agrees with the theory of least squares", async () => {
    const { points } = await biasVariance(linear("y ~ x"), table({ x }), {
      ...settings,
      grid: { formula: degrees(3, "y", "x") },
    });
    const truths = x.map((value) => 3 * value ** 2);
    const unfitted = average(truths.map((value) => (value - average(truths)) ** 2));
    expect(points.map(({ squaredBias }) => squaredBias)).toEqual(close([unfitted, 0, 0], 3));
    for (const [index, { squaredBias, variance, noise, total }] of points.entries()) {
      expect(Math.abs(variance / (((index + 2) * 0.25) / 41) - 1)).toBeLessThan(0.15);
      expect([noise, total]).toEqual([0.25, squaredBias + variance + 0.25]);
    }
  });

  // The mean of k neighbours has a variance of σ² / k.
  it("judges at other rows, the same on any number of threads", async () => {
    const run = (threads) =>
      biasVariance(knn("y ~ x"), table({ x }), { ...settings, at: [{ x: 0.01 }], grid: { k: [1, 9] }, threads });
    const result = await run(1);
    expect(result.points.map(({ variance, options }) => (variance * options.k) / 0.25)).toEqual([
      expect.closeTo(1, 0.4),
      expect.closeTo(1, 0.4),
    ]);
    expect(await run(2)).toEqual(result);
    expect(String(result)).toMatch(/k +Bias² +Variance +Noise +Total/);
  });

  it("refuses a truth that is not a number", async () => {
    await expect(biasVariance(linear("y ~ x"), table({ x }), { ...settings, truth: (row) => row.z })).rejects.toThrow(
      "The truth of row 1 must be a number",
    );
  });
});
