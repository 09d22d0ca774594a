export { type RegressionTableOptions, regressionTable } from "./regression-table.ts";
