import fc from "fast-check";
import { expect, test } from "vitest";
import { allRows } from "../../src/common/index.ts";
import { createContext } from "../../src/execution/index.ts";
import { glm, linear, logistic, random, table } from "../../src/index.ts";
import { briefContext, coreOf, prepareFit } from "../../src/learner/index.ts";
import { randomTable } from "./random-table.ts";
import { expectClose, pluck } from "./support.ts";

const formulas = fc.constantFrom(
  "y ~ b + c",
  "y ~ b * g + factor(h) + offset(c)",
  "y ~ 0 + factor(h) + c",
  "y ~ c + twice + flag",
  "y ~ poly(b, 5, raw = TRUE)",
  "y ~ 1",
);
const figures = ({ coefficients }) => [pluck(coefficients, "estimate"), pluck(coefficients, "se")];

async function crossFit(learner, data, foldOfRow) {
  const context = briefContext(createContext());
  const { training } = prepareFit(learner.spec, data, allRows(data.rowCount), context);
  const [{ values }] = await linear.family.crossFit(training, [{}], foldOfRow, context);
  return values;
}

test("held-out predictions from shared work equal those of refitting", async () => {
  const cases = fc.tuple(fc.nat(1000), formulas, fc.constantFrom(2, 7, 80), fc.constantFrom("w", undefined));
  await fc.assert(
    fc.asyncProperty(cases, async ([seed, formula, folds, weights]) => {
      const data = table(randomTable(seed, 80, "gaussian"));
      const learner = linear(formula, { weights });
      const rows = allRows(80);
      const shared = await crossFit(
        learner,
        data,
        rows.map((row) => row % folds),
      );
      expect(shared.filter(Number.isFinite).length).toBeGreaterThanOrEqual(40);
      for (let fold = 0; fold < Math.min(folds, 7); fold++) {
        const heldOut = rows.filter((row) => row % folds === fold && Number.isFinite(shared[row]));
        const model = await learner.fit(data.take(rows.filter((row) => row % folds !== fold)));
        expectClose(
          Array.from(heldOut, (row) => shared[row]),
          [...model.predict(data.take(heldOut))],
          1e-8,
          1,
        );
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a fold that holds all of a level asks for a refit", async () => {
  const data = table({ g: [..."aabbc"], y: [1, 3, 10, 12, 20] });
  const alone = await crossFit(linear("y ~ g"), data, allRows(5));
  expectClose(alone.slice(0, 4), [3, 1, 12, 10]);
  expect(alone[4]).toBeNaN();
  const larger = table({ g: [..."aaabbbc"], y: [1, 3, 4, 10, 12, 15, 20] });
  const paired = await crossFit(linear("y ~ g"), larger, Int32Array.of(0, 1, 2, 0, 1, 2, 3));
  expectClose(paired.slice(0, 6), [3.5, 2.5, 2, 13.5, 12.5, 11]);
  expect(paired[6]).toBeNaN();
});

test("so does a fold whose response is far enough out to leave its rounding behind", async () => {
  const data = table({ x: [1, 2, 3, 4, 5, 6, 7, 8], y: [2, 4, 5, 4, 5, 7, 8, 1e15] });
  for (const foldOfRow of [allRows(8), allRows(8).map((row) => row % 4)]) {
    const values = await crossFit(linear("y ~ x"), data, foldOfRow);
    expect(Array.from(values, Number.isNaN)).toEqual(Array.from(foldOfRow, (fold) => fold === foldOfRow[7]));
  }
});

/** Three factors that are summed by level, and the same columns as numbers. */
function largeTable(rowCount, family) {
  const columns = randomTable(3, rowCount, family);
  const codes = {
    h: columns.h.map((h) => h - 1),
    k: columns.b.map((b) => Math.floor(b * 1000) % 6),
    m: columns.c.map((c) => Math.floor(c * 1000) % 4),
  };
  const indicators = Object.entries(codes).flatMap(([name, values]) =>
    [...new Set(values)]
      .sort()
      .slice(1)
      .map((level) => [`${name}${level}`, values.map((value) => Number(value === level))]),
  );
  const names = indicators.map(([name]) => name);
  return {
    data: table({
      ...columns,
      ...codes,
      ...Object.fromEntries(indicators),
      third: columns.g.map((g, row) => (columns.y[row] ? g : "p")),
    }),
    byLevel: "factor(h) + b + factor(k) + factor(m) + c",
    byNumber: [...names.slice(0, 4), "b", ...names.slice(4), "c"].join(" + "),
  };
}

test.each([
  ["linear", "gaussian", (terms) => linear(`y ~ ${terms}`, { weights: "w" })],
  ["logistic", "binomial", (terms) => logistic(`y ~ ${terms}`, { weights: "w" })],
  ["multinomial", "binomial", (terms) => logistic(`third ~ ${terms}`)],
])("%s sums by level what it would otherwise multiply, on any number of threads", async (_name, family, learnerOf) => {
  const { data, byLevel, byNumber } = largeTable(9000, family);
  const model = await learnerOf(byLevel).fit(data, { threads: 1 });
  expectClose(figures(model), figures(await learnerOf(byNumber).fit(data)));
  expect(figures(await learnerOf(byLevel).fit(data, { threads: 3 }))).toEqual(figures(model));
});

test("cross-products agree with reflections, which an aliased column forces", async () => {
  const { data, byLevel } = largeTable(9000, "gaussian");
  const quick = await linear(`y ~ ${byLevel}`).fit(data);
  const careful = await linear(`y ~ ${byLevel} + twice`).fit(data);
  expectClose(
    figures(careful),
    figures(quick).map((values) => [...values, null]),
  );
});

test.each(["binomial", "poisson"])("a large %s fit from a pilot equals the fit from scratch", async (family) => {
  const { data, byLevel } = largeTable(45_000, family);
  const quick = await glm(`y ~ ${byLevel}`, { family }).fit(data);
  const plain = await glm(`y ~ ${byLevel} + twice`, { family }).fit(data);
  const [estimates, se] = figures(plain).map((values) => values.slice(0, -1));
  expect(quick.iterations).toBeLessThanOrEqual(plain.iterations);
  expectClose(figures(quick)[0], estimates, 1e-7, 1);
  // Both take the information one step before the end, which R's stopping rule leaves this far from the last.
  expectClose(figures(quick)[1], se, 1e-4);
  expectClose(quick.deviance, plain.deviance, 1e-11);
  expectClose(coreOf(quick).fit.state.predictor.centres, coreOf(plain).fit.state.predictor.centres.slice(0, -1));
});

test("whole weights give the estimates of repeated rows", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.nat(1000),
      fc.constantFrom("gaussian", "binomial", "poisson", "Gamma"),
      async (seed, family) => {
        const rows = table(randomTable(seed, 80, family)).toObjects();
        const weighted = await glm("y ~ b + g", { family, weights: "w" }).fit(rows);
        const repeated = await glm("y ~ b + g", { family }).fit(rows.flatMap((row) => Array(row.w).fill(row)));
        expectClose(figures(weighted)[0], figures(repeated)[0], 1e-6, 0.01);
      },
    ),
    { seed: 1, numRuns: 20 },
  );
});

test("contributions add up to the linear predictor, about its mean", async () => {
  const data = table(randomTable(5, 100, "binomial"));
  const model = await logistic("y ~ poly(b, 2) + c * g").fit(data);
  const { fit } = coreOf(model);
  const { frame, rows } = fit.encode(data);
  const { baseline, values, scale } = logistic.family.contributions(fit, frame, rows);
  const sums = Array.from(rows, (row) =>
    values.slice(4 * row, 4 * row + 4).reduce((sum, value) => sum + value, baseline[0]),
  );
  const logOdds = model.probabilities(data).map((chances) => Math.log(chances[1] / chances[0]));
  expect(scale).toBe("log-odds");
  expectClose(sums, [...logOdds], 1e-9, 1);
  expectClose(baseline[0], logOdds.reduce((sum, value) => sum + value) / 100);
});

test("estimates under a resample's counts equal those of refitting its rows", async () => {
  const cases = fc.tuple(
    fc.nat(1000),
    formulas,
    fc.constantFrom("gaussian", "binomial", "poisson"),
    fc.constantFrom("w", undefined),
  );
  await fc.assert(
    fc.asyncProperty(cases, async ([seed, formula, family, weights]) => {
      const data = table(randomTable(seed, 400, family));
      const [factory, options] = family === "gaussian" ? [linear, { weights }] : [glm, { family, weights }];
      const learner = factory(formula, options);
      const { fit } = coreOf(await learner.fit(data));
      const drawn = random(seed + 1).sample(400, 400, { replace: true });
      const counts = new Int32Array(400);
      for (const row of drawn) counts[row]++;
      const [expected] = figures(await learner.fit(data.take(drawn)));
      const estimates = factory.family.reweighted(fit, fit.training)(counts);
      // Each iterative fit stops by R's rule, from a start of its own.
      expectClose(
        Array.from(estimates, (value) => (Number.isNaN(value) ? null : value)),
        expected,
        family === "gaussian" ? 1e-8 : 1e-5,
        0.01,
      );
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("a resample that loses a level, or becomes separated, asks for a refit", async () => {
  const rows = { g: [..."aaaabbbb"], y: [0, 1, 0, 1, 1, 0, 1, 1] };
  for (const factory of [linear, logistic]) {
    const { fit } = coreOf(await factory("y ~ g").fit(rows));
    const reweighted = factory.family.reweighted(fit, fit.training);
    expect(reweighted([2, 2, 2, 2, 0, 0, 0, 0])).toBeUndefined();
    expect(reweighted([1, 1, 1, 1, 2, 0, 1, 1]) === undefined).toBe(factory === logistic);
  }
});
