import { BLOCK_STRIDE } from "../../math/index.ts";
import { type LinkName, links } from "../linear-predictor/index.ts";
import { type RangeJob, type RowTerms, type Sums, type Sweep, sweepJob, sweepRoutines } from "../regression/index.ts";
import { distributions, type GlmFamily, logRatio } from "./distributions.ts";

/** With several outputs it is multinomial: each is the log-odds of a class against the first. */
export interface Likelihood extends Sweep {
  readonly family: GlmFamily;
  readonly link: LinkName;
  /**
   * "start" linearises about a guess at each row's own mean, for want of coefficients.
   * "overlap" gives a curvature only to what the coefficients do not predict perfectly.
   */
  readonly mode?: "start" | "overlap";
}

/** A response on the edge with less deviance than this, or a class with less chance, is taken as ruled out. */
const VANISHING = 1e-5;

function generalTerms({ sample: { response, weights }, family, link, mode }: Likelihood): RowTerms {
  const distribution = distributions[family];
  const functions = links[link];
  return ({ workspace: { values }, eta, score, curvature }, start, count) => {
    let total = 0;
    for (let i = 0; i < count; i++) {
      const y = response[start + i];
      const weight = weights ? weights[start + i] : 1;
      const at = mode === "start" ? functions.link(distribution.start(y, weight)) : values[eta + i];
      const mean = distribution.admit(functions.mean(at));
      const slope = functions.slope(at);
      const pull = (weight * slope) / distribution.variance(mean);
      const deviance = distribution.deviance(y, mean);
      values[score + i] = pull * (y - mean + slope * (at - values[eta + i]));
      values[curvature + i] = pull * slope;
      if (mode === "overlap") values[curvature + i] = deviance < VANISHING && distribution.isOnEdge(y) ? 0 : weight;
      total += weight * deviance;
    }
    return total;
  };
}

function logisticTerms({ sample: { response, weights } }: Likelihood): RowTerms {
  return ({ workspace, eta, score, curvature }, start, count) => {
    const { values } = workspace;
    let loss = 0;
    for (let i = 0; i < count; i++) {
      const y = response[start + i];
      values[score + i] = y;
      values[curvature + i] = weights ? weights[start + i] : 1;
      if (y * (1 - y) > 0) loss += values[curvature + i] * (logRatio(y, 1) + logRatio(1 - y, 1));
    }
    return 2 * (loss + sweepRoutines(workspace).logistic(eta, score, curvature, count));
  };
}

/** Shares the chance equally among the classes that are not ruled out. */
function flatten(chances: Float64Array): void {
  const possible = chances.reduce((count, chance) => count + +(chance > VANISHING), 0);
  for (let k = 0; k < chances.length; k++) chances[k] = chances[k] > VANISHING ? 1 / possible : 0;
}

function multinomialTerms({ sample: { response, weights }, outputs, mode }: Likelihood): RowTerms {
  const chances = new Float64Array(outputs + 1);
  return ({ workspace: { values }, eta, score, curvature }, start, count) => {
    let loss = 0;
    for (let i = 0; i < count; i++) {
      const y = response[start + i];
      const weight = weights ? weights[start + i] : 1;
      let largest = 0;
      for (let k = 0; k < outputs; k++) largest = Math.max(largest, values[eta + k * BLOCK_STRIDE + i]);
      let total = 0;
      for (let k = 0; k <= outputs; k++) {
        const relative = (k === 0 ? 0 : values[eta + (k - 1) * BLOCK_STRIDE + i]) - largest;
        if (k === y) loss -= weight * relative;
        chances[k] = Math.exp(relative);
        total += chances[k];
      }
      loss += weight * Math.log(total);
      for (let k = 0; k <= outputs; k++) chances[k] /= total;
      if (mode === "overlap") flatten(chances.fill(1, y, y + 1));
      for (let l = 1, pair = curvature + i; l <= outputs; l++) {
        values[score + (l - 1) * BLOCK_STRIDE + i] = weight * (+(y === l) - chances[l]);
        for (let k = 1; k <= l; k++, pair += BLOCK_STRIDE)
          values[pair] = weight * chances[l] * (+(k === l) - chances[k]);
      }
    }
    return 2 * loss;
  };
}

function termsOf(likelihood: Likelihood): RowTerms {
  if (likelihood.outputs > 1) return multinomialTerms(likelihood);
  return likelihood.link === "logit" && !likelihood.mode ? logisticTerms(likelihood) : generalTerms(likelihood);
}

export const likelihoodJob: RangeJob<Likelihood, Sums> = sweepJob("glm/likelihood", termsOf);
