import { expect, test } from "vitest";
import * as foldwise from "../../src/index.ts";
import { prepareFit } from "../../src/learner/index.ts";
import * as plots from "../../src/plot/index.ts";
import { entriesAt, splitErrors } from "../../src/plot/models/split-errors.ts";
import { loadCatalogue } from "../../src/study/index.ts";
import r from "../fixtures/plot/r.json" with { type: "json" };
import { cornersOf, find, numberOf, parse, rulerOf, shiftOf, textsOf } from "./reading.ts";

const { linear, readTable, table, tree, tuned } = foldwise;
const { plot } = plots;
const [cars, penguins] = [await readTable("data/auto.csv"), await readTable("data/penguins.csv")];
const catalogue = await loadCatalogue();
const run = { threads: 1 };
const titleOf = (picture) => find(picture, "title")[0].textContent;
const nodesOf = (picture) =>
  find(picture, '[aria-label="node"]').map((node) =>
    [...node.querySelectorAll("text")].map((text) => text.textContent),
  );

test("a tree shows each node's class, probabilities, share and split, with yes on the side that the split names", async () => {
  const picture = plot(await tree("species ~ .", { maxDepth: 1 }).fit(penguins, run));
  // rpart(species ~ ., penguins, maxdepth = 1)
  expect(nodesOf(picture)).toEqual([
    ["Adelie", ".44 .20 .36", "100%", "flipper_len < 206.5"],
    ["Adelie", ".70 .29 .00", "62%"],
    ["Gentoo", ".02 .04 .95", "38%"],
  ]);
  const yes = find(picture, "text").find((text) => text.textContent === "yes");
  expect(Math.abs(numberOf(yes, "x") - shiftOf(find(picture, '[aria-label="node"]')[1])[0])).toBeLessThan(10);
});

test("a large tree folds to fit, and accounts for all of its leaves", async () => {
  const model = await tree("mpg ~ . - name", { cp: 0, minSplit: 2 }).fit(cars, run);
  const leavesOf = (picture) =>
    nodesOf(picture).reduce(
      (sum, lines) => sum + (lines.length === 2 ? 1 : Number(lines[2].match(/^(\d+) leaves$/)?.[1] ?? 0)),
      0,
    );
  for (const width of [400, 1000]) {
    expect(numberOf(parse(plot(model, { width })), "width")).toBe(width);
    expect(leavesOf(plot(model, { width }))).toBe(model.leaves);
  }
  expect(nodesOf(plot(model, { depth: 99 }))).toHaveLength(model.nodes.length);
  expect(nodesOf(plot(model.prune({ leaves: 1 })))).toEqual([["23.4", "100%"]]);
});

test.each([
  ["species ~ .", penguins, "gini", r.classSplits],
  ["mpg ~ . - name", cars, "squares", r.numberSplits],
])("the lowest point of each split curve of %s is rpart's best split", async (formula, data, impurity, expected) => {
  const { nodes, record } = await tree(formula, { minLeaf: 1, minSplit: 20 }).fit(data, run);
  const { training } = prepareFit(
    record.spec,
    data,
    Int32Array.from({ length: data.rowCount }, (_, row) => row),
    { seed: 1 },
  );
  for (const { node, rows, columns, cuts, gains } of expected) {
    const entries = entriesAt(
      nodes,
      nodes.findIndex(({ id }) => id === node),
      training,
    );
    expect(entries).toHaveLength(rows);
    for (const [index, column] of columns.entries()) {
      const values = training.frame.values[training.frame.layout.features.findIndex(({ name }) => name === column)];
      const curve = splitErrors(values, entries, training, impurity);
      const least = Math.min(...curve.errors);
      expect(curve.whole - least).toBeCloseTo(gains[index], 7);
      expect(curve.cuts[curve.errors.indexOf(least)]).toBeCloseTo(cuts[index], 9);
    }
  }
});

test("a fitted curve follows the predictions, on the scale of the data", async () => {
  const model = await linear("log(mpg) ~ poly(horsepower, 2)").fit(cars, run);
  const picture = plot(model, { data: cars });
  const [x, y] = [rulerOf(picture, "x"), rulerOf(picture, "y")];
  const corners = cornersOf(find(picture, '[aria-label="line"] path')[0]);
  const predictions = model.predict(corners.map(([pixel]) => ({ horsepower: x(pixel) })));
  for (const [index, [, pixel]] of corners.entries()) expect(y(pixel)).toBeCloseTo(predictions[index], 1);
  expect(textsOf(picture, '[aria-label="labels"]')).toEqual(["horsepower", "mpg"]);
});

