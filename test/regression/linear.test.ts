import { describe, expect, test } from "vitest";
import { anova, linear, readTable } from "../../src/index.ts";
import { expectClose, fixture, pluck } from "./support.ts";

const inR = fixture("inference");
const cars = await readTable("data/auto.csv");
const formula = "mpg ~ weight + year * factor(origin)";
const model = await linear(formula, { weights: "cylinders" }).fit(cars);
const D = { x: [1, 2, 3, 4, 5], y: [2, 4, 5, 4, 5] };
const estimates = (fitted) => pluck(fitted.coefficients, "estimate");

describe("inference equals R's", () => {
  const expected = inR.linear;

  test("the summary's figures", () => {
    expectClose(pluck(model.coefficients, "p"), expected.p);
    for (const key of ["sigma", "rSquared", "adjustedRSquared", "logLikelihood", "bic", "conditionNumber"]) {
      expectClose(model[key], expected[key]);
    }
    expectClose(model.fTest.statistic, expected.f);
    expectClose(model.covariance(), expected.covariance);
    expectClose(pluck(model.vif(), "vif"), expected.vif);
    expectClose(
      model.confidenceIntervals({ level: 0.9 }).map(({ lower, upper }) => [lower, upper]),
      expected.confidence90,
    );
  });

  test("without an intercept, R-squared and F are about zero", async () => {
    const { rSquared, adjustedRSquared, fTest } = await linear("mpg ~ 0 + weight + year").fit(cars);
    expectClose([rSquared, adjustedRSquared, fTest.statistic], Object.values(inR.origin));
  });

  test.each(Object.entries(expected.robust))("%s standard errors", async (standardErrors, se) => {
    const robust = await linear(formula, { weights: "cylinders", standardErrors }).fit(cars);
    expectClose(pluck(robust.coefficients, "se"), se);
    if (standardErrors === "HC3") expectClose(robust.fTest.statistic, expected.robustF);
  });

  test("influence", () => {
    const influence = model.influence();
    for (const [key, values] of Object.entries(expected.influence)) expectClose(influence[key].slice(0, 8), values);
  });

  test("confidence and prediction intervals", () => {
    const rows = cars.take([0, 1, 2]);
    expectClose(model.intervals(rows).map(Object.values), expected.confidence);
    expectClose(model.intervals(rows, { kind: "prediction", level: 0.8 }).map(Object.values), expected.prediction);
    expect(model.intervals([{ weight: null, year: 70, origin: 1 }])).toEqual([null]);
  });

  test("analysis of variance", async () => {
    expectClose(pluck(anova(model).rows.slice(1), "p"), expected.sequential.p.slice(0, -1));
    expectClose(pluck(model.termTests().rows, "p"), expected.last.p);
    const smaller = ["mpg ~ weight", "mpg ~ weight + poly(year, 1)"].map((text) =>
      linear(text, { weights: "cylinders" }).fit(cars),
    );
    const { rows } = anova(...(await Promise.all(smaller)), model);
    expectClose(pluck(rows, "p"), expected.nested.p);
    expect(pluck(rows, "df")).toEqual(expected.nested.df);
  });
});

test("anova refuses models that are not nested, or not of the same rows", async () => {
  const small = await linear("mpg ~ acceleration").fit(cars);
  const other = await linear("mpg ~ weight + year").fit(cars);
  expect(() => anova(small, other)).toThrow(/neither is a special case/);
  const fewer = await linear("mpg ~ acceleration + year").fit(cars.take([0, 5, 50, 90, 200, 300]));
  expect(() => anova(small, fewer)).toThrow(/392 and 6 rows/);
  expect(() => anova(small, model)).toThrow(/weights differ/);
  expect(anova(await linear("mpg ~ 1").fit(cars), small).rows[1].p).toBeCloseTo(small.fTest.p, 20);
});

