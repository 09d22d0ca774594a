// Engines raise an error where JavaScript gives NaN or an infinity, so each function is kept within its domain.
import type { FunctionName } from "../code.ts";
import type { Dialect } from "./dialects.ts";

type Template = (dialect: Dialect, first: string, second: string) => string;

/** Between these, exp() neither overflows nor loses digits. */
const LARGEST_EXPONENT = "709.78";
const SMALLEST_EXPONENT = "-708";
/** Below this, three terms of a series are more exact than adding or subtracting 1. */
const NEAR_ZERO = "1e-4";

function logarithm({ infinity }: Dialect, value: string, result: string): string {
  return `CASE WHEN ${value} > 0 THEN ${result} WHEN ${value} = 0 THEN -${infinity} END`;
}

/** A whole number at each power of the base, so that `floor(log10(1000))` is 3. */
function logarithmTo(base: number, dialect: Dialect, value: string): string {
  if (dialect.exactLogarithms.includes(base)) return logarithm(dialect, value, `log${base}(${value})`);
  const ratio = `ln(${value}) / ${dialect.number(Math.log(base))}`;
  const isPower = `${value} < 1e307 AND power(${base}, round(${ratio})) = ${value}`;
  return logarithm(dialect, value, `CASE WHEN ${isPower} THEN round(${ratio}) ELSE ${ratio} END`);
}

function exponential({ infinity }: Dialect, value: string): string {
  return `CASE WHEN ${value} > ${LARGEST_EXPONENT} THEN ${infinity} WHEN ${value} < ${SMALLEST_EXPONENT} THEN 0 ELSE exp(${value}) END`;
}

function ifFinite({ infinity }: Dialect, value: string, result: string): string {
  return `CASE WHEN abs(${value}) < ${infinity} THEN ${result} END`;
}

function power({ infinity }: Dialect, base: string, exponent: string): string {
  const size = `${exponent} * ln(abs(${base}))`;
  return [
    `CASE WHEN ${exponent} = 0 THEN 1`,
    `WHEN ${base} = 0 THEN CASE WHEN ${exponent} > 0 THEN 0 WHEN ${exponent} < 0 THEN ${infinity} END`,
    `WHEN ${base} < 0 AND ${exponent} <> floor(${exponent}) THEN NULL`,
    `WHEN ${size} > ${LARGEST_EXPONENT} THEN power(sign(${base}), ${exponent}) * ${infinity}`,
    `WHEN ${size} < ${SMALLEST_EXPONENT} THEN 0 ELSE power(${base}, ${exponent}) END`,
  ].join(" ");
}

/** Each takes operands that are doubles and need no brackets. */
export const FUNCTIONS: Record<FunctionName, Template> = {
  negate: (_, value) => `(-${value})`,
  abs: (_, value) => `abs(${value})`,
  floor: (_, value) => `floor(${value})`,
  ceiling: (_, value) => `ceil(${value})`,
  sqrt: (_, value) => `CASE WHEN ${value} >= 0 THEN sqrt(${value}) END`,
  sin: (dialect, value) => ifFinite(dialect, value, `sin(${value})`),
  cos: (dialect, value) => ifFinite(dialect, value, `cos(${value})`),
  exp: exponential,
  expm1: (dialect, value) =>
    `CASE WHEN abs(${value}) < ${NEAR_ZERO} THEN ${value} * (1 + ${value} * (0.5 + ${value} / 6)) ELSE ${exponential(dialect, value)} - 1 END`,
  log: (dialect, value) => logarithm(dialect, value, `ln(${value})`),
  log2: (dialect, value) => logarithmTo(2, dialect, value),
  log10: (dialect, value) => logarithmTo(10, dialect, value),
  log1p: (dialect, value) =>
    `CASE WHEN abs(${value}) < ${NEAR_ZERO} THEN ${value} * (1 - ${value} * (0.5 - ${value} / 3)) ELSE ${logarithm(dialect, `1 + ${value}`, `ln(1 + ${value})`)} END`,
  divide: ({ infinity }, left, right) =>
    `CASE WHEN ${right} <> 0 THEN ${left} / ${right} WHEN ${right} = 0 AND ${left} <> 0 THEN ${left} * ${infinity} END`,
  power,
  pmin: (_, left, right) => `CASE WHEN ${left} < ${right} THEN ${left} WHEN ${left} >= ${right} THEN ${right} END`,
  pmax: (_, left, right) => `CASE WHEN ${left} > ${right} THEN ${left} WHEN ${left} <= ${right} THEN ${right} END`,
  finite: (dialect, value) => ifFinite(dialect, value, value),
  defined: ({ hasNaN, cast }, value) => (hasNaN ? `nullif(${value}, 'NaN'${cast})` : value),
};
