import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { allRows } from "../../src/common/index.ts";
import { createContext } from "../../src/execution/index.ts";
import {
  crossValidate,
  dropNearConstant,
  folds,
  impute,
  knn,
  linear,
  logistic,
  lumpRare,
  pca,
  random,
  rebalance,
  selectBest,
  standardize,
  table,
  tree,
  tuned,
} from "../../src/index.ts";
import { familyOf } from "../../src/learner/index.ts";
import { hashSeed } from "../../src/math/index.ts";
import { listedResamples, NO_STRUCTURE, resampleAt, resampleCount, resolvePlan } from "../../src/resampling/index.ts";
import { predictHeldOut } from "../../src/validation/engine/predict.ts";
import { settingOf } from "../../src/validation/engine/setting.ts";
import { candidateSpec, listCandidates } from "../../src/validation/tuning/candidates.ts";
import { foldJob } from "../../src/validation/tuning/tune.ts";
import { numbersOf, sampleRows, subjects } from "../conformance/learners.ts";
import { sequence } from "./support.ts";

const ROWS = 72;
const ALL = "a + b + c + group";
const foldOf = sequence(ROWS, (row) => row % 3);
const innerFolds = folds(sequence(ROWS, (row) => Math.floor(row / 3) % 2));

/** Rows with a level that only the first has, and with gaps on request. */
function rowsFor(seed, hasGaps) {
  const rows = sampleRows(ROWS, seed).map((row, index) => ({ ...row, group: index === 0 ? "east" : row.group }));
  return hasGaps
    ? rows.map((row, index) => ({
        ...row,
        ...(index % 7 === 3 && { b: null }),
        ...(index % 11 === 5 && { group: null }),
      }))
    : rows;
}

async function heldOutNumbers(learner, rows, plan = folds(foldOf)) {
  const { predictions, probabilities } = await crossValidate(learner, rows, { resampling: plan, threads: 1 });
  return (
    probabilities?.map((shares) => shares && Object.values(shares)) ??
    predictions.map((value) => (value !== null ? [value] : null))
  );
}

/** A shortcut takes held-out rows out of sums that once had them, so their rounding error, and no more, may remain. */
function expectNear(found, expected, tolerance) {
  const [left, right] = [found.flat(), expected.flat()];
  expect(left.map((value) => value === null)).toEqual(right.map((value) => value === null));
  expect(left.some(Number.isFinite)).toBe(true);
  expect(Math.max(...left.map((value, index) => Math.abs(value - right[index])))).toBeLessThanOrEqual(tolerance);
}

const otherResponses = ({ amount, answer, kind }) => ({
  amount: amount + 100,
  answer: answer === "yes" ? "no" : "yes",
  kind: kind === "top" ? "low" : "top",
});

/** Neither a held-out row's response nor its predictors may reach the fit that predicts its fold. */
async function expectNoLeak(learner, { hasGaps = false, tolerance = 0, plan, runs = 2 } = {}) {
  const property = fc.asyncProperty(
    fc.nat(),
    fc.nat(ROWS - 1),
    fc.constantFrom("west", "new"),
    async (seed, changed, group) => {
      const rows = rowsFor(seed, hasGaps);
      const mates = plan ? [changed] : [...rows.keys()].filter((row) => foldOf[row] === foldOf[changed]);
      const predictWith = (changes) =>
        heldOutNumbers(learner, rows.with(changed, { ...rows[changed], ...changes }), plan);
      const before = await predictWith({});
      const expectSame = (after, kept) =>
        expectNear(
          kept.map((row) => after[row]),
          kept.map((row) => before[row]),
          tolerance,
        );
      expectSame(await predictWith(otherResponses(rows[changed])), mates);
      if (!plan)
        expectSame(
          await predictWith({ a: 25, b: -30, c: 12, group }),
          mates.filter((row) => row !== changed),
        );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: runs, endOnFailure: true });
}

