import { FoldwiseError, formatCount, quote } from "../../common/index.ts";
import { coreOf, type Model } from "../../learner/index.ts";
import { dotProduct } from "../../math/index.ts";
import { linearScorer } from "../linear-predictor/index.ts";
import { decompose } from "./decomposition.ts";
import type { RegressionFields, RegressionFit } from "./inference.ts";
import { runPassesNow } from "./passes.ts";
import { sampleOf } from "./sample.ts";
import { type Anova, anovaRow, anovaTable, type TermTests } from "./term-tests.ts";

/** A model fitted by `linear`, `logistic` or `glm`. */
export type RegressionModel = Model & RegressionFields & TermTests;

/** Allows for the tolerance of an iterative fit. */
const SLACK = 1e-7;

/** The fit behind what a user gave to `owner` as a regression. */
export function regressionFitOf(model: RegressionModel, owner: string): RegressionFit {
  const { fit } = coreOf(model);
  if ("termTests" in model) return fit as unknown as RegressionFit;
  const { family } = model as Model;
  throw new FoldwiseError("unsupported", `${owner} takes models fitted by linear, logistic or glm, not by ${family}.`);
}

function sameValues(first?: Float64Array, second?: Float64Array): boolean {
  return (
    first?.length === second?.length && (first ?? []).every((value: number, entry: number) => value === second?.[entry])
  );
}

function kindOf(model: RegressionModel): string {
  return "distribution" in model && "link" in model
    ? `${model.distribution} (${model.link} link)`
    : "gaussian (identity link)";
}

/** Whether the larger model's columns can reproduce the smaller's linear predictor. Saved models have only deviances. */
function isNested(smaller: RegressionFit, larger: RegressionFit): boolean {
  if (larger.state.deviance > smaller.state.deviance + SLACK * smaller.state.nullDeviance) return false;
  if (!smaller.training || !larger.training) return true;
  const { frame, rows } = smaller.training;
  const { predictor } = smaller.state;
  const outputs = predictor.intercepts.length;
  const scores = linearScorer(predictor, smaller.layout)(frame, rows);
  const response = new Float64Array(rows.length).map((_, entry) => scores[(entry + 1) * outputs - 1]);
  const { effects, residualSquares, responseShift, factor } = runPassesNow(
    decompose(sampleOf({ ...larger.training, response })),
  );
  const rounding = (1e3 * Number.EPSILON * responseShift * factor.values[0]) ** 2;
  return residualSquares <= SLACK ** 2 * dotProduct(effects, effects) + rounding;
}

/** Why two models cannot be compared, if they cannot. */
function objection(models: readonly RegressionModel[], [first, second]: readonly RegressionFit[]): string | undefined {
  if (kindOf(models[0]) !== kindOf(models[1])) return `one is ${kindOf(models[0])} and the other ${kindOf(models[1])}`;
  if (first.target.name !== second.target.name) return "their responses differ";
  if (first.rowCount !== second.rowCount) {
    const counts = `${formatCount(first.rowCount)} and ${formatCount(second.rowCount)} rows`;
    return `they were fitted on ${counts}. Fit both on the rows that are complete for both`;
  }
  if (first.training && second.training) {
    if (!sameValues(first.training.response, second.training.response)) return "they were fitted on different rows";
    if (!sameValues(first.training.weights, second.training.weights)) return "their weights differ";
  }
  if ([first, second].some(({ options }) => "firth" in options && options.firth)) {
    return "Firth's penalty differs between models. Use termTests() of the larger one";
  }
  if ([first, second].some(({ state }) => state.shifts.length > first.rowCount + 1))
    return "one has more columns than rows";
  const nested = first.state.rank <= second.state.rank ? isNested(first, second) : isNested(second, first);
  return nested ? undefined : "neither is a special case of the other. Compare their AIC, or cross-validate them";
}

/**
 * Tests each of several nested models against the one before it: by F where the dispersion is estimated, and otherwise
 * by the likelihood ratio. Given one model, it tests each term against those before it.
 */
export function anova(...given: readonly (RegressionModel | readonly RegressionModel[])[]): Anova {
  const models = given.flat();
  if (models.length === 0) throw new FoldwiseError("bad-option", "anova needs at least one fitted model.");
  const fits = models.map((model) => regressionFitOf(model, "anova"));
  if (models.length === 1) return models[0].termTests("sequential");
  for (let next = 1; next < models.length; next++) {
    const pair = models.slice(next - 1, next + 1);
    const reason = objection(pair, fits.slice(next - 1, next + 1));
    if (reason)
      throw new FoldwiseError(
        "bad-option",
        `anova cannot compare ${quote(pair[0].formula)} with ${quote(pair[1].formula)}: ${reason}.`,
      );
  }
  const states = fits.map(({ state }) => state);
  const largest = states.reduce((best, state) => (state.rank > best.rank ? state : best));
  const rows = states.map((state, index) => anovaRow(models[index].formula, state, states[index - 1], largest));
  return anovaTable(rows, largest, "nested models");
}
