import { continuedFraction, saddleDeviance, stirlingError, type Tails } from "./gamma.ts";

/** The regularised incomplete beta function at x = part / (part + rest). Given so, x and 1 − x are both exact. */
export function betaTails(part: number, rest: number, a: number, b: number): Tails {
  if (part <= 0 || rest === Infinity) return { lower: 0, upper: 1 };
  if (rest <= 0 || part === Infinity) return { lower: 1, upper: 0 };
  if (!(part + rest > 0 && a > 0 && b > 0)) return { lower: NaN, upper: NaN };
  const [x, y] = [part / (part + rest), rest / (part + rest)];
  if (x * (b + 1) < y * (a + 1)) {
    const lower = nearTail(x, y, a, b);
    return { lower, upper: 1 - lower };
  }
  const upper = nearTail(y, x, b, a);
  return { lower: 1 - upper, upper };
}

/** DiDonato and Morris's (1992) fraction, which keeps its digits when one shape is huge. */
function nearTail(x: number, y: number, a: number, b: number): number {
  const size = a + b;
  const correction = stirlingError(size) - stirlingError(a) - stirlingError(b);
  const exponent = correction - saddleDeviance(a, size * x) - saddleDeviance(b, size * y);
  const gap = a * y - b * x + 1;
  const fraction = continuedFraction(
    (a * gap) / (a + 1),
    (m) => ((a + m - 1) * (size + m - 1) * m * (b - m) * x * x) / (a + 2 * m - 1) ** 2,
    (m) => m + (m * (b - m) * x) / (a + 2 * m - 1) + ((a + m) * (gap + m * (1 + y))) / (a + 2 * m + 1),
  );
  return (Math.sqrt((a * b) / (2 * Math.PI * size)) * Math.exp(exponent)) / fraction;
}
