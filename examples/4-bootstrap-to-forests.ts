import { bootstrap, compare, forest, kFold, random, readTable, type Table, tree } from "foldwise";
import { importancePlot, plot } from "foldwise/plot";
import { savePictures } from "./pictures.ts";

const wine = await readTable(new URL("../data/wine.csv", import.meta.url));
const formula = "cultivar ~ .";
const draws = random(1);

function meanAlcohol(sample: Table): number {
  return (sample.column("alcohol") as number[]).reduce((sum, value) => sum + value) / sample.rowCount;
}

console.log(`How much would a figure change with another sample of wines? The bootstrap draws rows from the one sample
that we have, with replacement, and computes the figure again. For a mean, a formula can check the answer.\n`);

const mean = await bootstrap(meanAlcohol, wine);
const squares = (wine.column("alcohol") as number[]).reduce((sum, value) => sum + (value - mean.estimate) ** 2, 0);
const byFormula = Math.sqrt(squares / (wine.rowCount - 1) / wine.rowCount);
console.log(`mean alcohol: ${mean.estimate.toFixed(2)}`);
console.log(`standard error: ${mean.se.toFixed(4)} by the bootstrap, ${byFormula.toFixed(4)} by the formula`);

console.log(`\nThe same draws show how unstable a tree is: even its first question changes.
Each sample also misses about 37% of the rows, which are said to be out of its bag.\n`);

for (let sample = 1; sample <= 6; sample++) {
  const rows = draws.sample(wine.rowCount, wine.rowCount, { replace: true });
  const { nodes } = await tree(formula).fit(wine.take(rows));
  const missed = Math.round(100 * (1 - new Set(rows).size / wine.rowCount));
  console.log(`sample ${sample}: misses ${missed}% of the rows, and first asks whether ${nodes[1].condition}`);
}

console.log(`\nBagging grows a tree on each of many samples and lets them vote, which averages the instability away.
A random forest also offers each split only a few predictors, here 3 of the 13, so that its trees err less alike.\n`);

const learners = {
  tree: tree(formula, { cp: 0, minSplit: 2 }),
  bagging: forest(formula, { mtry: 13, trees: 200 }),
  forest: forest(formula, { mtry: 3, trees: 200 }),
};
const comparison = await compare(learners, wine, { metric: "errorRate", resampling: kFold(10, { repeats: 3 }) });
console.log(String(comparison));

console.log(`\nEach row can be predicted by the trees that missed it, so one fit gives much the same estimate.\n`);

const model = await learners.forest.fit(wine);
console.log(`out-of-bag error: ${model.outOfBag.error?.toFixed(3)}`);

await savePictures("4-bootstrap-to-forests", {
  bootstrap: plot(mean, { title: "Mean alcohol in 2,000 bootstrap samples", opaque: true }),
  comparison: plot(comparison, { title: "One tree, bagging and a forest", opaque: true }),
  "out-of-bag": plot(model, { title: "The error settles as trees are added", opaque: true }),
  importance: importancePlot(model, { title: "What tells the cultivars apart", opaque: true }),
});
