import * as v from "valibot";
import { flag, oneOf, storedCount, storedNumber } from "../../common/index.ts";
import { defineLearner, type Family, type LearnerFactory } from "../../learner/index.ts";
import { linearContributions, predictLinear } from "../linear-predictor/index.ts";
import {
  isWorthTrying,
  reflectionsJob,
  regressionEntries,
  runPasses,
  squaresJob,
  treatmentDesign,
} from "../regression/index.ts";
import { type GlmFields, glmFields } from "./fields.ts";
import { fitGlm, type GlmState } from "./fit.ts";
import type { GlmOptions, LogisticOptions } from "./options.ts";
import { reweightedGlm } from "./reweighted.ts";
import { likelihoodJob } from "./row-terms.ts";
import { summarizeGlm } from "./summary.ts";

const common: Omit<Family<GlmOptions, GlmState, GlmFields>, "name" | "options" | "tasks"> = {
  missing: "drop",
  jobs: [squaresJob, reflectionsJob, likelihoodJob],
  fit: (training, options, context) => runPasses(fitGlm(training, options, context), context),
  predictor: ({ state, layout, target }) => predictLinear(state.predictor, layout, target),
  fields: glmFields,
  summary: summarizeGlm,
  contributions: ({ state }, frame, rows) => linearContributions(state.predictor, frame, rows),
  reweighted: ({ options }, training) => reweightedGlm(training, options),
  // Having this keeps the training rows, which term tests and influence measures refit on.
  complete: ({ state }) => state,
  stateSchema: (layout, target) =>
    v.object({
      ...regressionEntries(layout, target, treatmentDesign(layout).width),
      iterations: storedCount(),
      converged: v.boolean(),
      separated: v.array(storedCount()),
      gain: storedNumber(),
    }),
};

/** Unpenalised logistic regression, multinomial for more than two classes: `logistic("diagnosis ~ radius")`. */
export const logistic: LearnerFactory<LogisticOptions, GlmFields, "classification"> = defineLearner<
  LogisticOptions,
  GlmState,
  GlmFields,
  "classification"
>({
  ...common,
  name: "logistic",
  options: { firth: flag() },
  tasks: ["classification"],
  suggest: (problem) => (problem.task === "classification" && isWorthTrying(problem) ? [{}] : undefined),
});

/** A generalised linear model: `glm("claims ~ age + offset(log(years))", { family: "poisson" })`. */
export const glm: LearnerFactory<GlmOptions, GlmFields> = defineLearner({
  ...common,
  name: "glm",
  options: {
    family: oneOf("gaussian", "binomial", "poisson", "gamma", "multinomial", "Gamma"),
    link: oneOf("identity", "log", "inverse", "logit", "probit", "cloglog"),
    firth: flag(),
  },
  tasks: ["regression", "classification"],
  taskFor: (options: GlmOptions) => {
    if (options.family === undefined) return undefined;
    // Shares of successes are numbers, so a binomial model of them is asked for as a regression.
    if (options.family === "binomial")
      return "task" in options && options.task === "regression" ? "regression" : "classification";
    return options.family === "multinomial" ? "classification" : "regression";
  },
});
