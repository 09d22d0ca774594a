import * as v from "valibot";
import { FoldwiseError, flag, numberIn, type OptionSchemas, oneOf } from "../../common/index.ts";
import type { PenalizedFamilyName } from "./loss/sample.ts";
import type { Penalty } from "./solver/solver.ts";

/** The options of `lasso`, `ridge` and `elasticNet`. */
export interface PenalizedOptions {
  /** The strength of the penalty, on glmnet's scale. Left out, it is chosen by ten-fold cross-validation. */
  readonly lambda?: number;
  /** The lasso's share of the penalty: 1 for `lasso`, 0 for `ridge`, and by default 0.5 for `elasticNet`. */
  readonly alpha?: number;
  /** By default "gaussian" for numbers, "binomial" for two classes and "multinomial" for more. */
  readonly family?: PenalizedFamilyName;
  /** Whether the penalty treats the columns as if each had a standard deviation of 1. Default true. */
  readonly standardize?: boolean;
}

export type PenalizedName = "lasso" | "ridge" | "elasticNet";

const ALPHAS: Record<PenalizedName, number> = { lasso: 1, ridge: 0, elasticNet: 0.5 };

export function optionSchemas(name: PenalizedName): OptionSchemas<PenalizedOptions> {
  return {
    lambda: numberIn(0),
    alpha:
      name === "elasticNet" ? numberIn(0, 1) : v.literal(ALPHAS[name], `${ALPHAS[name]} (elasticNet takes others)`),
    family: oneOf("gaussian", "binomial", "multinomial", "poisson"),
    standardize: flag(),
  };
}

export function lambdaOf(name: PenalizedName, { lambda }: PenalizedOptions): number {
  if (lambda !== undefined) return lambda;
  throw new FoldwiseError("bad-option", `${name} needs a lambda here. Give one as an option, or put it in the grid.`);
}

export function penaltyOf(
  name: PenalizedName,
  { alpha = ALPHAS[name], standardize = true }: PenalizedOptions,
): Penalty {
  return { alpha, standardize };
}
