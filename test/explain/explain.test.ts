import { describe, expect, test } from "vitest";
import {
  boost,
  contributions,
  forest,
  glm,
  knn,
  lda,
  linear,
  logistic,
  partialDependence,
  pca,
  permutationImportance,
  qda,
  random,
  readTable,
  split,
  table,
  tree,
} from "../../src/index.ts";
import { mean, variance } from "../../src/math/index.ts";
import { close } from "../metrics/close.ts";

const stream = random(1);
const [a, b, noise] = [0, 1, 2].map(() => stream.normal(600));
const g = a.map(() => ["east", "west"][stream.below(2)]);
const { train, test: held } = split(
  table({ a, b, noise, g }).derive({ y: (row) => 3 * row.a + row.b ** 2 + (row.g === "west" ? 1 : 0) }),
  { train: 0.5 },
);
const exact = await linear("y ~ a + poly(b, 2) + g + noise").fit(train);
const penguins = await readTable("data/penguins.csv");

describe("permutationImportance", () => {
  test("shuffling a term of an exact fit costs twice its variance, by original column", () => {
    const result = permutationImportance(exact, held, { metric: "mse", repeats: 60 });
    expect(result.columns.map(({ column }) => column)).toEqual(["a", "b", "g", "noise"]);
    const terms = [held.column("a").map((value) => 3 * value), held.column("b").map((value) => value ** 2)];
    for (const [index, values] of terms.entries()) {
      const { importance, sd } = result.columns[index];
      expect(Math.abs(importance - 2 * variance(values) * (299 / 300))).toBeLessThan((4 * sd) / Math.sqrt(60));
    }
    expect(result.columns[3].importance).toBeCloseTo(0, 12);
    expect(String(result)).toContain("on 300 held-out rows");
  });

  test("a loss of merit is positive, columns can move together, and training rows are named", () => {
    const result = permutationImportance(exact, train, { metric: "r2", columns: ["a", ["A", "b"]], maxRows: 200 });
    expect(result).toMatchObject({
      isTrainingError: true,
      rowCount: 200,
      columns: [{ column: "a + b" }, { column: "a" }],
    });
    expect(result.columns[1].importance).toBeGreaterThan(1);
    expect(() => permutationImportance(exact, held, { columns: ["nois"] })).toThrow('Did you mean "noise"?');
  });

  test("a two-valued signal outranks continuous noise", async () => {
    const classes = (rows) => rows.derive({ y: (row) => (row.g === "west") !== row.a > 1 });
    const model = await forest("y ~ noise + g", { trees: 50 }).fit(classes(train));
    expect(permutationImportance(model, classes(held))).toMatchObject({
      metric: "brier",
      columns: [{ column: "g" }, {}],
    });
  });
});

describe("partialDependence", () => {
  test("it follows a column through its basis, and each row's curve is its prediction", () => {
    const { grid, curves, rows } = partialDependence(exact, held, "b", { individual: true, points: 7 });
    const rest = mean(held.toObjects().map((row) => row.y - row.b ** 2));
    expect(grid).toHaveLength(7);
    expect(curves[0].mean).toEqual(close(grid.map((point) => rest + point.b ** 2)));
    const row = held.toObjects()[rows[5]];
    expect(curves[0].individual[5]).toEqual(close([...exact.predict(grid.map((point) => ({ ...row, ...point })))]));
  });

  test("two columns cross, at given values", () => {
    const result = partialDependence(exact, [{ a: 9, b: 2, g: null, noise: 0 }], ["a", "g"], {
      values: { a: [0, 1], g: ["east", "west"] },
    });
    expect(result.curves[0].mean).toEqual(close([4, 5, 7, 8]));
    expect(String(result)).toMatchInlineSnapshot(`
      "Partial dependence on a and g, averaged over 1 row

      a     g  prediction
      0  east           4
      0  west           5
      1  east           7
      1  west           8"
    `);
  });

  test("classes get a curve each, over the rows that can be predicted", async () => {
    const model = await lda("species ~ bill_len + sex + factor(year)").fit(penguins);
    const { curves, grid, rows } = partialDependence(model, penguins, "year");
    expect(grid).toEqual([{ year: 2007 }, { year: 2008 }, { year: 2009 }]);
    expect(rows).toHaveLength(333);
    expect(curves.map((curve) => curve.class)).toEqual(model.classes);
    expect(curves.reduce((sum, curve) => sum + curve.mean[1], 0)).toBeCloseTo(1, 12);
    expect(partialDependence(model, penguins, "sex", { class: "Gentoo" }).curves).toMatchObject([{ class: "Gentoo" }]);
    expect(() => partialDependence(model, penguins, "island")).toThrow("does not read");
  });
});

