import { expect, test } from "vitest";
import { lda, qda, random, readTable } from "../../src/index.ts";
import mass from "../fixtures/discriminant/mass.json" with { type: "json" };
import { close } from "../metrics/close.ts";

const wine = await readTable("data/wine.csv");

test.each(mass)("$family of $formula in $file is MASS's", async (expected) => {
  const data = await readTable(`data/${expected.file}`);
  const model = await { lda, qda }[expected.family](expected.formula, { prior: expected.prior }).fit(data);
  const rows = data.take(expected.rows);
  expect(model.groups.map((group) => group.prior)).toEqual(close(expected.priors));
  expect(model.groups.map((group) => Object.values(group.means))).toEqual(close(expected.means));
  expect(model.probabilities(rows).map(Object.values)).toEqual(close(expected.posterior, 9));
  if (expected.family === "qda") return;
  expect(model.discriminants.map((axis) => axis.singularValue)).toEqual(close(expected.svd, 9));
  expect(model.discriminants.map((axis) => Object.values(axis.coefficients))).toEqual(close(expected.scaling, 8));
  expect(model.coordinates(rows)).toEqual(close(expected.x, 9));
});

test("the summary", async () => {
  expect(String(await lda("cultivar ~ alcohol + hue").fit(wine))).toMatchInlineSnapshot(`
    "lda: cultivar ~ alcohol + hue
    Classification of cultivar into 3 classes on 178 rows

    Prior probabilities and group means:
                     A          B          C
    prior    0.3314607  0.3988764  0.2696629
    alcohol   13.74475   12.27873   13.15375
    hue       1.062034   1.056282  0.6827083

    Coefficients of linear discriminants:
                               LD1         LD2
    alcohol               1.810267  -0.7343884
    hue                  -2.460109   -5.898192
    proportion of trace     0.6004      0.3996"
  `);
});

test.each([lda, qda])("the scale of the weights and a far offset change nothing", async (learner) => {
  const data = wine.derive({ w: (row) => row.ash, tiny: (row) => row.ash / 1e6, far: (row) => row.magnesium + 1.7e9 });
  const first = await learner("cultivar ~ hue + magnesium", { weights: "w" }).fit(data);
  const second = await learner("cultivar ~ hue + far", { weights: "tiny" }).fit(data);
  expect([...second.probabilities(data)]).toEqual(close([...first.probabilities(data)], 6));
});

test("weights give weighted priors and means", async () => {
  const rows = [0, 4, 10, 14].map((x, row) => ({ x, y: row < 2 ? "a" : "b", w: [3, 1, 2, 6][row] }));
  const { groups } = await lda("y ~ x", { weights: "w" }).fit(rows);
  expect(groups).toMatchObject(
    close([
      { prior: 1 / 3, means: { x: 1 } },
      { prior: 2 / 3, means: { x: 13 } },
    ]),
  );
});

test.each([lda, qda])("with no predictor, the priors are the prediction", async (learner) => {
  const model = await learner("cultivar ~ 1", { prior: "equal" }).fit(wine);
  expect(model.probabilities(wine)[0]).toEqual(close({ A: 1 / 3, B: 1 / 3, C: 1 / 3 }));
});

test("lda fits more columns than rows, and says so", async () => {
  const stream = random(1);
  const rows = Array.from({ length: 12 }, (_, row) => ({ ...stream.normal(30, { mean: 3 * (row % 2) }), y: row % 2 }));
  const model = await lda("y ~ .").fit(rows);
  expect(model.notes.join()).toContain("30 columns span 10 directions");
  expect([...model.predict(rows)]).toEqual(rows.map((row) => row.y));
});

test("a singular covariance is explained", async () => {
  const penguins = await readTable("data/penguins.csv");
  await expect(qda("species ~ bill_len + island").fit(penguins)).rejects.toThrow(
    'The covariance of the class "Chinstrap" is singular: within it, "islandDream" is constant.',
  );
  await expect(qda("cultivar ~ ash + hue + I(ash - hue) + alcohol").fit(wine)).rejects.toThrow(
    '"I(ash - hue)" follows from other predictors',
  );
  await expect(qda("cultivar ~ .").fit(wine.take([0, 1, 2, 100, 101]))).rejects.toThrow('The class "A" has 3 rows');
  const leaky = wine.derive({ code: (row) => (row.cultivar === "A" ? 0.1 : 0.7) });
  await expect(lda("cultivar ~ .").fit(leaky)).rejects.toThrow('"code" is constant within each class');
});

test("a prior is checked", async () => {
  expect(() => lda("cultivar ~ .", { prior: { A: 0.5, B: 0.6 } })).toThrow("add up to 1");
  await expect(lda("cultivar ~ .", { prior: { A: 0.5, B: 0.5 } }).fit(wine)).rejects.toThrow('for the class "C"');
});
