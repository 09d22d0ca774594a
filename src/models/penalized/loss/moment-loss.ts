import { type Arena, padded, releaseArena, takeArena } from "../arena.ts";
import { centreAndUnit, emptyScaling, type Loss, NEAR, type Scaling, type Screening, scaleColumn } from "./loss.ts";
import type { Moments } from "./moments.ts";

/** The Gaussian loss from cross-products alone, so that a step costs the same for any number of rows. */
export class MomentLoss implements Loss {
  readonly scaling: Scaling;
  readonly outputs = 1;
  readonly intercepts: ReadonlyMap<number, number> = new Map();
  readonly response: Loss["response"];
  readonly gradientScale = 1;
  readonly isQuadratic = true;
  readonly rank: number;
  private readonly arena: Arena;
  private readonly at: Record<"products" | "gradient" | "list" | "factors", number>;
  private readonly width: number;
  private readonly stride: number;

  constructor({ weight, means, products }: Moments, intercept: boolean) {
    const size = means.length;
    const width = size - 1;
    const variance = (j: number): number => products[j * size + j] / weight;
    this.width = this.rank = width;
    this.stride = padded(size);
    this.scaling = emptyScaling(width);
    for (let j = 0; j < width; j++) scaleColumn(this.scaling, j, means[j], variance(j), intercept);
    this.response = centreAndUnit(means[width], variance(width), intercept);
    [this.arena, this.at] = takeArena({ products: size * this.stride, gradient: size, list: size, factors: size });

    const { values } = this.arena;
    const factors = Float64Array.from(means, (_mean, j) => this.scaling.factors[j] ?? 1 / this.response.unit);
    const uncentred = intercept ? new Float64Array(size) : means.map((mean, j) => mean * factors[j]);
    for (let j = 0; j < size; j++) {
      const column = this.at.products + j * this.stride;
      const factor = factors[j] / weight;
      for (let i = 0; i <= j; i++) {
        values[column + i] = products[j * size + i] * factors[i] * factor + uncentred[i] * uncentred[j];
        values[this.at.products + i * this.stride + j] = values[column + i];
      }
      values.fill(0, column + size, column + this.stride);
    }
  }

  /** With the response as a column of coefficient −1, the products give Xᵀ(Xβ − y) and, last, yᵀ(Xβ − y). */
  moveTo(coefficients: Float64Array, variables: readonly number[], gradient: Float64Array): number {
    const { arena, at, stride, width } = this;
    const { values, integers } = arena;
    integers[2 * at.list] = at.products + width * stride;
    values[at.factors] = -1;
    let count = 1;
    for (const variable of variables) {
      if (coefficients[variable] === 0) continue;
      integers[2 * at.list + count] = at.products + variable * stride;
      values[at.factors + count++] = coefficients[variable];
    }
    values.fill(0, at.gradient, at.gradient + stride);
    arena.addListed(at.list, count, at.factors, at.gradient, stride);
    let squares = -values[at.gradient + width];
    for (const variable of variables) {
      gradient[variable] = values[at.gradient + variable];
      squares += coefficients[variable] * gradient[variable];
    }
    return squares / 2;
  }

  screen({ coefficients, gradient, penalties, lasso }: Screening): number[] {
    const near: number[] = [];
    for (let j = 0; j < this.width; j++) {
      if (coefficients[j] !== 0 || penalties[j] === 0) continue;
      gradient[j] = this.arena.values[this.at.gradient + j];
      if (Math.abs(gradient[j]) >= NEAR * lasso * penalties[j]) near.push(j);
    }
    return near;
  }

  freeze(): void {
    // The curvature is the same everywhere.
  }

  curvature(variable: number, others: readonly number[], out: Float64Array): void {
    const column = this.at.products + variable * this.stride;
    for (let index = 0; index < others.length; index++) out[index] = this.arena.values[column + others[index]];
  }

  factorCost(count: number): number {
    return count / 10;
  }

  release(): void {
    releaseArena(this.arena);
  }
}
