import { random, table } from "../../src/index.ts";

/** Numbers a, b and c, the last with gaps, a category g, and responses of every kind. */
export function simulate(rows, seed = 1, levels = 6) {
  const stream = random(seed);
  const draw = (make) => Array.from({ length: rows }, (_row, at) => make(at));
  const [a, b, c] = [0, 1, 2].map(() => draw(() => stream.uniform()));
  const g = draw(() => stream.below(levels));
  const y = draw((at) => Math.sin(6 * a[at]) + 2 * b[at] * c[at] + (g[at] % 2) + 0.3 * stream.normal());
  return table({
    a,
    b,
    c: c.map((value) => (stream.uniform() < 0.1 ? null : value)),
    g: g.map((level) => `level ${level}`),
    w: draw(() => 0.5 + stream.uniform()),
    y,
    count: y.map((value) => Math.floor(Math.exp(value) * 2 * stream.uniform())),
    two: y.map((value) => (value > 1 ? "yes" : "no")),
    three: y.map((value) => (value < 0.5 ? "low" : value < 1.5 ? "middle" : "high")),
  });
}

export const formulaFor = (response) => `${response} ~ a + b + c + g`;

/** A response and options for every loss. */
export const jobs = [
  { response: "y", options: {} },
  { response: "y", options: { loss: "absolute" } },
  { response: "y", options: { loss: "huber" } },
  { response: "y", options: { quantile: 0.8 } },
  { response: "count", options: { loss: "poisson" } },
  { response: "two", options: {} },
  { response: "three", options: {} },
];

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Predictions, or each row's probabilities in the order of the classes. */
export const outputsOf = (model, rows) =>
  model.task === "regression"
    ? [...model.predict(rows)]
    : model.probabilities(rows).flatMap((shares) => model.classes.map((label) => shares[label]));
