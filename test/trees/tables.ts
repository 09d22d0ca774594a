import { random, table } from "../../src/index.ts";

export const range = (length) => Array.from({ length }, (_, index) => index);

/** Numbers, whole numbers and categories, some of each missing, with a numeric response or some classes. */
export function mixedTable(seed, { rows = 150, classes = 0, missing = 0.1 } = {}) {
  const stream = random(seed);
  const draw = () => range(rows).map(() => stream.uniform());
  const [a, b, c, d] = [draw(), draw(), draw(), draw()];
  const holed = (values) => values.map((value) => (stream.uniform() < missing ? null : value));
  const signal = range(rows).map((row) => (a[row] + b[row] * c[row] + 0.4 * stream.uniform()) / 2.4);
  return table({
    y: classes ? signal.map((value) => `c${Math.floor(value * classes)}`) : signal,
    a: holed(a),
    b: holed(b.map((value) => Math.floor(6 * value))),
    c: holed(c.map((value) => "qwert"[Math.floor(5 * value)])),
    d,
  });
}
