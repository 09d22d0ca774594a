import * as v from "valibot";
import { oneOf, type StoredSchema, storedNumber } from "../../common/index.ts";
import type { Layout } from "../../formula/index.ts";
import { defineLearner, type Family, type LearnerFactory, type Target } from "../../learner/index.ts";
import { linearContributions, predictLinear } from "../linear-predictor/index.ts";
import {
  doublesSchema,
  isWorthTrying,
  matrixSchema,
  reflectionsJob,
  regressionEntries,
  runPasses,
  squaresJob,
  treatmentDesign,
} from "../regression/index.ts";
import { crossFitLinear } from "./cross-fit.ts";
import { diagnosticsOf, type LinearFields, linearFields } from "./fields.ts";
import { fitLinear, type LinearOptions, type LinearState } from "./fit.ts";
import { reweightedLinear } from "./reweighted.ts";
import { summarizeLinear } from "./summary.ts";

function stateSchema(layout: Layout, target: Target): StoredSchema<LinearState> {
  const { width } = treatmentDesign(layout);
  const figure = v.nullable(storedNumber());
  const test = v.object({ statistic: figure, p: figure });
  return v.object({
    ...regressionEntries(layout, target, width),
    reduction: v.optional(
      v.object({
        factor: matrixSchema(width + 2, width + 2),
        shifts: doublesSchema(width + 1),
        responseShift: storedNumber(),
      }),
    ),
    diagnostics: v.optional(
      v.object({
        residualQuartiles: v.array(storedNumber()),
        skew: figure,
        kurtosis: figure,
        omnibus: test,
        jarqueBera: test,
        durbinWatson: figure,
      }),
    ),
  });
}

const linearFamily: Family<LinearOptions, LinearState, LinearFields, "regression"> = {
  name: "linear",
  options: { standardErrors: oneOf("classical", "HC0", "HC1", "HC2", "HC3") },
  tasks: ["regression"],
  missing: "drop",
  jobs: [squaresJob, reflectionsJob],
  fit: (training, options, context) => runPasses(fitLinear(training, options, context), context),
  predictor: ({ state, layout, target }) => predictLinear(state.predictor, layout, target),
  fields: linearFields,
  summary: summarizeLinear,
  contributions: ({ state }, frame, rows) => linearContributions(state.predictor, frame, rows),
  stateSchema,
  complete: (fit) => (fit.training ? { ...fit.state, diagnostics: diagnosticsOf(fit) } : fit.state),
  crossFit: async (training, candidates, foldOfRow, context) => {
    const values = await runPasses(crossFitLinear(training, foldOfRow), context);
    return values && candidates.map(() => ({ values: values.slice() }));
  },
  reweighted: (_fit, training) => reweightedLinear(training),
  suggest: (problem) => (problem.task === "regression" && isWorthTrying(problem) ? [{}] : undefined),
};

/** Least squares with R's inference: `linear("mpg ~ weight + factor(origin)")`. */
export const linear: LearnerFactory<LinearOptions, LinearFields, "regression"> = defineLearner(linearFamily);
