import { describe, expect, test } from "vitest";
import { crossValidate, evaluate, folds, forest, readTable, table, tree, tuned } from "../../src/index.ts";
import { dataFile, example } from "./examples.ts";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;
const leavesOf = (model) => model.nodes.filter((node) => !node.split);
const read = ({ data }) => readTable(dataFile(data));

function expectNear(ours, theirs) {
  expect([ours].flat().length).toBe([theirs].flat().length);
  for (const [index, value] of [theirs].flat().entries()) {
    expect(Math.abs([ours].flat()[index] - value)).toBeLessThanOrEqual(1e-10 * Math.max(1, Math.abs(value)));
  }
}

function expectValue(node, expected) {
  expect(node.count).toBe(expected.n);
  if (expected.probabilities) expectNear(node.probabilities, expected.probabilities);
  if (typeof expected.yval === "number") expectNear(node.value, expected.yval);
  else expect(node.value).toBe(expected.yval);
  expect(node.split?.feature.replaceAll(" ", ".")).toBe(expected.variable);
}

describe("R's tree package", () => {
  const recipe = {
    criterion: "deviance",
    minSplit: 10,
    minLeaf: 5,
    minGain: 0.01,
    cp: 0,
    surrogates: 0,
    missing: "stop",
    sequence: "optimal",
  };

  /** That package shows the lower values on the left, so children are matched by their rule. */
  function expectNodes(model, expected, position = 0, id = 1) {
    const node = model.nodes[position];
    const theirs = expected.find((candidate) => candidate.node === id);
    expectValue(node, theirs);
    expectNear(node.deviance, theirs.deviance);
    const { split } = node;
    if (!split) return;
    const sides = split.leftLevels && [split.leftLevels, split.rightLevels].map(String);
    const left = sides ? sides.indexOf(String(theirs.leftLevels)) : +(split.left !== "<");
    // It keeps six digits of a threshold.
    if (!sides) expect(Math.abs(split.threshold - theirs.threshold)).toBeLessThan(5.1e-6 * theirs.threshold);
    expectNodes(model, expected, split.children[left], 2 * id);
    expectNodes(model, expected, split.children[1 - left], 2 * id + 1);
  }

  /** Compares from the root down, for as many subtrees as the model has. */
  function expectSequence(model, rootError, { size, deviance, k }) {
    const theirs = (column) => column.toReversed().slice(0, model.cpTable.length);
    expect(model.cpTable.map((row) => row.splits + 1)).toEqual(theirs(size));
    expectNear(
      model.cpTable.map((row) => row.relativeError * rootError),
      theirs(deviance),
    );
    expectNear(
      model.cpTable.map((row) => row.cp * rootError),
      theirs(k).map(Number),
    );
  }

  async function pooledByLeafCost(formula, options, data, fold, costs, metric) {
    const tuning = { grid: { leafCost: costs }, resampling: folds(fold), metric };
    const model = await tuned(tree(formula, options), tuning).fit(data);
    return model.tuning.candidates.map(({ metrics }) => metrics[metric].pooled * data.rowCount);
  }

  test("toy-step-tree", async () => {
    const { computed, rows } = example("toy-step-tree");
    const data = table({ x: computed.y.map((_, index) => index / 10), y: computed.y });
    const full = await tree("y ~ x", recipe).fit(data);
    expect(full.leaves).toBe(computed.unprunedLeaves);
    expectNodes(full, computed.unprunedNodes);
    expectSequence(full, full.nodes[0].deviance, computed.prunePath);
    expectNodes(full.prune({ leaves: 3 }), computed.nodes);
    expectNodes(await tree("y ~ x", { ...recipe, leaves: 3 }).fit(data), computed.nodes);
    const costs = computed.cv.k.map(Number);
    // A held-out x lies exactly midway between its neighbours. R's six-digit thresholds keep that exact, and so do tenths.
    const tenths = table({ x: [...computed.y.keys()], y: computed.y });
    expectNear(await pooledByLeafCost("y ~ x", recipe, tenths, rows.fold, costs, "mse"), computed.cv.deviance);
  });

  test("california-tree", async () => {
    const found = example("california-tree");
    const { computed, rows } = found;
    const homes = await read(found);
    const model = await tree(found.recipe.formula, recipe).fit(homes.take(rows.train));
    expect(model.leaves).toBe(computed.leaves);
    expectNodes(model, computed.nodes);
    expectSequence(model, model.nodes[0].deviance, computed.prunePath);
    expectNear(sum(leavesOf(model).map((node) => node.deviance)), computed.deviance);
    expectNear(evaluate(model, homes.take(rows.test)).metrics.mse, computed.testMse);
  });

  async function heart({ data, rows }) {
    const patients = await readTable(dataFile(data), { types: { Sex: "category" } });
    const train = patients.take(rows.trainComplete);
    return { train, held: patients.take(rows.test), full: await tree("AHD ~ .", recipe).fit(train) };
  }

  test("heart-tree", async () => {
    const { computed } = example("heart-tree");
    const { full } = await heart(example("heart-tree"));
    expect(full.leaves).toBe(computed.leaves);
    expectNodes(full, computed.nodes);
    expectNear(sum(leavesOf(full).map((node) => node.deviance)), computed.deviance);
    expect(sum(leavesOf(full).map((node) => node.loss))).toBe(computed.misclassified);
  });

  test("heart-prune", async () => {
    const { computed, rows } = example("heart-prune");
    const { full, train, held } = await heart(example("heart-prune"));
    const pruneBy = "misclassification";
    expectSequence(full.prune({ pruneBy, cp: 0 }), full.nodes[0].loss, computed.prunePath);
    const six = full.prune({ pruneBy, leaves: 6 });
    expectNodes(six, computed.nodes);
    expect([...six.predict(held)]).toEqual(computed.testPredictions);
    const { size, error } = computed.testErrorBySize;
    expectNear(
      size.map((leaves) => 1 - evaluate(full.prune({ pruneBy, leaves }), held).metrics.accuracy),
      error,
    );
    const { k, deviance } = computed.cv;
    const pruned = await pooledByLeafCost("AHD ~ .", { ...recipe, pruneBy }, train, rows.fold, k.slice(1), "errorRate");
    expectNear(pruned, deviance.slice(1));
    // The unpruned trees have leaves with an even vote, which R settles either way. Its count lies within their range.
    const { probabilities } = await crossValidate(tree("AHD ~ .", recipe), train, { resampling: folds(rows.fold) });
    const truthShares = train.column("AHD").map((label, row) => probabilities[row][label]);
    expect(deviance[0]).toBeGreaterThanOrEqual(truthShares.filter((share) => share < 0.5).length);
    expect(deviance[0]).toBeLessThanOrEqual(truthShares.filter((share) => share <= 0.5).length);
  });
});