describe.each(subjects)("$name", ({ learner: make, family, tolerance }) => {
  // A covariance for each class cannot be had where a class lacks a level.
  const learner = (options) => make(options, family === "qda" ? "a + b + c" : ALL);
  const { crossFit, path, grid } = familyOf({ family: learner().spec.family });

  it("learns nothing from held-out rows", async () => {
    await expectNoLeak(learner(), { tolerance: crossFit ? tolerance : 0 });
    await expectNoLeak(learner(), { tolerance: crossFit ? tolerance : 0, hasGaps: true, runs: 1 });
    if (crossFit) await expectNoLeak(learner(), { tolerance, plan: folds([...foldOf.keys()]), runs: 2 });
  });

  it("equals fitting by hand to each fold's training rows", async () => {
    const rows = rowsFor(1, true);
    const found = await heldOutNumbers(learner({ weights: "times" }), rows);
    for (const fold of [0, 1, 2]) {
      const model = await learner({ weights: "times" }).fit(
        rows.filter((_, row) => foldOf[row] !== fold),
        { seed: hashSeed(1, fold) },
      );
      const held = [...rows.keys()].filter((row) => foldOf[row] === fold && found[row] !== null);
      expectNear(
        held.map((row) => found[row]),
        numbersOf(
          model,
          held.map((row) => rows[row]),
        ),
        tolerance,
      );
    }
  });

  /** The learner without the options that its default grid would set. */
  const open = () => {
    const { spec, fit } = learner();
    const isTunable = (name) => path?.options.includes(name) && !(family === "forest" && name === "trees");
    return {
      fit,
      spec: { ...spec, options: Object.fromEntries(Object.entries(spec.options).filter(([name]) => !isTunable(name))) },
    };
  };

  if (grid) {
    it("makes its default grid, and tunes, without the outer fold", async () => {
      await expectNoLeak(tuned(open(), { resampling: innerFolds, samples: 4 }), { runs: 1 });
    });
  }

  if (path || crossFit) {
    const plans = [["three folds", foldOf, 5], ...(crossFit ? [["leave-one-out", [...foldOf.keys()], 2]] : [])];
    it.each(plans)("takes shortcuts that equal refitting, in %s", async (_plan, foldNumbers, count) => {
      const context = createContext({ threads: 1 });
      const rows = rowsFor(2, false).slice(0, count === 2 ? 36 : ROWS);
      const scope = { table: table(rows), rows: allRows(rows.length), structure: NO_STRUCTURE, seed: 1 };
      const { spec } = open();
      const all = await listCandidates(spec, { usesDefaultGrid: true }, settingOf([spec], scope).prepare, context);
      const specs = random(1)
        .shuffle(all.slice(0, 60))
        .slice(0, count)
        .map((candidate) => candidateSpec(spec, candidate));
      const resamples = resolvePlan(folds(foldNumbers.slice(0, rows.length)), scope);
      const numbers = async (team, plan) => {
        const { records } = await predictHeldOut(
          { specs: team, setting: settingOf(specs, scope), job: foldJob },
          plan,
          context,
        );
        return records.map(({ predicted, probabilities, failure }) =>
          failure ? null : [...(probabilities ?? predicted)],
        );
      };
      // A lone candidate on listed rows has no shortcut to take.
      const listed = listedResamples(sequence(resampleCount(resamples), (index) => resampleAt(resamples, index)));
      const plain = [];
      for (const one of specs) plain.push(...(await numbers([one], listed)));
      expectNear(await numbers(specs, resamples), plain, tolerance);
      expectNear(await numbers(specs, listed), plain, tolerance);
    });
  }
});

describe("steps and learned terms", () => {
  const steps = [
    impute(),
    impute({ method: "mean", indicators: true }),
    standardize(),
    pca({ count: 2 }),
    pca({ variance: 0.7 }),
    selectBest({ count: 2 }),
    lumpRare({ minShare: 0.3 }),
    dropNearConstant(),
  ];

  it.each(steps)("$step learns nothing from held-out rows (%#)", async (step) => {
    for (const factory of [linear, knn, tree])
      await expectNoLeak(factory(`amount ~ ${ALL}`, { steps: [step] }), { hasGaps: true, runs: 2 });
    await expectNoLeak(knn(`kind ~ ${ALL}`, { steps: [impute(), step] }), { hasGaps: true, runs: 2 });
  });

  it.each(["weights", "down", "up"])("rebalancing by %s touches training rows only", async (method) => {
    const learner = logistic(`kind ~ ${ALL}`, { steps: [rebalance({ method })] });
    await expectNoLeak(learner);
    expect((await crossValidate(learner, rowsFor(1, false))).scored.actual).toHaveLength(ROWS);
  });

  it("tunes a step's options without the outer fold", async () => {
    const learner = knn(`answer ~ ${ALL}`, { steps: [selectBest()] });
    await expectNoLeak(tuned(learner, { grid: { "selectBest.count": [1, 3], k: [3, 9] }, resampling: innerFolds }));
  });

  it.each([
    "amount ~ poly(a, 3) + ns(b, 3)",
    "amount ~ I(scale(a)^2) + exp(scale(b) / 10)",
    "scale(amount) ~ a + b",
    "amount ~ . - answer - kind",
  ])("%s", async (formula) => {
    await expectNoLeak(knn(formula));
    await expectNoLeak(linear(formula), { tolerance: 1e-9 });
  });
});
