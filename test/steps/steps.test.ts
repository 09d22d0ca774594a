import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkOptions } from "../../src/common/index.ts";
import { commonOptions, replay } from "../../src/learner/pipeline/index.ts";
import {
  compareStepSimplicity,
  dropNearConstant,
  impute,
  lumpRare,
  pca,
  rebalance,
  selectBest,
  standardize,
  stepOptionSchemas,
  withStepOptions,
} from "../../src/steps/index.ts";
import { medianOf } from "../../src/steps/median.ts";
import { readTable } from "../../src/table/index.ts";
import { designNames, failure, featureNames, prepared } from "../pipeline/support.ts";

const reference = JSON.parse(readFileSync("test/fixtures/steps/reference.json", "utf8"));
const valuesOf = (frame) => frame.values.map((values) => [...values]);
const gappy = { y: [1, 2, 3, 4], x: [1, null, 2, 9], g: ["b", "b", null, "a"] };

test("impute fills with the median or mean and the commonest level", () => {
  const filled = (options) => prepared("y ~ x + g", gappy, { steps: [impute(options)] });
  expect(valuesOf(filled().training.frame)).toEqual([
    [1, 2, 2, 9],
    [1, 1, 1, 0],
  ]);
  const flagged = filled({ method: "mean", indicators: true });
  expect(valuesOf(flagged.training.frame)).toEqual([
    [1, 4, 2, 9],
    [1, 1, 1, 0],
    [0, 1, 0, 0],
    [0, 0, 1, 0],
  ]);
  expect(flagged.pipeline.layout.terms.map(({ label }) => label)).toEqual(["x", "g", "is.na(x)", "is.na(g)"]);
});

test("impute leaves out what has no training value", () => {
  expect(featureNames(prepared("y ~ x * g", gappy, { steps: [impute()], rows: [1] }))).toEqual(["g"]);
});

test("the median by selection is the median by sorting", () => {
  const check = (values) => {
    const sorted = Float64Array.from(values).sort();
    expect(medianOf(Float64Array.from(values))).toBe(
      (sorted[(values.length - 1) >> 1] + sorted[values.length >> 1]) / 2,
    );
  };
  fc.assert(fc.property(fc.array(fc.nat(30), { minLength: 1, maxLength: 100, size: "max" }), check), { seed: 1 });
});

test("standardize uses the sample deviation, and spares a constant", () => {
  const data = { y: [1, 2, 3], x: [1e9 + 2, 1e9 + 4, 1e9 + 6], k: [0.1, 0.1, 0.1] };
  expect(valuesOf(prepared("y ~ x + k", data, { steps: [standardize()] }).training.frame)).toEqual([
    [-1, 0, 1],
    [0, 0, 0],
  ]);
});

test("pca gives caret's scores for a row that it has not seen", async () => {
  const wine = await readTable("data/wine.csv");
  const { pipeline } = prepared("cultivar ~ .", wine, { steps: [pca({ variance: 0.9 })], rows: Array(120).keys() });
  const scores = valuesOf(replay(pipeline, wine.take([177]))).flat();
  expect(scores.map(Math.abs)).toEqual(reference.lastWineScores.map((score) => expect.closeTo(Math.abs(score), 9)));
});

test("pca passes categories by, and refuses to lose an interaction", () => {
  expect(designNames("y ~ g + x", gappy, { steps: [impute(), pca()] })).toEqual(["gb", "PC1"]);
  expect(failure(() => prepared("y ~ g * x", gappy, { steps: [pca()] }))).toMatch(/^unsupported.*"g:x"/);
});

test.each([
  ["auto", "mpg", reference.carRanking],
  ["wine", "cultivar", reference.wineRanking],
  ["penguins", "species", reference.penguinRanking],
])("selectBest ranks the predictors of %s as R's tests do", async (file, response, ranking) => {
  const data = await readTable(`data/${file}.csv`);
  for (let count = 1; count <= ranking.length; count++) {
    const result = prepared({ response, predictors: ranking.toSorted() }, data, { steps: [selectBest({ count })] });
    expect(featureNames(result)).toEqual(ranking.slice(0, count).sort());
  }
});

