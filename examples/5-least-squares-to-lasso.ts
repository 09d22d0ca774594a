import { evaluate, lasso, linear, random, readTable, split, table, validationCurve } from "foldwise";
import { diagnosticPlot, fitPlot, pathPlot, plot, tuningPlot } from "foldwise/plot";
import { savePictures } from "./pictures.ts";

console.log(`Least squares draws the line with the smallest sum of squared errors. Squaring gives a far point great pull,
most of all at the edge of the data. Here one slip of the keyboard moves the oldest person's score up by 100.
Cook's distance, which measures how far each row moves the fit, finds it.\n`);

const people = await readTable(new URL("../data/processing-speed.csv", import.meta.url));
const oldest = Math.max(...(people.column("age") as number[]));
const mistyped = people.derive({ speed: (row) => Number(row.speed) + (row.age === oldest ? 100 : 0) });
const clean = await linear("speed ~ age").fit(people);
const spoiled = await linear("speed ~ age").fit(mistyped);
for (const [name, model] of Object.entries({ clean, spoiled })) {
  const [slope, cook] = [model.coefficients[1].estimate, Math.max(...model.influence().cooksDistance)];
  console.log(`${name}: slope ${slope?.toFixed(3)}, largest Cook's distance ${cook.toFixed(2)}`);
}

console.log(`\nA higher order of polynomial always fits the training rows better. On held-out rows, a curve may win by
luck, but none beats the straight line by as much as a standard error. So keep the line: it is how the data were made.\n`);

const formula = [1, 2, 3, 4, 5, 6].map((degree) => `speed ~ poly(age, ${degree})`);
const byOrder = await validationCurve(linear(formula[0]), people, { grid: { formula } });
console.log(String(byOrder));

console.log(`\nWith 200 predictors and 80 rows, least squares fits the training rows exactly and learns little.
The lasso charges for the size of each coefficient, which sets most of them to 0. Only x1 to x5 matter here.
It keeps those five, along with some noise at small sizes, and comes far nearer the best possible RMSE of 1.\n`);

const draws = random(1);
const ROWS = 1080;
const predictors = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`x${at + 1}`, draws.normal(ROWS)]));
const { x1, x2, x3, x4, x5 } = predictors;
const y = draws.normal(ROWS).map((noise, at) => 3 * x1[at] - 2 * x2[at] + 2 * x3[at] - x4[at] + x5[at] + noise);
const { train, test } = split(table({ y, ...predictors }), { trainCount: 80 });

const exact = await linear("y ~ .").fit(train);
const sparse = await lasso("y ~ .").fit(train);
for (const [name, model] of Object.entries({ "least squares": exact, lasso: sparse })) {
  const [seen, unseen] = [train, test].map((rows) => evaluate(model, rows).metrics.rmse.toFixed(3));
  console.log(`${name}: training RMSE ${seen}, test RMSE ${unseen}`);
}
const bySize = sparse.coefficients.slice(1).sort((a, b) => Math.abs(b.estimate) - Math.abs(a.estimate));
const largest = bySize.slice(0, 7).map(({ term, estimate }) => `${term} ${estimate.toFixed(2)}`);
console.log(`largest of the ${sparse.nonzero} kept: ${largest.join(", ")}`);

await savePictures("5-least-squares-to-lasso", {
  outlier: fitPlot({ clean, spoiled }, mistyped, { title: "One mistyped score tilts the line", opaque: true }),
  diagnostics: diagnosticPlot(spoiled, { title: "The residuals give it away", opaque: true }),
  order: plot(byOrder, { title: "Higher orders fit better, and predict no better", opaque: true }),
  path: pathPlot(sparse, { title: "The lasso admits predictors as its penalty falls", opaque: true }),
  lambda: tuningPlot(sparse, { title: "Cross-validation chooses the penalty", opaque: true }),
});
