import { dotProduct } from "../../../math/index.ts";
import { releaseArena } from "../arena.ts";
import { Columns } from "./columns.ts";
import { type Likelihood, likelihoods, type RowVectors } from "./likelihoods.ts";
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

/** The loss of any family, from passes over the rows. */
export class RowLoss implements Loss {
  readonly scaling: Scaling;
  readonly outputs: number;
  readonly intercepts: ReadonlyMap<number, number>;
  readonly response: Loss["response"];
  readonly gradientScale: number;
  readonly isQuadratic: boolean;
  readonly rank: number;
  private readonly sample: Sample;
  private readonly columns: Columns;
  private readonly likelihood: Likelihood;
  private readonly rows: RowVectors;
  private readonly constant: number;
  private readonly at: Record<"linear" | "residuals" | "curvatures", number>;
  private readonly frozenMeans: Float64Array;
  /** Which pair of outputs the vector `curvatures` is for. */
  private curvedPair = -1;
  private readonly dots: Float64Array;

  constructor(sample: Sample) {
    const { outputs, family } = sample;
    const rowCount = sample.rows.length;
    const columns = new Columns(sample, 2 * outputs + 1);
    const { stride } = columns;
    const weights = columns.vector(columns.at.weights);
    const linear = columns.at.vectors;
    this.at = { linear, residuals: linear + outputs * stride, curvatures: linear + 2 * outputs * stride };
    this.sample = sample;
    this.columns = columns;
    this.scaling = columns.scaling;
    this.outputs = outputs;
    this.rank = rowCount * outputs;
    this.isQuadratic = family === "gaussian";
    this.likelihood = likelihoods[family];
    this.intercepts = startingIntercepts(sample, weights);
    this.response = responseScale(sample, weights);
    const response = sample.response.map((value) => (value - this.response.centre) / this.response.unit);
    this.gradientScale = family === "poisson" ? dotProduct(response, weights) || 1 : 1;
    this.constant = this.likelihood.constant ? dotProduct(response.map(this.likelihood.constant), weights) : 0;
    this.frozenMeans = new Float64Array(outputs * stride);
    this.dots = new Float64Array(outputs * (sample.width + 1));
    this.rows = {
      rowCount,
      stride,
      outputs,
      response,
      weights,
      linear: columns.vector(linear, outputs),
      means: new Float64Array(outputs * stride),
      residuals: columns.vector(this.at.residuals, outputs),
    };
  }

  moveTo(coefficients: Float64Array, variables: readonly number[], gradient: Float64Array): number {
    const { columns, at, rows, dots } = this;
    if (this.sample.offset && !this.isQuadratic) rows.linear.set(this.sample.offset);
    else rows.linear.fill(0);
    for (let k = 0; k < this.outputs; k++) columns.add(coefficients, variables, k, at.linear + k * rows.stride);
    const loss = this.likelihood.update(rows) + this.constant;
    for (let k = 0; k < this.outputs; k++) columns.dots(variables, k, at.residuals + k * rows.stride, dots);
    for (let index = 0; index < variables.length; index++) gradient[variables[index]] = dots[index];
    return loss;
  }

  screen(point: Screening): number[] {
    const near: number[] = [];
    for (let k = 0; k < this.outputs; k++)
      this.columns.screen(k, this.at.residuals + k * this.rows.stride, point, near);
    return near;
  }

  freeze(): void {
    this.frozenMeans.set(this.rows.means);
    this.curvedPair = -1;
  }

  curvature(variable: number, others: readonly number[], out: Float64Array): void {
    const { columns } = this;
    const output = Math.floor(variable / (this.sample.width + 1));
    const column = columns.position(variable % (this.sample.width + 1));
    for (let k = 0; k < this.outputs; k++) {
      this.weighPair(output, k);
      columns.arena.multiplyEach(column, this.at.curvatures, columns.at.scratch, columns.stride);
      columns.dots(others, k, columns.at.scratch, out);
    }
  }

  factorCost(count: number): number {
    return count / 5 + (count * count) / (10 * this.rows.rowCount);
  }

  release(): void {
    releaseArena(this.columns.arena);
  }

  private weighPair(output: number, other: number): void {
    const pair = output * this.outputs + other;
    if (pair === this.curvedPair) return;
    this.curvedPair = pair;
    const { rowCount, stride, weights } = this.rows;
    const { frozenMeans, likelihood } = this;
    const curvatures = this.columns.vector(this.at.curvatures);
    for (let i = 0; i < rowCount; i++) {
      const mean = frozenMeans[output * stride + i];
      curvatures[i] = weights[i] * likelihood.curvature(mean, frozenMeans[other * stride + i], output === other);
    }
  }
}