test("numbers that a model takes as categories have no curve between them", async () => {
  const picture = plot(await linear("mpg ~ factor(cylinders)").fit(cars, run), { data: cars });
  expect(textsOf(picture, '[aria-label="x-axis tick label"]')).toEqual(["3", "4", "5", "6", "8"]);
  expect(find(picture, '[aria-label="line"]')).toEqual([]);
});

test("each tile of a partition is labelled with what the tree predicts there", async () => {
  const model = await tree("mpg ~ weight + year", { leaves: 5 }).fit(cars, run);
  const picture = plot(model, { data: cars });
  const labels = find(picture, '[aria-label="partition"] text');
  expect(labels).toHaveLength(model.leaves);
  for (const label of labels) {
    const place = {
      weight: rulerOf(picture, "x")(numberOf(label, "x")),
      year: rulerOf(picture, "y")(numberOf(label, "y")),
    };
    expect(Number(label.textContent)).toBeCloseTo(model.predict([place])[0], 1);
  }
});

test("the border between two decision regions is where the classes are equally likely", async () => {
  const model = await foldwise.logistic("sex ~ body_mass + bill_dep").fit(penguins, run);
  const picture = plot(model, { data: penguins });
  const [x, y] = [rulerOf(picture, "x"), rulerOf(picture, "y")];
  const border = cornersOf(find(picture, '[aria-label="contour"] path')[0])
    .map(([across, up]) => ({ body_mass: x(across), bill_dep: y(up) }))
    .filter(({ body_mass, bill_dep }) => body_mass > 3000 && body_mass < 6000 && bill_dep > 14 && bill_dep < 21);
  expect(border.length).toBeGreaterThan(20);
  for (const { male } of model.probabilities(border)) expect(male).toBeCloseTo(0.5, 1);
});

test("tuning rings the best candidate and the one-standard-error choice, along the degree", async () => {
  const formula = [1, 2, 3, 4, 5, 6].map((degree) => `mpg ~ poly(horsepower, ${degree})`);
  const { tuning } = await tuned(linear(formula[0]), { grid: { formula } }).fit(cars, run);
  const picture = plot(tuning);
  const [best, simplest] = find(picture, '[aria-description="marked"] > *');
  expect(rulerOf(picture, "x")(numberOf(best, "cx"))).toBeCloseTo(tuning.best + 1, 1);
  expect(rulerOf(picture, "y")(numberOf(best, "cy"))).toBeCloseTo(tuning.candidates[tuning.best].metrics.rmse.mean, 2);
  expect(rulerOf(picture, "x")(shiftOf(simplest)[0])).toBeCloseTo(tuning.oneSE + 1, 1);
  expect(textsOf(picture)).toContain("Degree d in mpg ~ poly(horsepower, d)");
});

test("a confusion matrix has the actual classes across and the predicted ones down", () => {
  const picture = plot(foldwise.confusionMatrix({ actual: [..."aaaabb"], predicted: [..."abbbbb"] }));
  const counts = find(picture, '[aria-label="counts"] text');
  expect(counts.map((text) => text.textContent)).toEqual(["1", "25%", "3", "75%", "0", "0%", "2", "100%"]);
  expect(numberOf(counts[2], "x")).toBe(numberOf(counts[0], "x"));
  expect(numberOf(counts[2], "y")).toBeGreaterThan(numberOf(counts[0], "y"));
  expect(textsOf(picture, '[aria-label="labels"]')).toEqual(["Actual", "Predicted"]);
});

test("an ROC curve passes through the rates at each threshold", () => {
  const curve = foldwise.rocCurve({ actual: [0, 0, 1, 1], scores: [0.1, 0.4, 0.35, 0.8] });
  const picture = plots.rocPlot({ first: curve, second: curve });
  const corners = cornersOf(find(picture, '[aria-label="line"] path')[1]);
  const rates = corners.flatMap(([x, y]) => [rulerOf(picture, "x")(x), rulerOf(picture, "y")(y)]);
  expect(rates).toEqual([0, 0, 0, 0.5, 0.5, 0.5, 0.5, 1, 1, 1].map((rate) => expect.closeTo(rate, 2)));
  expect(textsOf(picture, '[aria-label="legend"]')).toEqual(["first (AUC 0.750)", "second (AUC 0.750)", "Guessing"]);
});

