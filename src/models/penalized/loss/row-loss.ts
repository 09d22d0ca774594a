import { dotProduct } from "../../../math/index.ts";
import { releaseArena } from "../arena.ts";
import { Columns } from "./columns.ts";
import { centreAndUnit, type Loss, type Scaling, type Screening } from "./loss.ts";
import type { Sample } from "./sample.ts";

/** Stands in for a mean of 0, whose logarithm would be infinite. */
const LEAST_MEAN = 1e-12;

/** The intercepts of the model without slopes, or near them when there is an offset. The last class's stays at 0. */
function startingIntercepts(sample: Sample, weights: Float64Array): Map<number, number> {
  const { family, width, outputs, response, offset } = sample;
  if (family === "gaussian" || !sample.intercept) return new Map();
  const logOf = (mean: number): number => Math.log(Math.max(LEAST_MEAN, mean));
  if (family === "multinomial") {
    const shares = new Float64Array(outputs);
    for (let i = 0; i < response.length; i++) shares[response[i]] += weights[i];
    const logShares = Array.from(shares, logOf);
    return new Map(logShares.slice(0, -1).map((share, k) => [k * (width + 1) + width, share - logShares[outputs - 1]]));
  }
  const mean = dotProduct(response, weights);
  const level = family === "poisson" ? logOf(mean) : logOf(mean) - logOf(1 - mean);
  return new Map([[width, level - (offset ? dotProduct(offset, weights) : 0)]]);
}

function responseScale({ family, response, intercept }: Sample, weights: Float64Array): Loss["response"] {
  if (family !== "gaussian") return { centre: 0, unit: 1 };
  const mean = response.reduce((sum, value, i) => sum + weights[i] * (value - response[0]), 0) + response[0];
  const variance = response.reduce((sum, value, i) => sum + weights[i] * (value - mean) ** 2, 0);
  return centreAndUnit(mean, variance, intercept);
}

/** The part of half a row's deviance that depends on its count alone. */
function poissonConstant(count: number): number {
  return count > 0 ? count * (Math.log(count) - 1) : 0;
}

/** The loss of any family, from passes over the rows. */
export class RowLoss implements Loss {
  readonly scaling: Scaling;
  readonly outputs: number;
  readonly intercepts: ReadonlyMap<number, number>;
  readonly response: Loss["response"];
  readonly gradientScale: number;
  readonly isQuadratic: boolean;
  readonly rank: number;
  readonly sample: Sample;
  readonly columns: Columns;
  private readonly constant: number;
  private readonly at: Record<"linear" | "means" | "residuals" | "frozenMeans" | "weighted", number>;
  private readonly dots: Float64Array;

  constructor(sample: Sample) {
    const { outputs, family } = sample;
    const columns = new Columns(sample, 4 * outputs + 2);
    const weights = columns.vector(columns.at.weights);
    const block = outputs * columns.stride;
    const linear = columns.at.vectors + columns.stride;
    const [means, residuals, frozenMeans, weighted] = [1, 2, 3, 4].map((blocks) => linear + blocks * block);
    this.at = { linear, means, residuals, frozenMeans, weighted };
    this.sample = sample;
    this.columns = columns;
    this.scaling = columns.scaling;
    this.outputs = outputs;
    this.rank = sample.rows.length * outputs;
    this.isQuadratic = family === "gaussian";
    this.intercepts = startingIntercepts(sample, weights);
    this.response = responseScale(sample, weights);
    this.dots = new Float64Array(outputs * (sample.width + 1));
    const response = sample.response.map((value) => (value - this.response.centre) / this.response.unit);
    this.gradientScale = family === "poisson" ? dotProduct(response, weights) || 1 : 1;
    this.constant = family === "poisson" ? dotProduct(response.map(poissonConstant), weights) : 0;
    columns.vector(columns.at.vectors).set(response);
    // Means that stay at 1 give the Gaussian its curvature.
    columns.vector(means, outputs).fill(1);
  }

  moveTo(coefficients: Float64Array, variables: readonly number[], gradient: Float64Array): number {
    const { columns, at, dots, outputs, sample } = this;
    const { arena, stride } = columns;
    arena.values.fill(0, at.linear, at.means);
    if (sample.offset && !this.isQuadratic) arena.values.set(sample.offset, at.linear);
    for (let k = 0; k < outputs; k++) columns.add(coefficients, variables, k, at.linear + k * stride);
    const loss = arena[sample.family](columns.at.weights, stride, outputs) + this.constant;
    for (let k = 0; k < outputs; k++) columns.dots(variables, k, at.residuals + k * stride, dots);
    for (let index = 0; index < variables.length; index++) gradient[variables[index]] = dots[index];
    return loss;
  }

  screen(point: Screening): number[] {
    const near: number[] = [];
    for (let k = 0; k < this.outputs; k++)
      this.columns.screen(k, this.at.residuals + k * this.columns.stride, point, near);
    return near;
  }

  freeze(): void {
    this.columns.arena.values.copyWithin(this.at.frozenMeans, this.at.means, this.at.residuals);
  }

  /** Outputs j and k bend a row's loss by weight · mean_j · (δ_jk − mean_k) for classes, and else by weight · mean. */
  curvature(variable: number, others: readonly number[], out: Float64Array): void {
    const { columns, at } = this;
    const { stride, arena } = columns;
    const { weights, scratch } = columns.at;
    const output = Math.floor(variable / (this.sample.width + 1));
    arena.multiplyEach(columns.position(variable % (this.sample.width + 1)), weights, at.weighted, stride);
    arena.multiplyEach(at.weighted, at.frozenMeans + output * stride, at.weighted, stride);
    if (this.isQuadratic || this.sample.family === "poisson") {
      columns.dots(others, output, at.weighted, out);
      return;
    }
    for (let k = 0; k < this.outputs; k++) {
      arena.values.copyWithin(scratch, at.frozenMeans + k * stride, at.frozenMeans + (k + 1) * stride);
      arena.standardize(scratch, k === output ? 1 : 0, -1, stride);
      arena.multiplyEach(scratch, at.weighted, scratch, stride);
      columns.dots(others, k, scratch, out);
    }
  }

  factorCost(count: number): number {
    return count / 5 + (count * count) / (10 * this.sample.rows.length);
  }

  release(): void {
    releaseArena(this.columns.arena);
  }
}
