import type { Point } from "./point.ts";

const REMEMBERED = 8;

/** A move, and the change that it made in the loss's gradient. */
export interface Secant {
  readonly move: Float64Array;
  readonly change: Float64Array;
}

/** The last moves, which correct an approximate curvature by limited-memory BFGS (Nocedal, 1980). */
export class History {
  /** Newest first. */
  private readonly secants: Secant[] = [];
  private readonly unused: Secant[] = [];

  get isEmpty(): boolean {
    return this.secants.length === 0;
  }

  clear(): void {
    this.unused.push(...this.secants.splice(0));
  }

  /** Remembers the move of `variables` from the given coefficients and gradient to the point's. */
  record(point: Point, variables: readonly number[], coefficients: Float64Array, gradient: Float64Array): void {
    const { length } = coefficients;
    const reused = this.secants.length === REMEMBERED ? this.secants.pop() : this.unused.pop();
    const move = reused?.move.fill(0) ?? new Float64Array(length);
    const change = reused?.change.fill(0) ?? new Float64Array(length);
    for (const variable of variables) {
      move[variable] = point.coefficients[variable] - coefficients[variable];
      const ridge = point.ridge * point.penalties[variable] ** 2;
      change[variable] = point.gradient[variable] - gradient[variable] + ridge * move[variable];
    }
    this.secants.unshift({ move, change });
  }

  /** Writes the quasi-Newton step of `variables`. `divide` divides it, in place, by the approximate curvature. */
  direct({ slopes, step }: Point, variables: readonly number[], divide: (last?: Secant) => void): void {
    for (const variable of variables) step[variable] = -slopes[variable];
    const used: (Secant & { product: number; share: number })[] = [];
    for (const { move, change } of this.secants) {
      const product = dotOver(variables, move, change);
      if (!(product > 0)) continue;
      const share = dotOver(variables, move, step) / product;
      addOver(variables, -share, change, step);
      used.push({ move, change, product, share });
    }
    divide(used[0]);
    for (const { move, change, product, share } of used.reverse()) {
      addOver(variables, share - dotOver(variables, change, step) / product, move, step);
    }
  }
}

function dotOver(variables: readonly number[], first: Float64Array, second: Float64Array): number {
  let sum = 0;
  for (const variable of variables) sum += first[variable] * second[variable];
  return sum;
}

function addOver(variables: readonly number[], factor: number, from: Float64Array, to: Float64Array): void {
  for (const variable of variables) to[variable] += factor * from[variable];
}
