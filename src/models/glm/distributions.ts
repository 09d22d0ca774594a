import { logGamma } from "../../math/index.ts";
import type { LinkName } from "../linear-predictor/index.ts";
import { normalLogLikelihood, type Sample, totalWeight } from "../regression/index.ts";

/** The distribution of a response about its mean. */
export type GlmFamily = "gaussian" | "binomial" | "poisson" | "gamma";

export interface Distribution {
  /** The first is the canonical link, and the default. */
  readonly links: readonly LinkName[];
  readonly hasDispersion: boolean;
  /** Completes "the response must be". */
  readonly expected: string;
  accepts(y: number): boolean;
  /** Whether a response lies where no mean can, so that a fit may chase it for ever. */
  isOnEdge(y: number): boolean;
  /** A first guess at a row's mean. These are R's, so that the iterations are too. */
  start(y: number, weight: number): number;
  /** The mean kept off the edge, or NaN if it is past it. */
  admit(mean: number): number;
  variance(mean: number): number;
  deviance(y: number, mean: number): number;
  logLikelihood(sample: Sample, deviance: number): number;
}

/** y·log(y / mean), which is 0 at y = 0. */
export function logRatio(y: number, mean: number): number {
  return y === 0 ? 0 : y * Math.log(y / mean);
}

function sumOverRows({ response, weights }: Sample, term: (y: number, weight: number) => number): number {
  let sum = 0;
  for (let entry = 0; entry < response.length; entry++) sum += term(response[entry], weights ? weights[entry] : 1);
  return sum;
}

/** The log-chance of a share `y` of successes in `trials`, when that share is also the chance of each. */
function saturatedBinomial(y: number, trials: number): number {
  if (y === 0 || y === 1) return 0;
  const ways = logGamma(trials + 1) - logGamma(trials * y + 1) - logGamma(trials * (1 - y) + 1);
  return ways + trials * (logRatio(y, 1) + logRatio(1 - y, 1));
}

export const distributions: Readonly<Record<GlmFamily, Distribution>> = {
  gaussian: {
    links: ["identity", "log", "inverse"],
    hasDispersion: true,
    expected: "a number",
    accepts: () => true,
    isOnEdge: () => false,
    start: (y) => y,
    admit: (mean) => mean,
    variance: () => 1,
    deviance: (y, mean) => (y - mean) ** 2,
    logLikelihood: (sample, deviance) => normalLogLikelihood(sample, deviance),
  },
  binomial: {
    links: ["logit", "probit", "cloglog", "log"],
    hasDispersion: false,
    expected: "a share from 0 to 1, with the number of trials as `weights`",
    accepts: (y) => y >= 0 && y <= 1,
    isOnEdge: (y) => y === 0 || y === 1,
    start: (y, weight) => (weight * y + 0.5) / (weight + 1),
    admit: (mean) => (mean > 1 ? Number.NaN : Math.min(1 - Number.EPSILON, Math.max(Number.EPSILON, mean))),
    variance: (mean) => mean * (1 - mean),
    deviance: (y, mean) => 2 * (logRatio(y, mean) + logRatio(1 - y, 1 - mean)),
    logLikelihood: (sample, deviance) => sumOverRows(sample, saturatedBinomial) - deviance / 2,
  },
  poisson: {
    links: ["log", "identity"],
    hasDispersion: false,
    expected: "a count of 0 or more",
    accepts: (y) => y >= 0,
    isOnEdge: (y) => y === 0,
    start: (y) => y + 0.1,
    admit: (mean) => (mean < 0 ? Number.NaN : Math.max(1e-100, mean)),
    variance: (mean) => mean,
    deviance: (y, mean) => 2 * (logRatio(y, mean) - (y - mean)),
    logLikelihood: (sample, deviance) =>
      sumOverRows(sample, (y, weight) => weight * (logRatio(y, 1) - y - logGamma(y + 1))) - deviance / 2,
  },
  gamma: {
    links: ["inverse", "log", "identity"],
    hasDispersion: true,
    expected: "above 0",
    accepts: (y) => y > 0,
    isOnEdge: () => false,
    start: (y) => y,
    admit: (mean) => (mean > 0 ? mean : Number.NaN),
    variance: (mean) => mean * mean,
    deviance: (y, mean) => 2 * ((y - mean) / mean - Math.log(y / mean)),
    logLikelihood: (sample, deviance) => {
      // As in R, the dispersion here is the mean deviance.
      const shape = totalWeight(sample) / deviance;
      if (!(shape > 0 && shape < Infinity)) return Number.NaN;
      const constant = shape * (Math.log(shape) - 1) - logGamma(shape);
      return sumOverRows(sample, (y, weight) => weight * (constant - Math.log(y))) - (shape * deviance) / 2;
    },
  },
};
