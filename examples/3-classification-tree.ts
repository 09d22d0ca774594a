import { confusionMatrix, evaluate, readTable, split, tree } from "foldwise";
import { confusionPlot, regionPlot, rocPlot, treePlot } from "foldwise/plot";
import { savePictures } from "./pictures.ts";

const tumours = await readTable(new URL("../data/breast-cancer.csv", import.meta.url));
const { train, test } = split(tumours, { train: 0.7, strata: "diagnosis" });
const model = await tree("diagnosis ~ mean_radius + mean_texture", { positive: "malignant" }).fit(train);

console.log(`Is a tumour malignant? This tree asks only about the size and texture of its cells' nuclei.
Each line is a node: the condition that leads to it, its rows, how many of them it gets wrong, the class that it
predicts, and the shares of the classes. A star marks a leaf.\n\n${model}`);

console.log(`\nEach path from the root to a leaf is a rule, and a rectangle in the plane of the two predictors.\n`);
console.log(String(model.rules()));

console.log(`\nThe confusion matrix counts predictions against the truth, on rows that the tree has not seen.
Sensitivity is the share of malignant tumours that it finds, and specificity the share of benign ones that it clears.
Judge the accuracy against the no-information rate, which calling every tumour benign would reach.\n`);

const result = evaluate(model, test);
console.log(String(confusionMatrix(result)));

console.log(`\nAccuracy counts both mistakes alike, but suppose that a missed cancer costs ten false alarms.
Then "malignant" is the cheaper answer as soon as its probability passes 1 in 11.
One more leaf changes its answer: sensitivity rises, and specificity pays for it.\n`);

const threshold = 1 / 11;
const cautious = evaluate(model, test, { threshold });
for (const [name, { metrics }] of Object.entries({ usual: result, cautious })) {
  console.log(`${name}: sensitivity ${metrics.sensitivity.toFixed(3)}, specificity ${metrics.specificity.toFixed(3)}`);
}

await savePictures("3-classification-tree", {
  tree: treePlot(model, { title: "Is the tumour malignant?", opaque: true }),
  partition: regionPlot(model, train, { title: "Each leaf is a rectangle", opaque: true }),
  confusion: confusionPlot(result, { title: "The test rows, at a threshold of 0.5", opaque: true }),
  cautious: confusionPlot(cautious, { title: `The same, at ${threshold.toFixed(2)}`, opaque: true }),
  roc: rocPlot(result, { title: "Every threshold at once", opaque: true }),
});
