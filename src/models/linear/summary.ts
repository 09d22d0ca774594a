import { alignColumns, counted, formatCount, formatNumber } from "../../common/index.ts";
import { describeP, formatAligned, printCoefficients, printCriteria } from "../regression/index.ts";
import type { ResidualDiagnostics } from "./diagnostics.ts";
import { type LinearFields, type LinearFit, linearFields } from "./fields.ts";

const MOST_UNTESTED_ESTIMATES = 20;

function printEstimates({ coefficients, rSquared }: LinearFields): string {
  const shown = coefficients.slice(0, MOST_UNTESTED_ESTIMATES);
  const estimates = formatAligned(shown.map(({ estimate }) => estimate));
  const table = alignColumns([["", "Estimate"], ...shown.map(({ term }, row) => [term, estimates[row]])]);
  const more =
    coefficients.length > shown.length ? `\n… and ${formatCount(coefficients.length - shown.length)} more` : "";
  return `${table}${more}\n\nR-squared: ${formatNumber(rSquared)}`;
}

function printFit(fields: LinearFields): string {
  const { sigma, dfResidual, rSquared, adjustedRSquared, fTest } = fields;
  return [
    `Residual standard error: ${formatNumber(sigma)} on ${counted(dfResidual, "degree")} of freedom`,
    `R-squared: ${formatNumber(rSquared)}, adjusted: ${formatNumber(adjustedRSquared)}`,
    fTest &&
      `F: ${formatNumber(fTest.statistic)} on ${fTest.df} and ${counted(dfResidual, "degree")} of freedom, ${describeP(fTest.p)}`,
    printCriteria(fields),
  ]
    .filter(Boolean)
    .join("\n");
}

function printDiagnostics(diagnostics: ResidualDiagnostics, conditionNumber: number | null): string {
  const { residualQuartiles, skew, kurtosis, omnibus, jarqueBera, durbinWatson } = diagnostics;
  const [least, lower, median, upper, greatest] = residualQuartiles.map((value) => formatNumber(value));
  const tests = Object.entries({ omnibus, "Jarque-Bera": jarqueBera }).flatMap(([name, { statistic, p }]) =>
    statistic === null ? [] : `${name} ${formatNumber(statistic, 3)} (${describeP(p)})`,
  );
  return [
    `Residuals: min ${least}, quartiles ${lower}, ${median}, ${upper}, max ${greatest}`,
    `Normality: ${[`skew ${formatNumber(skew, 3)}`, `kurtosis ${formatNumber(kurtosis, 3)}`, ...tests].join(", ")}`,
    `Durbin-Watson: ${formatNumber(durbinWatson)}, condition number: ${formatNumber(conditionNumber, 3)}`,
  ].join("\n");
}

export function summarizeLinear(fit: LinearFit): string {
  const fields = linearFields(fit);
  if (!fit.state.reduction || fit.state.dfResidual === 0) return printEstimates(fields);
  const { standardErrors = "classical" } = fit.options;
  const robust =
    standardErrors === "classical"
      ? ""
      : `\nStandard errors and F are robust to unequal variances (${standardErrors}).`;
  const hasDiagnostics = (fit.training || fit.state.diagnostics) && fit.state.deviance > 0;
  return [
    printCoefficients(fields.coefficients, "t") + robust,
    printFit(fields),
    ...(hasDiagnostics ? [printDiagnostics(fields.diagnostics, fields.conditionNumber)] : []),
  ].join("\n\n");
}
