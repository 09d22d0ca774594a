import { describe, expect, test } from "vitest";
import { anova, glm, logistic, readTable } from "../../src/index.ts";
import { expectClose, fixture, pluck } from "./support.ts";

const inR = fixture("inference");
const cars = await readTable("data/auto.csv");
const penguins = (await readTable("data/penguins.csv")).toObjects().filter(({ sex }) => sex !== null);
const L = { x: [1, 2, 3, 4, 5, 6, 7, 8], y: [0, 0, 1, 0, 1, 0, 1, 1] };
const estimates = (model) => pluck(model.coefficients, "estimate");

describe("inference equals R's", () => {
  test.each([
    ["logistic", logistic("sex ~ body_mass + species + bill_dep"), penguins],
    ["gamma", glm("mpg ~ weight + factor(origin)", { family: "gamma", link: "log" }), cars.toObjects()],
  ])("%s", async (name, learner, rows) => {
    const expected = inR[name];
    const model = await learner.fit(rows);
    expectClose(pluck(model.coefficients, "p"), expected.p);
    expectClose([model.dispersion, model.bic], [expected.dispersion, expected.bic]);
    expectClose(model.intervals(rows.slice(0, 3)).map(Object.values), expected.intervals);
    expectClose(pluck(anova(model).rows, "p"), expected.sequential.p, 1e-7);
    // These are from a fit that R took further than its default tolerance.
    const influence = model.influence();
    for (const [key, values] of Object.entries(expected.influence))
      expectClose(influence[key].slice(0, 8), values, 1e-3);
    if (name !== "logistic") return;
    expectClose(pluck(model.termTests().rows, "p"), expected.last.p, 1e-7);
    expectClose(
      model.oddsRatios().map(({ lower, upper }) => [Math.log(lower), Math.log(upper)]),
      expected.wald,
    );
  });

  test("shares of successes, with the trials as weights", async () => {
    const shares = {
      dose: [1, 2, 3, 4, 5, 6],
      dead: [1, 4, 9, 13, 18, 20].map((dead) => dead / 20),
      n: Array(6).fill(20),
    };
    const model = await glm("dead ~ dose", { family: "binomial", task: "regression", weights: "n" }).fit(shares);
    expectClose([estimates(model), model.deviance, model.aic], Object.values(inR.grouped));
  });

  test("multinomial, as far as multinom's quasi-Newton search goes", async () => {
    const rows = cars.toObjects().map((car) => ({ ...car, z: (car.weight - 3000) / 1000 }));
    const model = await logistic("origin ~ z + acceleration").fit(rows);
    const expected = inR.multinomial;
    expect(pluck(model.coefficients, "class")).toEqual([2, 2, 2, 3, 3, 3]);
    expectClose(estimates(model), expected.estimates, 1e-5);
    expectClose(pluck(model.coefficients, "se"), expected.se, 1e-4);
    expectClose(model.aic, expected.aic);
    expectClose(Object.values(model.probabilities(rows)[0]), expected.probabilities, 1e-5);
    expectClose(anova(await logistic("origin ~ z").fit(rows), model).rows[1].p, expected.p, 1e-6);
  });

  test("Firth's fit and its penalised likelihood-ratio tests, as far as optim goes", async () => {
    const model = await logistic("sex ~ bill_dep + body_mass", { firth: true }).fit(
      penguins.filter((_, row) => row % 12 === 0),
    );
    expectClose(estimates(model).slice(1), inR.firth.slopes, 1e-6);
    expectClose(model.likelihoodRatio.statistic, inR.firth.overall);
    expectClose(pluck(model.termTests().rows.slice(1), "statistic"), inR.firth.last);
  });
});

test.each([
  [0, 1],
  [false, true],
  ["no", "yes"],
])("the slope is that of the last class, with %s and %s", async (...labels) => {
  const rows = { ...L, y: L.y.map((y) => labels[y]) };
  const model = await logistic("y ~ x").fit(rows);
  expectClose([...estimates(model), model.coefficients[1].se], [-2.6733796, 0.5940844, 0.4322416], 1e-6);
  const flipped = await logistic("y ~ x", { positive: labels[0] }).fit(rows);
  expectClose(estimates(flipped), [2.6733796, -0.5940844], 1e-6);
  expect([...flipped.predict(rows)]).toEqual([...model.predict(rows)]);
});

test("offsets and units do not matter", async () => {
  const far = await logistic("y ~ x").fit({ ...L, x: L.x.map((x) => 1.7e9 + x) });
  expectClose(estimates(far)[1], 0.5940844, 1e-6);
  const learner = glm("y ~ x", { link: "log" });
  const y = [2, 3, 9, 8, 20, 22, 60, 75];
  const [plain, tiny] = await Promise.all(
    [1, 1e-9].map((unit) => learner.fit({ x: L.x, y: y.map((value) => value * unit) })),
  );
  expectClose(estimates(tiny)[1], estimates(plain)[1], 1e-6);
});

