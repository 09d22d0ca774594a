import type { PenalizedFamilyName } from "./sample.ts";

/** Vectors with one entry for each row. Those with several outputs hold one after another, `stride` apart. */
export interface RowVectors {
  readonly rowCount: number;
  readonly stride: number;
  readonly outputs: number;
  readonly response: Float64Array;
  /** They add up to 1. */
  readonly weights: Float64Array;
  readonly linear: Float64Array;
  /** The Gaussian, whose curvature does not depend on them, leaves them at 1. */
  readonly means: Float64Array;
  /** The loss's derivative by the linear predictor: weight × (mean − response). */
  readonly residuals: Float64Array;
}

/** A family under its canonical link. */
export interface Likelihood {
  /** From `linear`, writes `means` and `residuals`, and returns half the mean deviance less `constant`. */
  update(rows: RowVectors): number;
  /** The part of a row's half deviance that depends on its response alone. */
  constant?(response: number): number;
  readonly isOfClasses: boolean;
}

function updateGaussian({ rowCount, response, weights, linear, residuals }: RowVectors): number {
  let loss = 0;
  for (let i = 0; i < rowCount; i++) {
    const error = linear[i] - response[i];
    residuals[i] = weights[i] * error;
    loss += residuals[i] * error;
  }
  return loss / 2;
}

function updatePoisson({ rowCount, response, weights, linear, means, residuals }: RowVectors): number {
  let loss = 0;
  for (let i = 0; i < rowCount; i++) {
    means[i] = Math.exp(linear[i]);
    residuals[i] = weights[i] * (means[i] - response[i]);
    loss += weights[i] * (means[i] - response[i] * linear[i]);
  }
  return loss;
}

function updateBinomial({ rowCount, response, weights, linear, means, residuals }: RowVectors): number {
  let loss = 0;
  for (let i = 0; i < rowCount; i++) {
    const size = Math.abs(linear[i]);
    const total = 1 + Math.exp(-size);
    means[i] = 0.5 + Math.sign(linear[i]) * (1 / total - 0.5);
    residuals[i] = weights[i] * (means[i] - response[i]);
    loss += weights[i] * (Math.log(total) + (size + linear[i]) / 2 - response[i] * linear[i]);
  }
  return loss;
}

function updateMultinomial({
  rowCount,
  stride,
  outputs,
  response,
  weights,
  linear,
  means,
  residuals,
}: RowVectors): number {
  const end = outputs * stride;
  let loss = 0;
  for (let i = 0; i < rowCount; i++) {
    let largest = -Infinity;
    for (let entry = i; entry < end; entry += stride) largest = Math.max(largest, linear[entry]);
    let total = 0;
    for (let entry = i; entry < end; entry += stride) {
      means[entry] = Math.exp(linear[entry] - largest);
      total += means[entry];
    }
    for (let entry = i; entry < end; entry += stride) {
      means[entry] /= total;
      residuals[entry] = weights[i] * means[entry];
    }
    const observed = (response[i] | 0) * stride + i;
    residuals[observed] -= weights[i];
    loss += weights[i] * (Math.log(total) + largest - linear[observed]);
  }
  return loss;
}

export const likelihoods: Record<PenalizedFamilyName, Likelihood> = {
  gaussian: { update: updateGaussian, isOfClasses: false },
  binomial: { update: updateBinomial, isOfClasses: true },
  multinomial: { update: updateMultinomial, isOfClasses: true },
  poisson: {
    update: updatePoisson,
    constant: (count: number): number => (count > 0 ? count * (Math.log(count) - 1) : 0),
    isOfClasses: false,
  },
};
