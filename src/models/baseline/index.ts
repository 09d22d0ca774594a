import * as v from "valibot";
import { alignColumns, formatNumber } from "../../common/index.ts";
import { defineLearner, type Family, type LearnerFactory, type Training } from "../../learner/index.ts";

type NoOptions = Record<never, never>;

/** The weighted mean of the response, or the weighted share of each class. */
function average({ response, weights, target }: Training): Float64Array {
  const sums = new Float64Array(Math.max(1, target.classes.length));
  let total = 0;
  for (let index = 0; index < response.length; index++) {
    const weight = weights ? weights[index] : 1;
    if (target.task === "regression") sums[0] += weight * response[index];
    else sums[response[index]] += weight;
    total += weight;
  }
  return sums.map((sum) => sum / total);
}

const family: Family<NoOptions, Float64Array, object> = {
  name: "baseline",
  options: {},
  tasks: ["regression", "classification"],
  missing: "route",
  fit: async (training) => average(training),
  predictor:
    ({ state }) =>
    (_frame, rows) => ({
      values: new Float64Array(rows.length * state.length).map((_zero, at) => state[at % state.length]),
    }),
  fields: () => ({}),
  summary: ({ state, target }) =>
    target.task === "regression"
      ? `Mean: ${formatNumber(state[0], 7)}`
      : alignColumns([
          ["class", "share"],
          ...target.classes.map((label, at) => [String(label), formatNumber(state[at])]),
        ]),
  stateSchema: (_layout, target) => v.pipe(v.instance(Float64Array), v.length(Math.max(1, target.classes.length))),
};

/** Ignores the predictors and predicts the mean or the commonest class: what any other model has to beat. */
export const baseline: LearnerFactory<NoOptions, object> = defineLearner(family);
