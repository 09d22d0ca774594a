import * as foldwise from "../../src/index.ts";
import * as plots from "../../src/plot/index.ts";

const { bootstrap, compare, crossValidate, evaluate, kFold, partialDependence, table, tree, tuned } = foldwise;
const run = { threads: 1 };
const resampling = kFold(4);

/** The penguins, with every column and label passed through `rename`. */
export async function renamedPenguins(rename) {
  const penguins = await foldwise.readTable("data/penguins.csv");
  const cell = (value) => (typeof value === "string" ? rename(value) : value);
  return table(Object.fromEntries(penguins.names.map((name) => [rename(name), penguins.column(name).map(cell)])));
}

/** Every kind of picture by name, each as a function of the common options. */
export async function gallery(rename = (name) => name) {
  const data = await renamedPenguins(rename);
  const [species, island, length, depth, flipper, mass, sex, year] = data.names;
  const numbers = [length, depth, flipper];
  const of = (response, ...predictors) => ({ response, predictors });
  const [weighing, naming] = [of(mass, ...numbers, species, sex), of(species, ...numbers, island)];
  const fit = (learner) => learner.fit(data, run);
  const line = await fit(foldwise.linear(weighing));
  const classTree = await fit(tree(naming));
  const pruned = await fit(tuned(tree(weighing), { resampling }));
  const forest = await fit(foldwise.forest(naming, { trees: 40 }));
  const lasso = await fit(foldwise.lasso(weighing));
  const lda = await fit(foldwise.lda(naming));
  const chance = await fit(foldwise.logistic(of(sex, mass, species)));
  const flatTree = await fit(tree(of(mass, flipper, depth)));
  const sexes = await crossValidate(foldwise.logistic(of(sex, mass, depth)), data, { resampling, ...run });
  const kinds = await crossValidate(foldwise.lda(of(species, mass, length)), data, { resampling, ...run });
  const neighbours = foldwise.knn(of(mass, flipper));
  const learners = { [rename("linear")]: foldwise.linear(weighing), [rename("tree")]: tree(weighing) };
  const unscaled = { columns: [...numbers, mass], scale: true, ...run };
  const components = await foldwise.principalComponents(data, unscaled);
  const clusters = await foldwise.kMeans(data, { k: 3, ...unscaled });
  const few = data.take(Array.from({ length: 30 }, (_, row) => 11 * row));
  const grid = { k: [1, 3, 9, 27, 81] };
  const truth = (row) => 4000 + 600 * Math.sin(row[flipper] / 8);
  const complete = data.filter((row) => row[flipper] !== null);

  const natural = {
    table: data,
    tree: classTree,
    regressionTree: pruned,
    outOfBag: forest,
    path: lasso,
    coefficients: line,
    boost: await fit(foldwise.boost(weighing, { trees: 20 })),
    classMeans: lda,
    tuning: pruned.tuning,
    lambda: lasso.tuning,
    grid: (await fit(tuned(tree(weighing), { grid: { leaves: [2, 3, 4, 6], minLeaf: [5, 40] }, resampling }))).tuning,
    search: (
      await fit(
        tuned(tree(weighing), {
          grid: { cp: { from: 1e-4, to: 0.1, scale: "log" }, minLeaf: { from: 1, to: 60 } },
          samples: 20,
          resampling,
        }),
      )
    ).tuning,
    formulas: await foldwise.validationCurve(tree(weighing), data, {
      grid: { formula: [of(mass, depth), weighing] },
      resampling,
      ...run,
    }),
    validationCurve: await foldwise.validationCurve(neighbours, data, { grid, resampling, ...run }),
    learningCurve: await foldwise.learningCurve(tree(weighing), data, { resampling, ...run }),
    biasVariance: await foldwise.biasVariance(neighbours, complete, {
      grid,
      truth,
      noise: 300,
      simulations: 10,
      ...run,
    }),
    comparison: await compare(learners, data, { resampling, ...run }),
    bootstrap: await bootstrap(foldwise.linear(of(mass, flipper)), data, { resamples: 500, ...run }),
    predicted: evaluate(line, data),
    confusion: kinds,
    roc: foldwise.rocCurve(sexes),
    precisionRecall: foldwise.precisionRecallCurve(sexes),
    calibration: foldwise.calibration(sexes),
    threshold: foldwise.chooseThreshold(sexes),
    importance: foldwise.permutationImportance(line, data, { repeats: 3 }),
    dependence: partialDependence(pruned, data, flipper, { individual: true }),
    classDependence: partialDependence(forest, data, island),
    jointDependence: partialDependence(pruned, data, [flipper, species], { points: 8 }),
    contributions: foldwise.contributions(forest, data.take([0])),
    scree: components,
    silhouette: clusters,
    elbow: await foldwise.elbow(data, { maxK: 6, ...unscaled }),
    foldedDendrogram: await foldwise.hierarchical(data, unscaled),
  };
  const overData = {
    probabilityCurves: chance,
    categoryFit: await fit(foldwise.linear(of(mass, species))),
    partition: flatTree,
    contours: await fit(foldwise.knn(of(mass, flipper, depth), { k: 40 })),
    regions: await fit(foldwise.qda(of(species, length, depth))),
    classPartition: await fit(tree(of(species, length, flipper))),
    discriminants: lda,
    clusters,
  };
  const curves = { [rename("line")]: await fit(foldwise.linear(of(mass, flipper))), [rename("steps")]: flatTree };
  const named = {
    scatter: [plots.scatterPlot, data, { x: length, y: depth, group: species, fit: true }],
    strip: [plots.scatterPlot, data, { x: island, y: mass, group: flipper }],
    box: [plots.boxPlot, data, { x: flipper, group: species }],
    violin: [plots.violinPlot, data, { x: mass, group: species }],
    histogram: [plots.histogram, data, { x: mass, group: species }],
    bars: [plots.histogram, data, { x: island, group: species }],
    density: [plots.densityPlot, data, { x: length, group: species }],
    lines: [plots.linePlot, data, { x: year, y: mass, group: species }],
    fits: [plots.fitPlot, curves, data, {}],
    splits: [plots.splitPlot, classTree, data, {}],
    pruning: [plots.pruningPlot, pruned, {}],
    diagnostics: [plots.diagnosticPlot, line, {}],
    residuals: [plots.residualPlot, natural.predicted, { response: mass }],
    forestImportance: [plots.importancePlot, forest, {}],
    keptCoefficients: [plots.coefficientPlot, lasso, {}],
    classRoc: [plots.rocPlot, kinds, {}],
    biplot: [plots.biplot, components, { groups: data.column(species) }],
    dendrogram: [
      plots.dendrogramPlot,
      await foldwise.hierarchical(few, unscaled),
      { k: 3, labels: few.column(species) },
    ],
  };
  const calls = [
    ...Object.entries(natural).map(([name, subject]) => [name, [plots.plot, subject, {}]]),
    ...Object.entries(overData).map(([name, subject]) => [name, [plots.plot, subject, { data }]]),
    ...Object.entries(named),
  ];
  return calls.map(([name, [draw, ...inputs]]) => ({
    name,
    draw: (options = {}) => draw(...inputs.slice(0, -1), { ...inputs.at(-1), ...options }),
  }));
}
