import { FoldwiseError } from "../../common/index.ts";
import type { Model } from "../../learner/index.ts";
import { formatLevel, levelOption } from "../../metrics/index.ts";
import type { PenalizedFields } from "../../models/penalized/index.ts";
import type { RegressionFields } from "../../models/regression/index.ts";
import type { Label } from "../../table/index.ts";
import { numberAxis } from "../drawing/axis.ts";
import { draw, readOptions, shownNote } from "../drawing/figure.ts";
import { dots, guide, intervals } from "../drawing/marks.ts";
import type { Picture } from "../drawing/picture.ts";
import { type Estimate, numbersOf, rowPanel, spansOf } from "../drawing/rows.ts";
import { BLUE } from "../drawing/style.ts";
import { DEFAULT_TOP, type TopOptions, topOption } from "../results/importance.ts";
import { modelWith } from "./model.ts";

export interface CoefficientPlotOptions extends TopOptions {
  /** Of the intervals. Default 0.95. */
  readonly level?: number;
}

interface Term {
  readonly term: string;
  readonly class?: Label;
  readonly estimate: number | null;
  readonly lower?: number | null;
  readonly upper?: number | null;
}

export function isSlope({ term }: Term): boolean {
  return term !== "(Intercept)";
}

export function termName(term: Term): string {
  return term.class === undefined ? term.term : `${term.class}: ${term.term}`;
}

/** An estimate's size in units of its interval's width, which does not depend on the column's units. */
function strength({ value, lower = NaN, upper = NaN }: Estimate): number {
  return Math.abs(value) / (upper - lower || 1);
}

/** The coefficients of a regression with their intervals, or those that a penalty kept. The intercept is left out. */
export function coefficientPlot(source: Model, given?: CoefficientPlotOptions): Picture {
  const own = { top: topOption(), level: levelOption() };
  const { top = DEFAULT_TOP, level = 0.95, ...options } = readOptions("coefficientPlot", given, own);
  type Fields = Partial<RegressionFields> &
    Pick<PenalizedFields, "coefficients"> & { separated?: readonly string[]; link?: string };
  const model = modelWith<Fields>(
    "coefficientPlot",
    source,
    "coefficients",
    "linear, logistic, glm or penalised model",
  );
  const slopes = ((model.confidenceIntervals?.({ level }) ?? model.coefficients) as readonly Term[]).filter(isSlope);
  const estimates = slopes
    .filter(({ estimate }) => estimate !== null && (estimate !== 0 || model.confidenceIntervals))
    .map(
      (term): Estimate => ({
        name: termName(term),
        value: term.estimate as number,
        lower: term.lower ?? NaN,
        upper: term.upper ?? NaN,
      }),
    );
  if (estimates.length === 0)
    throw new FoldwiseError("too-little-data", "The model has no coefficient but its intercept.");
  const strongest = new Set(estimates.toSorted((a, b) => strength(b) - strength(a)).slice(0, top));
  const rows = estimates.filter((estimate) => strongest.has(estimate));
  const hasIntervals = rows.some(({ lower }) => Number.isFinite(lower));
  const scale =
    model.task === "classification" && ["logit", "softmax", undefined].includes(model.link)
      ? "Coefficient (log-odds)"
      : "Coefficient";
  const marks = [
    guide("x", 0),
    intervals(spansOf(rows), BLUE),
    dots(
      rows.map(({ value }, row) => [value, row]),
      { color: BLUE },
      { r: 3.5 },
    ),
  ];
  const notes = [
    hasIntervals && `Bars are ${formatLevel(level)} confidence intervals.`,
    "Each coefficient is in the units of its own term.",
    estimates.length < slopes.length &&
      `Left out: ${slopes.length - estimates.length} that are ${model.confidenceIntervals ? "aliased" : "zero"}.`,
    Boolean(model.separated?.length) && "The classes are separated, so some estimates have no finite value.",
    shownNote(rows.length, estimates.length, hasIntervals ? "most significant" : "largest", "terms"),
  ];
  const panels = [rowPanel(rows, numberAxis(scale, numbersOf(rows), [0]), marks)];
  return draw({ title: `Coefficients for ${model.response}`, panels, notes }, options);
}
