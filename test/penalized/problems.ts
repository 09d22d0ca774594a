import { random, table } from "../../src/index.ts";

/** A simulated table of the columns x0, x1, …, the weights w and the response y, which also come back as arrays. */
export function simulate({ seed, family, rows, columns, correlation = 0.5, classes = 3 }) {
  const stream = random(seed);
  const shared = stream.normal(rows);
  const standard = Array.from({ length: columns }, () =>
    shared.map((value) => Math.sqrt(correlation) * value + Math.sqrt(1 - correlation) * stream.normal()),
  );
  const x = standard.map((column, j) => column.map((value) => (value + (j % 3)) * (1 + (j % 4))));
  const noisy = shared.map((_value, i) => standard[0][i] - standard[columns - 1][i] / 2 + stream.normal());
  const sorted = noisy.toSorted((first, second) => first - second);
  const cut = (count) => noisy.map((value) => Math.floor((sorted.indexOf(value) * count) / rows));
  const y = {
    gaussian: noisy.map((value) => 3 * value + 1),
    poisson: noisy.map((value) => Math.floor(Math.exp(value / 2 + 0.5))),
    binomial: cut(2),
    multinomial: cut(classes),
  }[family];
  const w = shared.map(() => 1 + Math.floor(3 * stream.uniform()));
  return { x, y, w, data: table({ y, w, ...Object.fromEntries(x.map((column, j) => [`x${j}`, column])) }) };
}

export function largestGap(first, second) {
  if (first.length !== second.length) return Number.POSITIVE_INFINITY;
  return Array.from(first).reduce((largest, value, index) => Math.max(largest, Math.abs(value - second[index])), 0);
}
