export {
  type Alias,
  type Anova,
  type AnovaRow,
  anova,
  type Coefficient,
  type CoefficientInterval,
  type Influence,
  type LevelOptions,
  type PredictionInterval,
  type RegressionFields,
  type RegressionModel,
  type TermTests,
} from "../regression/index.ts";
export { type RegressionTableOptions, regressionTable } from "../regression-table/index.ts";
export type { NormalityTest, ResidualDiagnostics, VarianceInflation } from "./diagnostics.ts";
export { linear } from "./family.ts";
export type { FTest, IntervalOptions, LinearFields } from "./fields.ts";
export type { LinearOptions } from "./fit.ts";
export type { StandardErrors } from "./robust.ts";
