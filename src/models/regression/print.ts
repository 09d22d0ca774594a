import { alignColumns, formatNumber } from "../../common/index.ts";
import type { Coefficient } from "./inference.ts";

export const STARS_LEGEND = "Significance: *** p < 0.001, ** p < 0.01, * p < 0.05, . p < 0.1";

const STARS = [
  [0.001, "***"],
  [0.01, "**"],
  [0.05, "*"],
  [0.1, "."],
] as const;
const LEAST_PRINTED_P = 2e-16;
const MOST_DECIMALS = 7;
/** An estimate this small beside its standard error is a rounded zero, which must not set the column's format. */
const ROUNDING = 1e-12;

export function stars(p: number | null): string {
  return STARS.find(([bound]) => p !== null && p < bound)?.[1] ?? "";
}

export function formatP(p: number | null): string {
  return p !== null && p < LEAST_PRINTED_P ? `<${LEAST_PRINTED_P}` : formatNumber(p, 3);
}

/** "p = 0.03" or "p < 2e-16". */
export function describeP(p: number | null): string {
  return `p = ${formatP(p)}`.replace("= <", "< ");
}

/** Numbers with their decimal points in line and `digits` significant digits in the smallest, or else with exponents. */
export function formatAligned(values: readonly (number | null)[], digits = 4): string[] {
  const sizes = values.flatMap((value) => (value && Number.isFinite(value) ? [Math.abs(value)] : []));
  const decimals = sizes.reduce((most, size) => Math.max(most, digits - 1 - Math.floor(Math.log10(size))), 0);
  const isPlain = decimals <= MOST_DECIMALS && sizes.every((size) => size * 10 ** decimals < 1e13);
  return values.map((value) => {
    if (value === null || !Number.isFinite(value)) return formatNumber(value);
    return isPlain ? value.toFixed(decimals) : value.toExponential(digits - 1);
  });
}

/** The table of R's summary. `statistic` is "t" or "z". */
export function printCoefficients(coefficients: readonly Coefficient[], statistic: string, withOdds = false): string {
  if (coefficients.length === 0) return "No coefficients.";
  const numbers = formatAligned(
    coefficients.flatMap(({ estimate, se, statistic }) => [Math.abs(statistic ?? 1) < ROUNDING ? 0 : estimate, se]),
  );
  const rows = coefficients.map((coefficient, row) => [
    coefficient.class === undefined ? coefficient.term : `${coefficient.class}: ${coefficient.term}`,
    numbers[2 * row],
    numbers[2 * row + 1],
    ...(withOdds
      ? [formatNumber(coefficient.estimate === null || coefficient.se === null ? null : Math.exp(coefficient.estimate))]
      : []),
    coefficient.statistic === null || Math.abs(coefficient.statistic) >= 1e5
      ? formatNumber(coefficient.statistic)
      : coefficient.statistic.toFixed(3),
    formatP(coefficient.p),
    stars(coefficient.p),
  ]);
  const heading = [
    "",
    "Estimate",
    "Std. error",
    ...(withOdds ? ["Odds ratio"] : []),
    `${statistic} value`,
    `Pr(>|${statistic}|)`,
  ];
  const table = alignColumns([heading, ...rows], `l${"r".repeat(heading.length - 1)}l`);
  return coefficients.some(({ p }) => stars(p)) ? `${table}\n${STARS_LEGEND}` : table;
}

export function printCriteria(fields: {
  logLikelihood: number | null;
  aic: number | null;
  bic: number | null;
}): string {
  const [logLikelihood, aic, bic] = [fields.logLikelihood, fields.aic, fields.bic].map((value) =>
    formatNumber(value, 5),
  );
  return `Log-likelihood: ${logLikelihood}, AIC: ${aic}, BIC: ${bic}`;
}