test("selectBest keeps a basis whole, is not fooled by a level for each row, and drops broken interactions", () => {
  const data = { y: [4, 1, 0, 1, 4, 9], x: [-2, -1, 0, 1, 2, 3], name: [..."abcdef"] };
  expect(designNames("y ~ name * poly(x, 2)", data, { steps: [selectBest({ count: 1 })] })).toEqual([
    "poly(x, 2)1",
    "poly(x, 2)2",
  ]);
});

test("dropNearConstant drops what caret's nearZeroVar finds", () => {
  const predictors = Object.keys(reference.sparse);
  const data = { ...reference.sparse, y: [...Array(100).keys()] };
  const kept = featureNames(prepared({ response: "y", predictors }, data, { steps: [dropNearConstant()] }));
  expect(predictors.filter((name) => !kept.includes(name))).toEqual(reference.nearConstant);
});

test.each([{ minShare: 0.2 }, { maxLevels: 2 }])("lumpRare with %j merges rare and unseen levels", (options) => {
  const { pipeline } = prepared(
    "y ~ g",
    { y: [...Array(8).keys()], g: [..."bbbdddac"] },
    { steps: [lumpRare(options)] },
  );
  expect(pipeline.layout.features[0]).toMatchObject({
    levels: ["b", "d", "(other)"],
    shares: Float64Array.of(3 / 8, 3 / 8, 2 / 8),
  });
  expect(valuesOf(replay(pipeline, [{ g: "d" }, { g: "a" }, { g: "z" }, { g: null }]))).toEqual([[1, 2, 2, -1]]);
});

test.each([
  [{}, [5, 5], 10],
  [{ method: "weights", ratio: 0.5 }, [20 / 3, 10 / 3], 10],
  [{ method: "down" }, [2, 2], 4],
  [{ method: "down", ratio: 0.5 }, [4, 2], 6],
  [{ method: "up" }, [8, 8], 10],
  [{ method: "up", ratio: 0.6 }, [8, 5], 10],
])("rebalance with %j", (options, expected, distinctRows) => {
  const data = { y: [..."aaabaaaaba"], g: [..."abcdefghij"] };
  const { rows, response, weights, frame } = prepared("y ~ g", data, { steps: [rebalance(options)] }).training;
  const totals = [0, 1].map((label) =>
    response.reduce((sum, found, index) => sum + (found === label ? (weights?.[index] ?? 1) : 0), 0),
  );
  expect(totals).toEqual(expected.map((total) => expect.closeTo(total, 12)));
  expect([...response]).toEqual([...rows].map((row) => Number(data.y[row] === "b")));
  expect([new Set(rows).size, frame.layout.features[0].levels.length, frame.rowCount]).toEqual([
    distinctRows,
    distinctRows,
    10,
  ]);
});

test("steps are checked plain data", () => {
  const check = (steps) => checkOptions("linear", commonOptions, { steps }).steps;
  expect(check([{ step: "pca", count: 3 }])).toEqual([pca({ count: 3 })]);
  const failures = [
    [impute],
    impute(),
    [{ step: "standardise" }],
    [{ step: "pca", cont: 3 }],
    [{ step: "pca", count: 0.5 }],
  ];
  expect(failures.map((steps) => failure(() => check(steps)))).toMatchInlineSnapshot(`
    [
      "bad-option: The "steps" option of linear must be a list of steps, such as [impute(), standardize()], not Array.",
      "bad-option: The "steps" option of linear must be a list of steps, such as [impute(), standardize()], not Object.",
      "bad-option: There is no step "standardise". Did you mean "standardize"?",
      "bad-option: pca has no option "cont". Did you mean "count"?",
      "bad-option: The "count" option of pca must be a whole number of at least 1, not 0.5.",
    ]
  `);
});

test("their options can be addressed and ordered", () => {
  const steps = [impute(), pca({ count: 5, scale: false })];
  expect(Object.keys(stepOptionSchemas(steps))).toContain("pca.count");
  const fewer = withStepOptions(steps, { "pca.count": 2, k: 3 });
  expect(fewer).toEqual([impute(), pca({ count: 2, scale: false })]);
  expect(withStepOptions(steps, { "pca.variance": 0.5 })[1]).toEqual(pca({ variance: 0.5, scale: false }));
  expect(compareStepSimplicity(fewer, steps)).toBeLessThan(0);
});
