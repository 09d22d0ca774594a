import { expect, test } from "vitest";
import {
  compare,
  contributions,
  kFold,
  linear,
  permutationImportance,
  readTable,
  svm,
  tuned,
} from "../../src/index.ts";
import { numbersOf, sampleRows } from "../conformance/learners.ts";
import { close } from "../metrics/close.ts";

const wine = await readTable("data/wine.csv");
const cars = await readTable("data/auto.csv");

test("two points are parted by their perpendicular bisector", async () => {
  const rows = [
    { x: 1, y: "a" },
    { x: 5, y: "b" },
    { x: 9, y: "b" },
  ];
  const options = { kernel: "linear", cost: 100, standardize: false };
  const model = await svm("y ~ x", options).fit(rows);
  const hyperplane = close({ intercept: -1.5, slopes: { x: 0.5 } }, 6);
  expect(model.machines).toEqual([{ classes: ["a", "b"], supportVectorCount: 2, hyperplane }]);
  expect(model.supportRows()).toEqual([0, 1]);
  expect(model.decisionValues([{ x: 7 }, { x: null }])).toEqual([close([2], 6), null]);
  const turned = await svm("y ~ x", { ...options, positive: "a" }).fit(rows);
  expect(turned.decisionValues([{ x: 7 }])).toEqual([close([-2], 6)]);
  expect([...turned.predict([{ x: 2.9 }, { x: 3.1 }])]).toEqual(["a", "b"]);
});

test("the hyperplane of a regression is in the table's units", async () => {
  const model = await svm("mpg ~ weight + year", { kernel: "linear" }).fit(cars);
  const { intercept, slopes } = model.machines[0].hyperplane;
  expect(model.predict([{ weight: 3000, year: 75 }])[0]).toBeCloseTo(
    intercept + 3000 * slopes.weight + 75 * slopes.year,
    8,
  );
});

test("only the ratios of weights matter, and a whole one counts as repeated rows", async () => {
  const rows = sampleRows(80, 1);
  const options = { standardize: false, tolerance: 1e-8 };
  const repeated = rows.flatMap((row) => Array(row.times).fill(row));
  const expected = await svm("amount ~ a + b", { ...options, cost: 80 / repeated.length }).fit(repeated);
  const large = rows.map((row) => ({ ...row, times: 1000 * row.times }));
  const weighted = await svm("amount ~ a + b", { ...options, weights: "times" }).fit(large);
  expect(numbersOf(weighted, rows)).toEqual(close(numbersOf(expected, rows), 4));
});

test.each([true, false])("a large offset changes nothing when standardize is %s", async (standardize) => {
  const rows = sampleRows(80, 2);
  const moved = rows.map((row) => ({ ...row, a: row.a + 1e9 }));
  const learner = svm("amount ~ a + b", { standardize, tolerance: 1e-8 });
  expect(numbersOf(await learner.fit(moved), moved)).toEqual(close(numbersOf(await learner.fit(rows), rows), 4));
});

test("numbers near the ends of the range fit, or are refused by name", async () => {
  const rows = sampleRows(80, 2);
  const huge = rows.map((row) => ({ ...row, a: row.a * 1e200, b: row.b * 1e-200 }));
  const learner = svm("amount ~ a + b", { tolerance: 1e-8 });
  const model = await learner.fit(rows);
  expect(numbersOf(await learner.fit(huge), huge)).toEqual(close(numbersOf(model, rows), 4));
  expect(model.predict([{ a: 1e308, b: 0 }])[0]).toBeCloseTo(model.predict([{ a: 1000, b: 0 }])[0], 10);
  await expect(svm("amount ~ a", { standardize: false }).fit(huge)).rejects.toThrow(/too large.*standardize/);
});

test("a note tells when single precision is too coarse", async () => {
  const rows = sampleRows(40, 5).map((row) => ({ ...row, a: 1000 * row.a }));
  const notesOf = async (standardize) => (await svm("answer ~ a", { kernel: "linear", standardize }).fit(rows)).notes;
  expect(await notesOf(false)).toEqual([expect.stringMatching(/rounding affects the fit/)]);
  expect(await notesOf(true)).toEqual([]);
});

test("it refuses an offset and too many classes", async () => {
  await expect(svm("mpg ~ weight + offset(year)").fit(cars)).rejects.toThrow(/svm cannot use an offset/);
  await expect(svm("name ~ weight").fit(cars)).rejects.toThrow(/up to 200 classes/);
});

test("machines on threads give the same bits", async () => {
  const rows = sampleRows(3000, 3);
  const [alone, shared] = [1, 3].map((threads) => () => svm("kind ~ a + b + c").fit(rows, { threads }));
  expect((await shared()).record.state).toEqual((await alone()).record.state);
});

test("a long fit can be cancelled", async () => {
  const slow = svm("answer ~ a + b + c", { kernel: "linear", cost: 1e9 });
  await expect(slow.fit(sampleRows(2000, 4), { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
    code: "cancelled",
  });
});

test("it is tuned, compared and explained", async () => {
  const formula = "mpg ~ horsepower + weight + year";
  const resampling = kFold(3);
  const model = await tuned(svm(formula), { resampling }).fit(cars);
  const simple = await tuned(svm(formula), { resampling, rule: "oneSE" }).fit(cars);
  expect(model.tuning.candidates).toHaveLength(20);
  expect(simple.cost).toBeLessThanOrEqual(model.cost);
  expect((await tuned(svm(formula, { gamma: 0.2 }), { resampling }).fit(cars)).gamma).toBe(0.2);
  expect((await compare({ svm: svm(formula), linear: linear(formula) }, cars, { resampling })).ranking[0].name).toBe(
    "svm",
  );
  expect(String(permutationImportance(model, cars))).toContain("weight");
  const some = cars.take([0, 1]);
  const { rows } = contributions(model, some, { background: cars });
  expect(rows.map(({ total }) => total)).toEqual(close([...model.predict(some)], 8));
});

test("the summary", async () => {
  expect(String(await svm("cultivar ~ alcohol + hue", { kernel: "linear" }).fit(wine))).toMatchInlineSnapshot(`
    "svm: cultivar ~ alcohol + hue
    Classification of cultivar into 3 classes on 178 rows

    A linear kernel with cost 1, on numbers standardised
    64 support vectors

                     B against A  C against A  C against B
    support vectors           33           20           27
    (Intercept)            29.07        22.65       -14.87
    alcohol                -2.31       -1.117        1.737
    hue                   0.9921       -8.937       -8.554"
  `);
});
