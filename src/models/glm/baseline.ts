import { links } from "../linear-predictor/index.ts";
import { totalWeight } from "../regression/index.ts";
import { distributions, logRatio } from "./distributions.ts";
import type { Likelihood } from "./row-terms.ts";

/** The fit of a constant alone, with no regard to an offset. */
export interface Baseline {
  /** One for each output. */
  readonly eta: readonly number[];
  readonly deviance: number;
}

function multinomialBaseline({ sample, outputs }: Likelihood): Baseline {
  const { response, weights } = sample;
  const totals = new Array<number>(outputs + 1).fill(0);
  for (let entry = 0; entry < response.length; entry++) totals[response[entry]] += weights ? weights[entry] : 1;
  const whole = totalWeight(sample);
  return {
    eta: totals.slice(1).map((total) => Math.log(total / totals[0])),
    deviance: totals.reduce((sum, total) => sum - 2 * logRatio(total, whole), 0),
  };
}

export function baselineOf(likelihood: Likelihood): Baseline {
  if (likelihood.outputs > 1) return multinomialBaseline(likelihood);
  const { response, weights } = likelihood.sample;
  const distribution = distributions[likelihood.family];
  let sum = 0;
  for (let entry = 0; entry < response.length; entry++) sum += response[entry] * (weights ? weights[entry] : 1);
  const mean = distribution.admit(sum / totalWeight(likelihood.sample));
  // Most responses are 0 or 1, whose deviances take logarithms that need not be repeated.
  const common = Float64Array.of(distribution.deviance(0, mean), distribution.deviance(1, mean));
  let deviance = 0;
  for (let entry = 0; entry < response.length; entry++) {
    const y = response[entry];
    deviance += (weights ? weights[entry] : 1) * (y * (1 - y) === 0 ? common[y | 0] : distribution.deviance(y, mean));
  }
  return { eta: [links[likelihood.link].link(mean)], deviance };
}
