import { expect, test } from "vitest";
import { crossValidate, impute, leaveOneOut, linear, pca, table, tuned } from "../../src/index.ts";

const base = { x: [1, 2, 3, 4, 5], y: [2, 4, 5, 4, 5] };
const near = (values) => values.map((value) => (value === null ? null : expect.closeTo(value, 8)));
const fit = (formula, columns, options) => linear(formula, options).fit(table(columns));

test("an unseen level takes the average effect, and is reported or refused", async () => {
  const data = { g: ["a", "a", "b", "b", "b"], y: [1, 3, 10, 12, 14] };
  const predictions = (await fit("y ~ g", data)).predict([{ g: "a" }, { g: "z" }]);
  expect([...predictions]).toEqual(near([2, 8]));
  expect(predictions.unseen).toEqual([{ column: "g", level: "z", count: 1 }]);
  const strict = await fit("y ~ g", data, { unseen: "error" });
  expect(() => strict.predict([{ g: "z" }])).toThrow(expect.objectContaining({ code: "unseen-level" }));
});

test("leave-one-out finishes when a level has one row", async () => {
  const data = table({ g: ["a", "a", "b", "b", "c"], y: [1, 3, 10, 12, 20] });
  const { metrics } = await crossValidate(linear("y ~ g"), data, { resampling: leaveOneOut(), threads: 1 });
  expect(metrics.mse.pooled).toBeCloseTo(39.65, 10);
});

test("a removed column costs no rows and is not needed to predict", async () => {
  const model = await fit("y ~ . - id - note", { ...base, id: [1, 2, 3, 4, 5], note: ["a", null, "b", null, "a"] });
  expect(model.rowCount).toBe(5);
  expect([...model.predict([{ x: 1 }, { x: null }, { x: 3 }])]).toEqual(near([2.8, null, 4]));
});

test.each([[["r1", "r2", "r3", "r4", "r5"]], [[7, 7, 7, 7, 7]]])("the dot leaves out %j", async (id) => {
  const model = await fit("y ~ .", { ...base, id });
  expect(model.coefficients.map(({ estimate }) => estimate)).toEqual(near([2.2, 0.6]));
  expect(model.notes[0]).toContain('"id"');
});

test("a centre deep in a term is replayed", async () => {
  const model = await fit("y ~ scale(x) + I(scale(x)^2)", { x: base.x, y: [1, 4, 9, 16, 25] });
  expect([...model.predict([{ x: 6 }, { x: 7 }])]).toEqual(near([36, 49]));
});

test.each(["poly(x, 2)", "ns(x, 3)"])("%s does not mind a large offset", async (term) => {
  const plain = await fit(`y ~ ${term}`, base);
  const shifted = await fit(`y ~ ${term}`, { ...base, x: base.x.map((value) => 3 * value + 1.7e9) });
  expect([...shifted.predict([{ x: 18 + 1.7e9 }])]).toEqual(near([...plain.predict([{ x: 6 }])]));
});

test.each(["y ~ .", "y ~ `unit price`"])("%s keeps a name with a space", async (formula) => {
  const { coefficients } = await fit(formula, { "unit price": base.x, y: base.y });
  expect(coefficients[1]).toMatchObject({ term: "unit price", estimate: expect.closeTo(0.6, 10) });
});

test("dates are days", async () => {
  const data = { day: [1, 2, 4, 5].map((day) => new Date(`2024-01-0${day}`)), y: [1, 3, 7, 9] };
  const model = await fit("y ~ day", data);
  expect(model.coefficients[1].estimate).toBeCloseTo(2, 10);
  expect([...model.predict([{ day: new Date("2024-01-06") }, { day: "2024-01-06" }])]).toEqual(near([11, 11]));
  expect((await fit('y ~ I(day > "2024-01-02")', data)).coefficients[1].estimate).toBeCloseTo(6, 10);
});

test("with an impute step, incomplete rows are fitted and predicted", async () => {
  const model = await fit("y ~ x", { ...base, x: [1, 2, null, 4, 5] }, { steps: [impute()] });
  expect([...model.predict([{ x: 1 }, { x: null }])]).toEqual(near([2.8, 4]));
});

test("a step's options can be tuned", async () => {
  const wave = (speed) => Array.from({ length: 40 }, (_, row) => Math.sin(speed * row));
  const [a, b] = [wave(1), wave(2.3)];
  const data = table({ a, twin: a, b, y: b });
  const model = await tuned(linear("y ~ .", { steps: [pca()] }), { grid: { "pca.count": [1, 2] } }).fit(data, {
    threads: 1,
  });
  expect(model.coefficients.map(({ term }) => term)).toEqual(["(Intercept)", "PC1", "PC2"]);
});
