export { type Bootstrap, type BootstrapOptions, type BootstrapTerm, bootstrap } from "./bootstrap.ts";
export type { BootstrapEstimate } from "./intervals.ts";
export type { Statistic, StatisticValue } from "./statistic.ts";
