import { random } from "../../src/math/index.ts";

/** The table that random-fits.R draws from the same seed. */
export function randomTable(seed, n, family) {
  const stream = random(seed);
  const uniform = (shape) => Array.from(stream.uniform(n), shape);
  const a = Array.from(stream.normal(n));
  const b = Array.from(stream.normal(n), (z) => 50 + 10 * z);
  const c = uniform((u) => 0.5 + 3 * u);
  const g = uniform((u) => Math.floor(3 * u));
  const h = uniform((u) => Math.floor(5 * u));
  const flag = uniform((u) => u < 0.5);
  const w = uniform((u) => 1 + Math.floor(3 * u));
  const u = stream.uniform(n);
  const noise = stream.normal(n);
  const y = a.map((_, i) => {
    const signal = 0.5 * a[i] - 0.03 * (b[i] - 50) + 0.2 * c[i] + 0.3 * Number(g[i] === 1) - 0.1 * h[i];
    return {
      gaussian: 8 + signal + noise[i],
      binomial: Number(u[i] < 1 / (1 + Math.exp(-signal))),
      poisson: Math.floor(Math.exp(1 + signal / 2) * (0.2 + 2 * u[i])),
      Gamma: Math.exp(signal / 4) * (0.5 + u[i]),
    }[family];
  });
  return {
    y,
    a: uniform((draw, i) => (draw < 0.02 ? null : a[i])),
    b,
    c,
    twice: c.map((value) => 2 * value),
    g: g.map((level) => "pqr"[level]),
    h: h.map((level) => level + 1),
    flag,
    w,
  };
}
