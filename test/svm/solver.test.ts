import fc from "fast-check";
import { expect, test } from "vitest";
import { allRows } from "../../src/common/index.ts";
import { createContext } from "../../src/execution/index.ts";
import { random } from "../../src/index.ts";
import { settingsOf } from "../../src/models/svm/options.ts";
import { Dual } from "../../src/models/svm/solver/dual.ts";
import { Gram } from "../../src/models/svm/solver/gram.ts";
import { heldOutDecisions } from "../../src/models/svm/solver/held-out.ts";
import { optimize } from "../../src/models/svm/solver/optimize.ts";

const context = createContext({ threads: 1 });
const sum = (values) => values.reduce((total, value) => total + value, 0);
const kernels = {
  linear: (x, z) => sum(x.map((value, axis) => value * z[axis])),
  polynomial: (x, z) => (0.3 * kernels.linear(x, z) + 1) ** 3,
  radial: (x, z) => Math.exp(-0.3 * sum(x.map((value, axis) => (value - z[axis]) ** 2))),
};

const problems = fc.record({
  seed: fc.nat(1e6),
  count: fc.oneof(fc.integer({ min: 2, max: 40 }), fc.integer({ min: 150, max: 400 })),
  width: fc.integer({ min: 1, max: 5 }),
  kernel: fc.constantFrom("linear", "polynomial", "radial"),
  cost: fc.constantFrom(0.01, 1, 10),
  epsilon: fc.constantFrom(undefined, undefined, 0, 0.3),
  isRounded: fc.boolean(),
  cacheMegabytes: fc.constantFrom(0.001, 0.05, 10),
});

/** Without an epsilon it is a classification. Rounding makes many points equal. */
function setUp({ seed, count, width, epsilon, isRounded, ...options }, takesPart = (_point) => true) {
  const stream = random(seed);
  const points = Array.from({ length: count }, () =>
    [...stream.normal(width)].map((x) => (isRounded ? Math.round(x) : x)),
  );
  const y = Float64Array.from(points, ([x]) => x + 0.5 * stream.normal()).map((value) =>
    epsilon === undefined ? Math.sign(value) : value,
  );
  const limits = y.map((_y, point) => options.cost * (0.5 + stream.uniform()) * +takesPart(point));
  const bounds = (sign) =>
    limits.map((limit, point) => (epsilon !== undefined || y[point] === sign ? sign * limit : 0));
  const settings = settingsOf({ ...options, gamma: 0.3, coef0: 1, tolerance: 1e-7 }, width);
  const gram = new Gram({ width, inputs: Float64Array.from(points.flat()) }, allRows(count), settings);
  const start = { coefficients: new Float64Array(count), lower: bounds(-1), upper: bounds(1), gradient: y };
  const dual = new Dual(gram, epsilon ?? 0, start);
  const decide = (x) =>
    dual.intercept() + sum(points.map((z, point) => dual.coefficients[point] * kernels[options.kernel](x, z)));
  return { dual, points, y, decide };
}

test("the solution meets the optimality conditions, worked out afresh in double precision", async () => {
  const property = fc.asyncProperty(problems, async (problem) => {
    const { dual, points, y, decide } = setUp(problem);
    const { coefficients, lower, upper } = dual;
    const epsilon = problem.epsilon ?? 0;
    expect(await optimize(dual, 1e-3, context)).toBe(true);
    expect(sum(coefficients)).toBeCloseTo(0, 8);
    for (const [point, beta] of coefficients.entries()) {
      const residual = y[point] - decide(points[point]);
      expect(beta >= lower[point] && beta <= upper[point]).toBe(true);
      // The tolerance, and as much again for kernel values in single precision.
      if (beta < upper[point]) expect(residual + (beta < 0 ? epsilon : -epsilon)).toBeLessThan(2e-3);
      if (beta > lower[point]) expect(residual + (beta > 0 ? -epsilon : epsilon)).toBeGreaterThan(-2e-3);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("the size of the cache changes no bit", async () => {
  const property = fc.asyncProperty(problems, async (problem) => {
    const [small, large] = [0.001, 100].map((cacheMegabytes) => setUp({ ...problem, cacheMegabytes }).dual);
    for (const dual of [small, large]) await optimize(dual, 1e-3, context);
    expect(small.coefficients).toEqual(large.coefficients);
  });
  await fc.assert(property, { seed: 2, numRuns: 15 });
});

test.each([1, 2, 3])("folds that start from the whole solution equal fitting afresh (%i)", async (seed) => {
  const problem = { seed, count: 200, width: 3, kernel: "radial", cost: 3, cacheMegabytes: 1 };
  const { dual, y } = setUp(problem);
  const folds = Uint8Array.from(y, (_y, point) => point % 5);
  await optimize(dual, 1e-7, context);
  const decisions = await heldOutDecisions(dual, y, folds, context);
  for (let fold = 0; fold < 5; fold++) {
    const fresh = setUp(problem, (point) => folds[point] !== fold);
    await optimize(fresh.dual, 1e-7, context);
    for (let point = fold; point < 200; point += 5)
      expect(decisions[point]).toBeCloseTo(fresh.decide(fresh.points[point]), 3);
  }
});
