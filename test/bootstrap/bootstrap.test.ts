import { expect, test } from "vitest";
import { bootstrap, kFold, lasso, linear, logistic, random, readTable, table, tree, tuned } from "../../src/index.ts";
import { mean, quantile } from "../../src/math/index.ts";
import { acceleration, jackknifeInfluence } from "../../src/validation/bootstrap/influence.ts";
import { deleteBlocks, drawSamples, populationOf, sampleRows } from "../../src/validation/bootstrap/samples.ts";
import { close } from "../metrics/close.ts";

const auto = await readTable("data/auto.csv");
const meanOfX = (sample) => mean(sample.stored("x").values);
const everyRow = (data) => Int32Array.from({ length: data.rowCount }, (_, row) => row);

test("the mean of ten 5s is degenerate", async () => {
  const result = await bootstrap(meanOfX, table({ x: Array(10).fill(5) }));
  const point = { lower: 5, upper: 5 };
  expect(result).toMatchObject({
    se: 0,
    isDegenerate: true,
    bca: point,
    percentile: point,
    basic: point,
    normal: point,
  });
  expect(String(result)).toContain("Degenerate");
});

test.each(["a", "c"])("coefficients stay aligned when some resamples lack the level %s", async (rare) => {
  const levels = ["a", "b", "c"].flatMap((level) => Array(level === rare ? 1 : 12).fill(level));
  const data = table({ g: levels, x: levels.map((_, row) => Math.sin(row)) }).derive({
    y: ({ g, x }) => ({ a: 1, b: 11, c: 101 })[g] + 2 * x,
  });
  const options = { resamples: 300 };
  const lacks = await bootstrap((sample) => Number(!sample.column("g").includes(rare)), data, options);
  const lacking = lacks.replicates.filter(Boolean).length;
  const result = await bootstrap(linear("y ~ g + x"), data, options);
  const withReference = rare === "a" ? lacking : 0;
  expect(lacking).toBeGreaterThan(50);
  expect(result.terms.map(({ term, missing }) => [term, missing])).toEqual([
    ["(Intercept)", withReference],
    ["gb", withReference],
    ["gc", lacking],
    ["x", 0],
  ]);
  for (const { estimate, percentile } of result.terms) {
    expect(percentile).toMatchObject(close({ lower: estimate, upper: estimate }));
  }
  expect(String(result)).toContain(`"gc" in ${lacking}`);
});

test("resamples that lack a class are counted", async () => {
  const data = table({ x: [1, 2, 3, 4, 5, 6], y: [0, 0, 1, 0, 0, 0] });
  const { terms, notes } = await bootstrap(logistic("y ~ x"), data, { resamples: 100 });
  expect(terms[0].missing).toBeGreaterThan(15);
  expect(notes.join()).toContain("lacks one of the classes");
});

test("separated resamples are counted, and few groups are pointed out", async () => {
  const data = table({ x: [...Array(20).keys()] }).derive({ y: ({ x }) => x === 9 || x > 10, g: ({ x }) => x % 7 });
  const overlaps = (_, rows) => Number(rows.includes(9) && rows.includes(10));
  const separated = (await bootstrap(overlaps, data, { resamples: 100 })).replicates.filter((value) => value === 0);
  const { notes } = await bootstrap(logistic("y ~ x"), data, { resamples: 100 });
  expect(notes.join()).toContain(`In ${separated.length} resamples the classes were separated`);
  expect((await bootstrap(meanOfX, data, { resamples: 100, group: "g" })).notes.join()).toContain("only 7 groups");
});

test("a tuned learner is tuned again in each resample, also by the user's own metric", async () => {
  const metric = {
    name: "first",
    direction: "minimize",
    score: ({ actual, predicted }) => (actual[0] - predicted[0]) ** 2,
  };
  const learner = tuned(lasso("mpg ~ weight"), { grid: { lambda: [0.01, 100] }, resampling: kFold(2), metric });
  const { terms } = await bootstrap(learner, auto.take([...Array(40).keys()]), { resamples: 80 });
  const zeros = terms[1].replicates.filter((slope) => slope === 0).length;
  expect(zeros).toBeGreaterThan(0);
  expect(zeros).toBeLessThan(80);
});

