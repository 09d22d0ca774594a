import { evaluate, kFold, knn, logistic, type Row, random, type Table, table, validationCurve } from "foldwise";
import { plot, regionPlot } from "foldwise/plot";
import { savePictures } from "./pictures.ts";

const draws = random(1);

/** The true chance of the class "above": even along a cubic curve, and higher over it. */
function chance(row: Row): number {
  const [a, b] = [Number(row.a), Number(row.b)];
  return 1 / (1 + Math.exp(-2.5 * (b - 0.8 * a ** 3 + 2 * a)));
}

function simulate(count: number): Table {
  const coordinates = (): number[] => draws.uniform(count).map((share) => 4 * share - 2);
  const rows = table({ a: coordinates(), b: coordinates() });
  return rows.derive({ side: (row) => (draws.uniform() < chance(row) ? "above" : "below") });
}

const train = simulate(400);
const test = simulate(10_000);
const scoring = { resampling: kFold(10), metric: "errorRate" } as const;

console.log(`Two classes overlap along a cubic curve. How flexible should a classifier be?
Training error cannot say, since it favours the most flexible. Ten-fold cross-validation deals the rows into ten parts,
and predicts each part by a fit to the other nine. In logistic regression, the polynomial's degree sets the flexibility.\n`);

const formula = [1, 2, 3, 4, 5, 6].map((degree) => `side ~ polym(a, b, degree = ${degree})`);
const byDegree = await validationCurve(logistic(formula[0]), train, { grid: { formula }, ...scoring });
console.log(String(byDegree));

console.log(`\nIn nearest neighbours, a smaller k is more flexible. At k = 1 each training row is its own neighbour,
so the training error is 0. The held-out error is high at both ends.\n`);

const k = [1, 3, 5, 9, 15, 25, 45, 75, 125, 201];
const byK = await validationCurve(knn("side ~ a + b"), train, { grid: { k }, ...scoring });
console.log(String(byK));

console.log(`\nNew rows test the two winners. The classes overlap, so even the true boundary makes mistakes.\n`);

const polynomial = await logistic(formula[byDegree.best]).fit(train);
const neighbours = await knn("side ~ a + b", { k: k[byK.best] }).fit(train);
const trueMistakes = test.filter((row) => chance(row) > 0.5 !== (row.side === "above"));
console.log(`true boundary: test error ${(trueMistakes.rowCount / test.rowCount).toFixed(3)}`);
for (const [name, model] of Object.entries({ polynomial, neighbours })) {
  console.log(`${name}: test error ${evaluate(model, test).metrics.errorRate.toFixed(3)}`);
}

const nearest = await knn("side ~ a + b", { k: 1 }).fit(train);
await savePictures("2-cross-validation", {
  degree: plot(byDegree, { title: "Logistic regression, by degree", opaque: true }),
  k: plot(byK, { title: "Nearest neighbours, by k", opaque: true }),
  polynomial: regionPlot(polynomial, train, { title: `A polynomial of degree ${byDegree.best + 1}`, opaque: true }),
  neighbours: regionPlot(neighbours, train, { title: `${neighbours.k} neighbours`, opaque: true }),
  nearest: regionPlot(nearest, train, { title: "One neighbour follows the noise", opaque: true }),
});