describe("separation", () => {
  const quasi = { g: [..."aaaabbbb"], y: [0, 1, 0, 1, 1, 1, 1, 1] };

  test("names the term and withholds its Wald test, but not the likelihood ratio", async () => {
    const model = await logistic("y ~ g").fit(quasi);
    expect(model.separated).toEqual(["gb"]);
    expect(model.notes.join()).toMatch(/Separation: "gb"/);
    expect(model.coefficients[1]).toMatchObject({ se: null, statistic: null, p: null });
    expectClose(model.coefficients[0].se, 1);
    expectClose([model.likelihoodRatio.p, model.termTests().rows[1].p], [0.0631682, 0.0631682], 1e-6);
  });

  test("Firth's fit is finite", async () => {
    const model = await logistic("y ~ g", { firth: true }).fit(quasi);
    expectClose(estimates(model)[1], Math.log(9), 1e-8);
    expect(model.separated).toEqual([]);
  });

  test("Firth's fit converges with a coefficient for every pattern of rows", async () => {
    const model = await logistic("y ~ g", { firth: true }).fit({ g: [..."aabbcd"], y: [0, 0, 1, 1, 0, 0] });
    expect(model.converged).toBe(true);
    expectClose(estimates(model), [0.2, 25, 5 / 3, 5 / 3].map(Math.log), 1e-8);
  });

  test("when it is complete, the note names the column that causes it", async () => {
    const rows = { x: L.x, noise: [3, 1, 4, 1, 5, 9, 2, 6], y: [0, 0, 0, 0, 1, 1, 1, 1] };
    const model = await logistic("y ~ noise + x").fit(rows);
    expect(model.notes.join()).toMatch(/Separation: "x" predicts/);
    expect(pluck(model.coefficients, "p")).toEqual([null, null, null]);
    expect([...model.predict(rows)]).toEqual(rows.y);
  });

  test("is found in a rare level of a large table, even the reference", async () => {
    const rows = Array.from({ length: 50_000 }, (_, row) => ({
      x: Math.sin(row),
      g: row % 20_000 === 700 ? "a" : "bcde"[row % 4],
      y: row % 20_000 === 700 || Math.sin(row * row) < Math.sin(row) / 2,
    }));
    expect((await logistic("y ~ x + g", { reference: { g: "b" } }).fit(rows)).separated).toEqual(["ga"]);
    expect((await logistic("y ~ x + g").fit(rows)).separated).toEqual(["(Intercept)", "gb", "gc", "gd", "ge"]);
  });

  test("is found among counts and among several classes", async () => {
    const counts = await glm("y ~ g", { family: "poisson" }).fit({ g: [..."aaabbb"], y: [2, 0, 5, 0, 0, 0] });
    expect(counts.separated).toEqual(["gb"]);
    const classes = await logistic("y ~ g").fit({ g: [..."aaaabbbb"], y: [..."pqrppqqp"] });
    expect(classes.coefficients.filter(({ se }) => se === null)).toMatchObject([{ class: "r", term: "gb" }]);
  });

  test("is not claimed for rows that are merely far out", async () => {
    const model = await logistic("y ~ x").fit({ x: [...L.x, -1e4, 1e4], y: [...L.y, 0, 1] });
    expect(model.separated).toEqual([]);
    expectClose(estimates(model)[1], 0.5940844, 1e-6);
  });

  test("the cancer table's thirty columns separate it together", async () => {
    const model = await logistic("diagnosis ~ .").fit(await readTable("data/breast-cancer.csv"));
    expect(model.deviance).toBeLessThan(1e-6);
    expect(model.separated).toHaveLength(31);
  });
});

test.each([
  [
    glm("y ~ x", { family: "poisson" }),
    { x: [1, 2, 3], y: [1, -1, 2] },
    /"y" must be a count of 0 or more, but row 2 has -1/,
  ],
  [glm("y ~ x", { family: "gamma" }), L, /must be above 0/],
  [glm("y ~ x", { family: "poisson", link: "logit" }), L, /must be "log" or "identity"/],
  [logistic("y ~ x", { firth: true }), { x: [1, 2, 3], y: [..."abc"] }, /needs two classes/],
  [logistic("y ~ x + offset(x)"), { x: [1, 2, 3], y: [..."abc"] }, /cannot have an offset/],
  [glm("y ~ x", { family: "poisson" }), { x: [1, 2, 3], y: [0, 0, 0] }, /nothing to estimate/],
  [logistic("weight ~ mpg"), cars, /200 at most/],
  [logistic("y ~ x"), { x: [1, 2], y: ["a", "a"] }, /class/],
  [logistic("y ~ a + b + c"), { a: [1, 2], b: [3, 5], c: [2, 1], y: [0, 1] }, /Use ridge or lasso/],
])("what cannot be fitted is explained (%#)", async (learner, rows, message) => {
  await expect(learner.fit(rows)).rejects.toThrow(message);
});

test("the summary", async () => {
  expect(String(await logistic("y ~ x").fit(L))).toMatchInlineSnapshot(`
    "logistic: y ~ x
    Classification of y into 2 classes on 8 rows; the positive class is 1

    Family: binomial, logit link

                 Estimate  Std. error  Odds ratio  z value  Pr(>|z|)
    (Intercept)   -2.6734      2.1207     0.06902   -1.261     0.207
    x              0.5941      0.4322       1.811    1.374     0.169

    Null deviance: 11.09 on 7 degrees of freedom
    Residual deviance: 8.4496 on 6 degrees of freedom
    Likelihood ratio: 2.641 on 1 degree of freedom, p = 0.104
    Log-likelihood: -4.2248, AIC: 12.45, BIC: 12.608
    Iterations: 4"
  `);
});
