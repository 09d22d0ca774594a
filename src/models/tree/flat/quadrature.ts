/** Points between 0 and 1, and the weights by which values there add up to an integral. */
export interface Quadrature {
  readonly points: Float64Array;
  readonly weights: Float64Array;
}

const NEWTON_STEPS = 8;

/** The Legendre polynomial of a degree at `x`, and its slope. */
function legendre(degree: number, x: number): [value: number, slope: number] {
  let previous = 1;
  let value = x;
  for (let order = 2; order <= degree; order++) {
    [previous, value] = [value, ((2 * order - 1) * x * value - (order - 1) * previous) / order];
  }
  return [value, (degree * (x * value - previous)) / (x * x - 1)];
}

/** The rule of `count` points that is exact for polynomials of a degree below twice that. */
export function gaussLegendre(count: number): Quadrature {
  const points = new Float64Array(count);
  const weights = new Float64Array(count);
  for (let index = 0; index < count; index++) {
    let x = Math.cos((Math.PI * (index + 0.75)) / (count + 0.5));
    for (let step = 0; step < NEWTON_STEPS; step++) {
      const [value, slope] = legendre(count, x);
      x -= value / slope;
    }
    points[index] = (1 + x) / 2;
    weights[index] = 1 / ((1 - x * x) * legendre(count, x)[1] ** 2);
  }
  return { points, weights };
}
