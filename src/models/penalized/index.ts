import { defineLearner, type LearnerFactory } from "../../learner/index.ts";
import { penalizedFamily } from "./family.ts";
import type { PenalizedFields } from "./fields.ts";
import type { PenalizedName, PenalizedOptions } from "./options.ts";

export type { PenalizedCoefficient, PenalizedFields, PenalizedFit } from "./fields.ts";
export type { PenalizedOptions } from "./options.ts";

type PenalizedFactory = LearnerFactory<PenalizedOptions, PenalizedFields>;

/* @__NO_SIDE_EFFECTS__ */
function definePenalized(name: PenalizedName): PenalizedFactory {
  return defineLearner(penalizedFamily(name));
}

/** A regression penalised by the sizes of its coefficients, which sets some of them to 0. */
export const lasso: PenalizedFactory = definePenalized("lasso");

/** A regression penalised by the squares of its coefficients, which shrinks all of them. */
export const ridge: PenalizedFactory = definePenalized("ridge");

/** A regression with a mix of the lasso and ridge penalties, which keeps correlated predictors together. */
export const elasticNet: PenalizedFactory = definePenalized("elasticNet");