test("threads change nothing", async () => {
  const run = (threads) => bootstrap(linear("mpg ~ poly(weight, 2) + year"), auto, { resamples: 1500, threads });
  expect(await run(3)).toEqual(await run(1));
});

test("named and asynchronous statistics, and the printed form", async () => {
  const statistic = async (cars) => ({ mpg: mean(cars.column("mpg")), ["__proto__"]: mean(cars.column("weight")) });
  const result = await bootstrap(statistic, auto, { resamples: 200, strata: "origin" });
  expect(result.terms.map(({ term }) => term)).toEqual(["mpg", "__proto__"]);
  expect(String(result)).toMatch(
    /^Bootstrap of \d+ rows: 200 resamples within strata of "origin"\n\n +estimate +bias +se +95% BCa/,
  );
});

test("negating a statistic with ties mirrors its BCa interval", async () => {
  const median = (cars) => quantile(cars.stored("mpg").values.toSorted(), 0.5);
  const { bca } = await bootstrap(median, auto, { resamples: 800 });
  const { bca: mirrored } = await bootstrap((cars) => -median(cars), auto, { resamples: 800 });
  expect(mirrored).toMatchObject(close({ lower: -bca.upper, upper: -bca.lower }));
});

test("past the size of boot's order, samples still keep their strata and vary as they should", () => {
  const data = table({ s: Array.from({ length: 100 }, (_, row) => Number(row % 10 === 0)) });
  const draws = drawSamples(populationOf(data, everyRow(data), { strata: "s" }), 1e6, 1);
  const samples = Array.from({ length: 300 }, (_, index) => sampleRows(draws, index));
  expect(draws.picks).toBeUndefined();
  expect(new Set(samples.map((rows) => rows.filter((row) => row % 10 === 0).length))).toEqual(new Set([10]));
  expect(mean(samples.map((rows) => new Set(rows).size))).toBeCloseTo(
    10 * (1 - 0.9 ** 10) + 90 * (1 - (89 / 90) ** 90),
    0,
  );
});

test("deleting blocks finds the acceleration that deleting rows would", () => {
  const x = Float64Array.from(random(1).normal(2000), (value) => Math.exp(1.5 * value));
  const data = table({ x });
  const deletions = deleteBlocks(populationOf(data, everyRow(data), {}), 200, 1);
  const means = new Float64Array(200).map((_, block) => meanOfX(data.take(sampleRows(deletions, block))));
  const centre = mean(x);
  const ratio = acceleration(jackknifeInfluence(deletions, means)) / acceleration(x.map((value) => value - centre));
  expect(Math.abs(ratio - 1)).toBeLessThan(0.2);
});

test("it can be cancelled", async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await expect(bootstrap(linear("mpg ~ weight"), auto, options)).rejects.toMatchObject({ code: "cancelled" });
  await expect(bootstrap(() => 1, auto, options)).rejects.toMatchObject({ code: "cancelled" });
});

test.each([
  [[auto, meanOfX], "and then the table"],
  [[tree("mpg ~ weight"), auto], "tree has no coefficients"],
  [[() => "high", auto], "must return a number"],
  [[() => Number.NaN, auto], "no finite value"],
  [[(cars) => [...new Set(cars.column("name"))].map(() => 1), auto], "matched by name"],
  [[meanOfX, [{ x: 1 }]], "at least 2 rows"],
  [[meanOfX, [{ x: 1 }, { x: 2 }], { strata: "x" }], "Every stratum"],
  [[() => 1, auto, { strata: "origin", group: "year" }], "several strata"],
  [[() => 1, auto, { level: 95 }], "such as 0.95"],
])("mistake %#", async (given, message) => {
  await expect(bootstrap(...given)).rejects.toThrow(message);
});