describe("rpart", () => {
  function expectTree(model, nodes, text) {
    expect(model.nodes.map((node) => node.id)).toEqual(nodes.map((node) => node.node));
    for (const [position, node] of model.nodes.entries()) {
      const theirs = nodes[position];
      expectValue(node, theirs);
      expectNear(node.loss, theirs.deviance);
      if (!node.split) continue;
      expect(node.split.left).toBe(theirs.left);
      expectNear(node.split.threshold, theirs.threshold);
      expectNear(node.split.gain / (node.probabilities ? 1 : node.deviance), theirs.improve);
    }
    const withSpaces = (line) => line.trimEnd().replace(/(?<=[a-z])\.(?=[a-z])/g, " ");
    expect(String(model)).toContain(text.map(withSpaces).join("\n"));
  }

  function expectFit(model, { nodes, text, cptable, importance = {} }) {
    expectTree(model, nodes, text);
    expectNear(
      model.cpTable.map((row) => row.cp),
      cptable.cp,
    );
    expect(model.cpTable.map((row) => row.splits)).toEqual(cptable.nsplit);
    expectNear(
      model.cpTable.map((row) => row.relativeError),
      cptable.relError,
    );
    for (const [place, [name, value]] of Object.entries(importance).entries()) {
      expect(model.importance()[place].column.replaceAll(" ", ".")).toBe(name);
      expectNear(model.importance()[place].importance, value);
    }
  }

  async function expectCrossValidation(formula, data, fold, { xerror, xstd }) {
    const resampling = folds(fold);
    const model = await tuned(tree(formula, { cp: 0.01 }), { resampling }).fit(data);
    const actual = data.column(model.response);
    const rootError = model.nodes[0].loss;
    const { candidates } = model.tuning;
    const pooled = ({ metrics }) => (metrics.rmse ? metrics.rmse.pooled ** 2 : 1 - metrics.accuracy.pooled);
    expectNear(
      candidates.map((candidate) => (pooled(candidate) * data.rowCount) / rootError),
      xerror,
    );
    for (const [row, { options }] of candidates.entries()) {
      const { predictions } = await crossValidate(tree(formula, options), data, { resampling });
      const losses = actual.map((y, at) =>
        typeof y === "number" ? (y - predictions[at]) ** 2 : +(y !== predictions[at]),
      );
      const average = mean(losses);
      expectNear(Math.sqrt(sum(losses.map((loss) => (loss - average) ** 2))) / rootError, xstd[row]);
    }
  }

  test.each(["auto-rpart-displacement", "auto-rpart-all", "auto-rpart-cp"])("%s", async (id) => {
    const { recipe, rows, computed } = example(id);
    const cars = await read(example(id));
    const model = await tree(recipe.formula, { cp: recipe.options.cp }).fit(cars);
    expectFit(model, computed);
    expectNear(evaluate(model, cars).metrics.mse, computed.trainMse);
    if (computed.cptable.xerror) await expectCrossValidation(recipe.formula, cars, rows.fold, computed.cptable);
  });

  test("wine-rpart", async () => {
    const { recipe, rows, computed } = example("wine-rpart");
    const wines = (await read(example("wine-rpart"))).derive({ grade: (row) => (row.quality >= 7 ? "high" : "low") });
    const model = await tree(recipe.formula).fit(wines);
    expectFit(model, computed);
    expectNear(evaluate(model, wines).metrics.accuracy, computed.training.Accuracy);
    await expectCrossValidation(recipe.formula, wines, rows.fold, computed.cptable);
  });

  test("auto-bagging", async () => {
    const { recipe, rows, computed } = example("auto-bagging");
    const cars = await read(example("auto-bagging"));
    const models = await Promise.all(rows.resamples.map((picked) => tree(recipe.formula).fit(cars.take(picked))));
    expectTree(models[0], computed.firstTree, computed.firstTreeText);
    const predictions = models.map((model) => model.predict(cars)[0]);
    expectNear(predictions, computed.predictions);
    expectNear(mean(predictions), computed.meanPrediction);
  });
});

