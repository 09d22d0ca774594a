import { biasVariance, evaluate, kFold, type Row, random, type Table, table, tree, tuned } from "foldwise";
import { fitPlot, plot, tuningPlot } from "foldwise/plot";
import { savePictures } from "./pictures.ts";

const NOISE = 0.5;
const draws = random(1);

function truth(row: Row): number {
  return Math.sin(Number(row.x));
}

function simulate(count: number): Table {
  const rows = table({ x: draws.uniform(count).map((share) => 2 * Math.PI * share) });
  return rows.derive({ y: (row) => truth(row) + NOISE * draws.normal() });
}

const train = simulate(200);
const test = simulate(5000);
const unlimited = { cp: 0, minSplit: 2, minLeaf: 1 };

console.log(`The data are a sine wave plus noise, so no model's RMSE on new rows can be expected to beat ${NOISE}.
We know the truth, so we can draw the noise again and again, refit a tree each time, and take its error apart.
A small tree is wrong in the same way every time: that is bias. A large one follows the noise: that is variance.\n`);

const parts = await biasVariance(tree("y ~ x", unlimited), train, {
  truth,
  noise: NOISE,
  grid: { leaves: [1, 2, 3, 4, 6, 8, 12, 16, 24, 32] },
});
console.log(String(parts));

console.log(`\nWith real data the truth is unknown, and cross-validation chooses the size instead.
The full tree has a leaf for every row. It has no training error, and the worst error on new rows.\n`);

const full = await tree("y ~ x", unlimited).fit(train);
const stump = full.prune({ leaves: 2 });
const pruned = await tuned(tree("y ~ x", { minSplit: 2, minLeaf: 1 }), { resampling: kFold(10) }).fit(train);
for (const [name, model] of Object.entries({ stump, pruned, full })) {
  const [seen, unseen] = [train, test].map((rows) => evaluate(model, rows).metrics.rmse.toFixed(3));
  console.log(`${name}: ${model.leaves} leaves, training RMSE ${seen}, test RMSE ${unseen}`);
}

await savePictures("1-pruning", {
  "bias-variance": plot(parts, { title: "Bias falls and variance rises as a tree grows", opaque: true }),
  tuning: tuningPlot(pruned, { title: "Cross-validation chooses how far to prune", opaque: true }),
  fits: fitPlot({ full, stump, pruned }, train, { title: "Too large, too small, and between", opaque: true }),
  tree: plot(pruned, { title: "The pruned tree", opaque: true }),
});