describe("contributions", () => {
  const logit = (p) => Math.log(p / (1 - p));

  test("a linear model's are its centred terms, by original column", () => {
    const [row] = contributions(exact, [{ a: 1, b: 2, g: "west", noise: 5 }]).rows;
    const centre = (term) => mean(train.toObjects().map(term));
    const values = {
      a: 3 - centre((r) => 3 * r.a),
      b: 4 - centre((r) => r.b ** 2),
      g: centre((r) => Number(r.g === "east")),
      noise: 0,
    };
    expect(row).toEqual(close({ baseline: centre((r) => r.y), values, total: 8 }));
  });

  test.each([
    ["exact", "response", tree("body_mass ~ .")],
    ["exact", "response", forest("body_mass ~ .", { trees: 10 })],
    ["exact", "log(body_mass)", linear("log(body_mass) ~ species * bill_len + I(bill_dep / flipper_len)")],
    ["exact", "log", glm("body_mass ~ sex + offset(log(flipper_len))", { family: "poisson" })],
    ["exact", "log-odds", logistic("sex ~ .")],
    ["exact", "log-odds", logistic("sex ~ .", { positive: "female" })],
    ["exact", "log-odds", boost("sex ~ .", { trees: 10 })],
    ["exact", "log-odds", boost("sex ~ .", { trees: 10, positive: "female" })],
    ["exact", "probability", tree("sex ~ .")],
    ["exact", "probability", forest("sex ~ .", { trees: 10, positive: "female" })],
    ["exact", "probability", forest("species ~ .", { trees: 10 })],
    ["sampled", "probability", qda("species ~ bill_len + sex")],
    ["sampled", "response", knn("body_mass ~ bill_len + species", { k: 5 })],
    ["sampled", "response", linear("body_mass ~ bill_len + bill_dep + year", { steps: [pca({ count: 2 })] })],
  ])("%s ones add up to the prediction on the %s scale (%#)", async (method, scale, learner) => {
    const model = await learner.fit(penguins);
    const rows = penguins.take([0, 3, 9, 160, 300]);
    const result = contributions(model, rows, { background: penguins, samples: 8 });
    const expected = model.predict(rows).map((value, row) => {
      if (value === null || model.task === "regression")
        return value && (scale === "response" ? value : Math.log(value));
      const chance = model.probabilities(rows)[row][model.positive ?? value];
      return scale === "probability" ? chance : logit(chance);
    });
    expect(result).toMatchObject({ method, scale });
    expect(result.rows.map((row) => row?.total ?? null)).toEqual(close(expected, 7));
    expect(String(result)).toContain("(baseline)");
  });

  test("sampling gives the Shapley values of a product, the same alone as in a batch", async () => {
    const model = await linear("y ~ a:b + noise").fit(train.derive({ y: (row) => row.a * row.b }));
    const options = { method: "sampled", background: [{ a: 1, b: 2, noise: 0 }] };
    const rows = [{ a: 3, b: 6, noise: 1 }, ...held.toObjects()];
    const [row] = contributions(model, rows, options).rows;
    expect(row).toEqual(close({ baseline: 2, values: { a: 2 * 4, b: 4 * 2, noise: 0 }, total: 18 }));
    expect(contributions(model, rows.slice(0, 1), options).rows).toEqual([row]);
  });

  test("mistakes are named", async () => {
    const model = await knn("y ~ a", { k: 3 }).fit(train);
    expect(() => contributions(model, [{ a: 1 }])).toThrow('as "background"');
    expect(() => contributions(model, held, { method: "exact" })).toThrow("knn model has no exact contributions");
    expect(() => contributions(exact, held, { class: "yes" })).toThrow("is a regression");
  });
});
