import { normalCdf, normalQuantile } from "../../math/index.ts";

/** A link between a mean and the linear predictor η. */
export interface LinkFunctions {
  /** What η is, in words. */
  readonly scale: string;
  link(mean: number): number;
  mean(eta: number): number;
  /** The derivative of the mean by η. */
  slope(eta: number): number;
}

export const links = {
  identity: { scale: "response", link: (mean) => mean, mean: (eta) => eta, slope: () => 1 },
  log: { scale: "log", link: (mean) => Math.log(mean), mean: (eta) => Math.exp(eta), slope: (eta) => Math.exp(eta) },
  inverse: { scale: "inverse", link: (mean) => 1 / mean, mean: (eta) => 1 / eta, slope: (eta) => -1 / (eta * eta) },
  logit: {
    scale: "log-odds",
    link: (mean) => Math.log(mean / (1 - mean)),
    mean: (eta) => 1 / (1 + Math.exp(-eta)),
    slope: (eta) => 1 / (2 + 2 * Math.cosh(eta)),
  },
  probit: {
    scale: "probit",
    link: (mean) => normalQuantile(mean),
    mean: (eta) => normalCdf(eta),
    slope: (eta) => Math.exp((-eta * eta) / 2) / Math.sqrt(2 * Math.PI),
  },
  cloglog: {
    scale: "complementary log-log",
    link: (mean) => Math.log(-Math.log1p(-mean)),
    mean: (eta) => -Math.expm1(-Math.exp(eta)),
    slope: (eta) => Math.exp(eta - Math.exp(eta)),
  },
} satisfies Record<string, LinkFunctions>;

/** A link of one output. */
export type LinkName = keyof typeof links;

/** Turns each run of `classCount` scores into probabilities, in place. */
export function applySoftmax(scores: Float64Array, classCount: number): Float64Array {
  for (let start = 0; start < scores.length; start += classCount) {
    const end = start + classCount;
    let largest = -Infinity;
    for (let k = start; k < end; k++) largest = Math.max(largest, scores[k]);
    let total = 0;
    for (let k = start; k < end; k++) {
      scores[k] = Math.exp(scores[k] - largest);
      total += scores[k];
    }
    for (let k = start; k < end; k++) scores[k] /= total;
  }
  return scores;
}
