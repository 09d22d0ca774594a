export type { NormalityTest, ResidualDiagnostics, VarianceInflation } from "./diagnostics.ts";
export { linear } from "./family.ts";
export type { FTest, IntervalOptions, LinearFields } from "./fields.ts";
export type { LinearOptions } from "./fit.ts";
export type { StandardErrors } from "./robust.ts";