describe("numerics", () => {
  test("a small table gives the exact answer", async () => {
    const fitted = await linear("y ~ x").fit(D);
    expect(estimates(fitted)).toEqual([2.2, 0.6]);
    expectClose([fitted.coefficients[1].se, fitted.coefficients[1].p], [0.2828427, 0.1240271], 1e-6);
    expectClose([...fitted.predict({ x: [1, null, 3] })], [2.8, null, 4]);
  });

  test("a duplicate is aliased and named", async () => {
    const fitted = await linear("y ~ x + z").fit({ ...D, z: D.x.map((x) => 2 * x) });
    expect(fitted.coefficients[2]).toEqual({ term: "z", estimate: null, se: null, statistic: null, p: null });
    expect(fitted.aliased).toEqual([{ term: "z", duplicates: ["x"] }]);
    expect(fitted.notes.join()).toContain('"z" duplicates "x"');
    expect(fitted.dfResidual).toBe(3);
  });

  test("what differs only by rounding is aliased", async () => {
    const x = [0.1, 0.7, 0.25, 0.93, 0.41, 0.66];
    const fitted = await linear("y ~ far + x + third + same").fit({
      y: [1, 3, 2, 5, 4, 4],
      x,
      far: x.map((value) => value + 1e10),
      third: x.map((value) => Number((value / 3).toFixed(9))),
      same: x.map((_, row) => (row % 2 ? 0.3 : 0.1 + 0.2)),
    });
    expect(pluck(fitted.aliased, "term")).toEqual(["x", "third", "same"]);
  });

  test("offsets and units do not matter", async () => {
    const far = { x: [0, 1, 2, 3, 4].map((x) => 1_700_000_000 + x), y: [1, 3, 5, 7, 9], g: [..."ababa"] };
    const fitted = await linear("y ~ x").fit(far);
    expect(estimates(fitted)[1]).toBe(2);
    expect([...fitted.predict(far)]).toEqual(far.y);
    expectClose(estimates(await linear("y ~ 0 + g + x").fit(far))[2], 2);
    const a = [1, 2, 3, 4, 5, 6].map((value) => 1e9 * value);
    const b = [1, 0, 1, 0, 1, 0];
    const y = a.map((value, row) => 2e-9 * value + 10 * b[row]);
    expectClose(estimates(await linear("y ~ a + b").fit({ a, b, y })).slice(1), [2e-9, 10], 1e-14);
  });

  test("values whose squares would overflow or vanish are refused", async () => {
    for (const unit of [1e200, 1e-200]) {
      await expect(linear("y ~ x").fit({ ...D, x: D.x.map((x) => x * unit) })).rejects.toThrow(
        /"x" are too large or too small/,
      );
    }
  });

  test("more columns than rows give the minimum-norm fit", async () => {
    const wine = (await readTable("data/wine.csv")).take([0, 1, 2, 3, 4, 5, 6, 7]);
    const fitted = await linear("alcohol ~ . - proline - cultivar").fit(wine);
    expectClose(estimates(fitted).slice(1), inR.minimumNorm);
    expectClose([...fitted.predict(wine)], pluck(wine.toObjects(), "alcohol"));
    expect(fitted.coefficients.every(({ se, p }) => se === null && p === null)).toBe(true);
    expect(String(fitted)).toMatch(/minimum-norm fit and inference is unavailable/);
    expect(() => fitted.intervals(wine)).toThrow(/no intervals/);
  });

  test("an unseen level takes the average effect", async () => {
    const fitted = await linear("y ~ g").fit({ g: [..."aabbb"], y: [1, 3, 10, 12, 14] });
    expectClose([...fitted.predict({ g: ["a", "z"] })], [2, 8]);
  });

  test("HC3 says when it is undefined", async () => {
    const fitted = await linear("y ~ g", { standardErrors: "HC3" }).fit({ ...D, g: [..."aabbc"] });
    expect(fitted.coefficients[1].se).toBeNull();
    expect(String(fitted)).toMatch(/HC3 standard errors are undefined/);
  });

  test.each(["y ~ 1", "y ~ 0", "y ~ x", "y ~ poly(x, 4)"])("%s prints no NaN, on five rows or one", async (text) => {
    expect(String(await linear(text).fit(D))).not.toMatch(/NaN|undefined/);
    expect(String(await linear("y ~ x").fit({ x: [1], y: [2] }))).not.toMatch(/NaN|undefined/);
  });
});

test("the summary", async () => {
  expect(String(await linear("speed ~ age").fit(await readTable("data/processing-speed.csv")))).toMatchInlineSnapshot(`
    "linear: speed ~ age
    Regression of speed on 50 rows

                 Estimate  Std. error  t value  Pr(>|t|)
    (Intercept)  131.3701      5.1398   25.560    <2e-16  ***
    age           -0.6666      0.1118   -5.960   2.89e-7  ***
    Significance: *** p < 0.001, ** p < 0.01, * p < 0.05, . p < 0.1

    Residual standard error: 7.187 on 48 degrees of freedom
    R-squared: 0.4253, adjusted: 0.4133
    F: 35.52 on 1 and 48 degrees of freedom, p = 2.89e-7
    Log-likelihood: -168.54, AIC: 343.09, BIC: 348.82

    Residuals: min -17.32, quartiles -4.428, 0.6464, 4.366, max 15.53
    Normality: skew -0.16, kurtosis 2.86, omnibus 0.292 (p = 0.864), Jarque-Bera 0.254 (p = 0.881)
    Durbin-Watson: 2.202, condition number: 232"
  `);
});
