import * as v from "valibot";
import { checkOptions, FoldwiseError, formatCount, numberIn, oneOf, wholeNumber } from "../../common/index.ts";
import { type Coefficient, INTERCEPT, type RegressionModel, regressionFitOf } from "../regression/index.ts";
import { type Cell, type Grid, renderers } from "./render.ts";

/** The options of `regressionTable`. */
export interface RegressionTableOptions {
  /** Default "text". */
  readonly format?: keyof typeof renderers;
  /** Decimal places. Default 3. A number too small for them gets two significant digits instead. */
  readonly digits?: number;
  /** The p-values below which an estimate gets one star, two, and so on. Default [0.1, 0.05, 0.01]. */
  readonly stars?: readonly number[];
}

const STATISTICS = [
  ["R-squared", "rSquared"],
  ["Adjusted R-squared", "adjustedRSquared"],
  ["Log-likelihood", "logLikelihood"],
  ["AIC", "aic"],
] as const;

function formatFigure(value: number, digits: number): string {
  const isPlain = value === 0 || (Math.abs(value) >= 10 ** Math.min(0, 1 - digits) && Math.abs(value) < 1e15);
  return isPlain ? value.toFixed(digits) : value.toPrecision(2);
}

function labelOf(coefficient: Coefficient): string {
  return coefficient.class === undefined ? coefficient.term : `${coefficient.class}: ${coefficient.term}`;
}

/** Two rows for each term, in order of first appearance but with the intercept last. */
function coefficientRows(models: readonly RegressionModel[], digits: number, bounds: readonly number[]): Cell[][] {
  const byLabel = new Map<string, (Coefficient | undefined)[]>();
  for (const [index, { coefficients }] of models.entries()) {
    for (const coefficient of coefficients) {
      const row = byLabel.get(labelOf(coefficient)) ?? models.map(() => undefined);
      row[index] = coefficient;
      byLabel.set(labelOf(coefficient), row);
    }
  }
  const estimateCell = (coefficient?: Coefficient): Cell => {
    if (!coefficient) return { text: "" };
    const { estimate, p } = coefficient;
    if (estimate === null) return { text: "aliased" };
    return { text: formatFigure(estimate, digits), stars: bounds.filter((bound) => p !== null && p < bound).length };
  };
  const errorCell = (coefficient?: Coefficient): Cell => {
    if (!coefficient || coefficient.estimate === null) return { text: "" };
    return { text: `(${coefficient.se === null ? "NA" : formatFigure(coefficient.se, digits)})` };
  };
  return [...byLabel]
    .sort(([first], [second]) => Number(first === INTERCEPT) - Number(second === INTERCEPT))
    .flatMap(([label, row]) => [
      [{ text: label }, ...row.map(estimateCell)],
      [{ text: "" }, ...row.map(errorCell)],
    ]);
}

function footerRows(models: readonly RegressionModel[], digits: number): Cell[][] {
  const figures = STATISTICS.map(([label, key]) => {
    const values = models.map((model) => Reflect.get(model, key));
    return [label, ...values.map((value) => (typeof value === "number" ? formatFigure(value, digits) : ""))];
  });
  const errors = models.map(({ record }) => String(record.spec.options.standardErrors ?? "classical"));
  return [
    ["Observations", ...models.map(({ rowCount }) => formatCount(rowCount))],
    ...figures.filter((row) => row.slice(1).some(Boolean)),
    ...(errors.some((kind) => kind !== "classical") ? [["Standard errors", ...errors]] : []),
  ].map((row) => row.map((text) => ({ text })));
}

function headerRows(names: readonly string[], models: readonly RegressionModel[]): Cell[][] {
  const kinds = models.map((model) =>
    model.family === "glm" && "distribution" in model ? String(model.distribution) : model.family,
  );
  const rows = [names, models.map(({ response }) => response), ...(new Set(kinds).size > 1 ? [kinds] : [])];
  return rows.map((row) => ["", ...row].map((text) => ({ text })));
}

/** Sets models side by side, with stars and standard errors in brackets. An object's keys head the columns. */
export function regressionTable(
  given: RegressionModel | readonly RegressionModel[] | Readonly<Record<string, RegressionModel>>,
  options?: RegressionTableOptions,
): string {
  const schemas = {
    format: oneOf("text", "markdown", "html", "latex"),
    digits: wholeNumber(0, 15),
    stars: v.array(numberIn(0, 1), "a list of p-values"),
  };
  const {
    format = "text",
    digits = 3,
    stars = [0.1, 0.05, 0.01],
  } = checkOptions<RegressionTableOptions>("regressionTable", schemas, options);
  const listed = typeof (given as RegressionModel | undefined)?.predict === "function" ? [given] : (given ?? []);
  const models = Object.values(listed) as RegressionModel[];
  if (models.length === 0) throw new FoldwiseError("bad-option", "regressionTable needs at least one fitted model.");
  for (const model of models) regressionFitOf(model, "regressionTable");
  const names = Array.isArray(listed) ? models.map((_, index) => `(${index + 1})`) : Object.keys(listed);
  const bounds = stars.toSorted((first, second) => second - first);
  const legend = bounds.map((bound, index) => `${"*".repeat(index + 1)} p < ${bound}`).join("; ");
  const grid: Grid = {
    header: headerRows(names, models),
    body: coefficientRows(models, digits, bounds),
    footer: footerRows(models, digits),
    note: `Standard errors in brackets. ${legend}`.trim(),
  };
  return renderers[format](grid);
}
