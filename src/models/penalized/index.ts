import type { FormulaInput } from "../../formula/index.ts";
import { defineLearner, type Learner, type LearnerFactory } from "../../learner/index.ts";
import { type Tuning, tuned } from "../../validation/index.ts";
import { penalizedFamily } from "./family.ts";
import type { PenalizedFields } from "./fields.ts";
import type { PenalizedName, PenalizedOptions } from "./options.ts";

export type { PenalizedCoefficient, PenalizedFields, PenalizedFit } from "./fields.ts";
export type { PenalizedOptions } from "./options.ts";

/** A model has `tuning` when its lambda was chosen by cross-validation. */
type PenalizedFactory = LearnerFactory<
  PenalizedOptions,
  PenalizedFields & { readonly tuning?: Tuning<PenalizedOptions> }
>;

const LIKE_CV_GLMNET = {
  defaultMetric: { regression: "mse", classification: "logLoss" },
  metrics: [],
  averageBy: "rows",
} as const;

/* @__NO_SIDE_EFFECTS__ */
function definePenalized(name: PenalizedName): PenalizedFactory {
  const plain = defineLearner(penalizedFamily(name));
  const factory = (formula: FormulaInput, options?: PenalizedOptions): Learner => {
    const learner = plain(formula, options);
    return options?.lambda === undefined ? tuned(learner, LIKE_CV_GLMNET) : learner;
  };
  return Object.assign(factory, { family: plain.family }) as PenalizedFactory;
}

/** A regression penalised by the sizes of its coefficients, which sets some of them to 0. */
export const lasso: PenalizedFactory = definePenalized("lasso");

/** A regression penalised by the squares of its coefficients, which shrinks all of them. */
export const ridge: PenalizedFactory = definePenalized("ridge");

/** A regression with a mix of the lasso and ridge penalties, which keeps correlated predictors together. */
export const elasticNet: PenalizedFactory = definePenalized("elasticNet");