test("auto-forest", async () => {
  const { recipe, computed } = example("auto-forest");
  const cars = await read(example("auto-forest"));
  const models = [];
  for (let seed = 1; seed <= 10; seed++) models.push(await forest(recipe.formula, { mtry: 3 }).fit(cars, { seed }));
  // Four standard errors of the difference between our mean over 10 seeds and R's over 20.
  const expectAlike = (ours, average, sd) =>
    expect(Math.abs(mean(ours) - average)).toBeLessThan(4 * sd * Math.sqrt(0.15));
  const { overSeeds } = computed;
  expectAlike(
    models.map((model) => model.outOfBag.error),
    overSeeds.mean,
    overSeeds.sd,
  );
  const variance = computed.oobMse / (1 - computed.percentExplained / 100);
  expectNear(models[0].outOfBag.varianceExplained, 1 - models[0].outOfBag.error / variance);
  const measures = [
    [overSeeds.nodePurity, "impurity", (row) => row.importance],
    [overSeeds.scaledPermutation, "permutation", (row) => row.importance / row.se],
  ];
  for (const [theirs, method, figure] of measures) {
    for (const [place, name] of theirs.variable.entries()) {
      const ours = models.map((model) => figure(model.importance({ method }).find((row) => row.column === name)));
      expectAlike(ours, theirs.mean[place], theirs.sd[place]);
    }
  }
});