test("coefficients are drawn with their intervals", async () => {
  const picture = plot(await linear("mpg ~ horsepower").fit(cars, run));
  const bar = find(picture, '[aria-label="rule"] line').at(-1);
  // confint(lm(mpg ~ horsepower, cars))
  expect(["x1", "x2"].map((end) => rulerOf(picture, "x")(numberOf(bar, end)))).toEqual([
    expect.closeTo(-0.1705, 3),
    expect.closeTo(-0.1452, 3),
  ]);
});

test("a dendrogram has its leaves in the hierarchy's order", async () => {
  const hierarchy = await foldwise.hierarchical(cars.take([0, 20, 40, 60, 80, 100, 120, 140]), { scale: true, ...run });
  expect(textsOf(plot(hierarchy), '[aria-label="x-axis tick label"]').map(Number)).toEqual(hierarchy.dendrogram().rows);
});

test.each(catalogue.map((learner) => [learner.family.name, learner]).filter(([name]) => name !== "baseline"))(
  "a saved %s is drawn over data",
  async (_, learner) => {
    const task = learner.family.tasks.at(-1);
    const response = task === "regression" || learner.family.name === "glm" ? "body_mass" : "species";
    const fitted = await learner(`${response} ~ bill_len + bill_dep`).fit(penguins, run);
    const model = await foldwise.loadModel(await foldwise.modelToBytes(fitted));
    expect(titleOf(plot(model, { data: penguins }))).toBe(`Predicted ${response} by bill_len and bill_dep`);
    expect(titleOf(plot(model, { data: penguins, x: "bill_dep" }))).toBe(`Fit of ${response} along bill_dep`);
  },
);

test("a picture of the wrong thing is refused by name", async () => {
  const model = await foldwise.knn("mpg ~ weight", { k: 5 }).fit(cars, run);
  const evaluation = foldwise.evaluate(model, cars);
  const mistakes = [
    [() => plot(model), /plot\(model, \{ data \}\)/],
    [() => plots.treePlot(model), /needs a fitted tree, and this model is a knn/],
    [() => plots.treePlot(tree("mpg ~ .")), /needs a fitted tree/],
    [() => plots.tuningPlot(model), /a tuned model/],
    [() => plots.regionPlot(model, cars), /two predictors/],
    [() => plots.fitPlot(model, cars, { x: "wieght" }), /Did you mean "weight"/],
    [() => plots.fitPlot(model, table({ mpg: [1] })), /weight/],
    [() => plots.rocPlot(evaluation), /is for classes/],
    [() => plots.rocPlot(null), /evaluate/],
    [() => plots.comparisonPlot(evaluation), /compare/],
  ];
  for (const [mistake, message] of mistakes) {
    expect(mistake).toThrow(
      expect.objectContaining({ name: "FoldwiseError", message: expect.stringMatching(message) }),
    );
  }
});

test("a fit's curve reaches a row that lies between its even steps", async () => {
  const spike = table({ x: [0, 500.1, 500.2, 500.3, 1000], y: [0, 0, 10, 0, 0] });
  const picture = plots.fitPlot(await tree("y ~ x", { cp: 0, minSplit: 2 }).fit(spike), spike);
  const curve = find(picture, "path")
    .map(cornersOf)
    .find((corners) => corners.length > 100);
  expect(rulerOf(picture, "y")(Math.min(...curve.map(([, y]) => y)))).toBeCloseTo(10, 1);
});

test("every tick of a log axis has a label, at its logarithm", async () => {
  const grid = { k: [1, 3, 9, 25, 75, 201] };
  const picture = plot(await tuned(foldwise.knn("mpg ~ weight"), { grid }).fit(cars, run));
  const labels = find(picture, '[aria-label="x-axis tick label"] text');
  expect(labels.map((label) => label.textContent)).toEqual(["1", "2", "5", "10", "20", "50", "100", "200"]);
  const [one, ten, hundred] = [0, 3, 6].map((at) => shiftOf(labels[at])[0]);
  expect(hundred - ten).toBeCloseTo(ten - one, 0);
});

test("a bootstrap's interval has enough digits to tell its ends apart", async () => {
  const mean = (sample) => sample.column("year").reduce((sum, year) => sum + year + 1900, 0) / sample.rowCount;
  const picture = plot(await foldwise.bootstrap(mean, cars, { resamples: 200 }));
  expect(textsOf(picture).join()).toMatch(/1975\.98 \(1975\.\d+ to 1976\.\d+\)/);
});
