import type { Training } from "../../learner/index.ts";
import { listEstimates, type Reweighted, recounter, runPassesNow, staysDetermined } from "../regression/index.ts";
import { distributions } from "./distributions.ts";
import { estimate } from "./estimate.ts";
import { evaluate, maximize } from "./newton.ts";
import { type GlmOptions, likelihoodOf } from "./options.ts";
import { forEachOutput } from "./outputs.ts";

/** From so near a start, only a resample that is separated takes more. */
const MOST_ITERATIONS = 8;

/** Every resample starts from the fit to the whole, which leaves it about three steps. */
export function reweightedGlm(training: Training, options: GlmOptions): Reweighted | undefined {
  if (options.firth) return undefined;
  const { likelihood, maximum, baseline, decomposition, separated } = runPassesNow(
    estimate(likelihoodOf(training, options)),
  );
  if (separated.length > 0 || !maximum.converged) return undefined;
  const { sample, outputs, family, link } = likelihood;
  const basis = likelihood.basis && forEachOutput(likelihood.basis, outputs);
  const isCanonical = link === distributions[family].links[0];
  const recount = recounter(sample);
  return (counts) => {
    const resampled = { ...likelihood, sample: recount(counts) };
    const first = runPassesNow(evaluate(resampled, maximum.coefficients));
    if (!first || !staysDetermined(first.factor, maximum.last.factor)) return undefined;
    const { coefficients, last, iterations } = runPassesNow(maximize(resampled, first, baseline, isCanonical));
    if (iterations > MOST_ITERATIONS || !staysDetermined(last.factor, maximum.last.factor)) return undefined;
    return listEstimates(sample, decomposition.kept, coefficients, basis);
  };
}
