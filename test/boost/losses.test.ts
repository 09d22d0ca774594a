import fc from "fast-check";
import { expect, test } from "vitest";
import { boost, table } from "../../src/index.ts";
import { weightedQuantile } from "../../src/models/boost/weighted.ts";
import { formulaFor, jobs, mean, simulate } from "./support.ts";

test("a weighted quantile is that of the repeated values, midway where several fit", () => {
  const pairs = fc.array(fc.tuple(fc.integer({ min: -9, max: 9 }), fc.integer({ min: 1, max: 4 })), { minLength: 1 });
  const property = fc.property(pairs, fc.integer({ min: 1, max: 19 }), (given, twentieths) => {
    const sorted = given
      .flatMap(([value, times]) => new Array(times).fill(value))
      .sort((first, second) => first - second);
    const position = (sorted.length * twentieths) / 20;
    const [values, weights] = [0, 1].map((part) => Float64Array.from(given, (pair) => pair[part]));
    const expected = (sorted[Math.ceil(position) - 1] + sorted[Math.floor(position)]) / 2;
    expect(weightedQuantile(values, weights, twentieths / 20)).toBe(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

const groups = table({ x: [0, 0, 0, 0, 0, 1, 1, 1, 1, 1], y: [1, 2, 3, 4, 9, 11, 12, 13, 14, 1000] });

test.each([
  [{ loss: "absolute" }, [3, 13]],
  [{ quantile: 0.3 }, [2, 12]],
  // The median plus the mean of the errors around it, cut to ±1.5: (−1.5 − 1 + 0 + 1 + 1.5) / 5 = 0.
  [{ delta: 1.5 }, [3, 13]],
  [{ delta: 3 }, [3.2, 13.2]],
])("leaves are solved for %o", async (options, expected) => {
  const model = await boost("y ~ x", { ...options, trees: 1, learningRate: 1, minLeaf: 1 }).fit(groups);
  for (const [at, value] of model.predict([{ x: 0 }, { x: 1 }]).entries()) expect(value).toBeCloseTo(expected[at], 10);
});

test.each([0.1, 0.9])("the %f quantile covers that share of new rows", async (quantile) => {
  const model = await boost(formulaFor("y"), { quantile, leaves: 6 }).fit(simulate(6000));
  const fresh = simulate(4000, 2).toObjects();
  expect(Math.abs(mean(model.predict(fresh).map((value, at) => +(fresh[at].y < value))) - quantile)).toBeLessThan(0.03);
});

test.each(["absolute", "huber"])("the %s loss shrugs off wild responses", async (loss) => {
  const spoiled = simulate(1500)
    .toObjects()
    .map((row, at) => (at % 40 === 0 ? { ...row, y: 1e12 } : row));
  const fresh = simulate(500, 2).toObjects();
  const model = await boost(formulaFor("y"), { loss, trees: 80 }).fit(spoiled);
  expect(Math.sqrt(mean(model.predict(fresh).map((value, at) => (value - fresh[at].y) ** 2)))).toBeLessThan(0.5);
});

test.each(jobs.slice(0, 5))(
  "units of response and weights do not matter with $options",
  async ({ response, options }) => {
    const rows = simulate(300).toObjects();
    const learner = boost(formulaFor(response), { ...options, trees: 10, leaves: 5, weights: "w" });
    const plain = (await learner.fit(rows)).predict(rows);
    for (const unit of [2 ** -200, 2 ** 200]) {
      const model = await learner.fit(
        rows.map((row) => ({ ...row, [response]: row[response] * unit, w: row.w / unit })),
      );
      for (const [at, value] of model.predict(rows).entries()) expect(value / unit).toBeCloseTo(plain[at], 5);
    }
  },
);

test("a perfect fit stays finite however long it goes on", async () => {
  const data = table({ x: [1, 2, 3, 4], y: [0, 0, 1, 1], zero: [0, 0, 0, 0] });
  const long = { trees: 500, learningRate: 1, l2: 0 };
  expect((await boost("y ~ x", long).fit(data)).predict(data)).toEqual([0, 0, 1, 1]);
  expect((await boost("y ~ x", { ...long, task: "classification" }).fit(data)).predict(data)).toEqual([0, 0, 1, 1]);
  expect((await boost("y ~ x", { ...long, loss: "poisson" }).fit(data)).predict(data)[0]).toBeLessThan(1e-3);
  expect((await boost("zero ~ x", { ...long, loss: "poisson" }).fit(data)).predict(data)[0]).toBeLessThan(1e-9);
});

test.each([
  ["y ~ a", { loss: "poisson" }, /zero or more, but "y" has -/],
  ["two ~ a", { loss: "huber" }, /two/],
  ["y ~ a", { loss: "huber", quantile: 0.2 }, /"quantile" option of boost needs the quantile loss/],
  ["y ~ a", { quantile: 1 }, /between 0 and 1/],
  ["y ~ a + b", { monotone: { z: "increasing" } }, /"z", which is no predictor/],
  ["y ~ a", { monotone: { a: "up" } }, /"increasing"/],
  ["y ~ g", { monotone: { g: "increasing" } }, /"g" is a category/],
  ["three ~ a", { monotone: { a: "increasing" } }, /numeric response or two classes/],
  ["y ~ a + I(a * b)", { monotone: { a: "increasing" } }, /would undo the monotone effect of "a"/],
  ["three ~ a + offset(b)", {}, /offset/],
])("%s with %o is refused", async (formula, options, message) => {
  await expect(async () => boost(formula, options).fit(simulate(50))).rejects.toThrow(message);
});

test.each(["unit price", "__proto__"])("a column named %s can be monotone", async (name) => {
  const rows = [1, 2, 3, 4].map((value) =>
    Object.fromEntries([
      [name, value],
      ["y", -value],
    ]),
  );
  const model = await boost("y ~ .", { trees: 5, monotone: Object.fromEntries([[name, "increasing"]]) }).fit(rows);
  expect(new Set(model.predict(rows)).size).toBe(1);
});

test("a lone class is predicted with certainty", async () => {
  const data = table({ x: [1, 2, 3, 4], y: ["a", "a", "a", "a"] });
  expect((await boost("y ~ x").fit(data)).probabilities(data)[0]).toEqual({ a: 1 });
});

test.each([{ l2: 0 }, { loss: "huber" }])(
  "a round may draw only rows of next to no weight, with %o",
  async (options) => {
    const data = table({ x: [1, 2, 3, 4, 5, 6], y: [0, 1, 2, 3, 5, 9], w: [1e-60, 1, 1, 1e-60, 1e-60, 1e-60] });
    const model = await boost("y ~ x", { ...options, trees: 30, weights: "w", rowShare: 0.3 }).fit(data);
    expect(model.predict(data).every((value) => Math.abs(value) < 20)).toBe(true);
  },
);
