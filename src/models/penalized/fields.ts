import { alignColumns, counted, formatCount, formatNumber, once } from "../../common/index.ts";
import { designOf } from "../../formula/index.ts";
import type { ModelFit } from "../../learner/index.ts";
import type { Label } from "../../table/index.ts";
import type { LinearPredictor } from "../linear-predictor/index.ts";
import { lossNow } from "./loss/choose.ts";
import type { PenalizedOptions } from "./options.ts";
import { finishNow, solveDefaultPath } from "./path.ts";
import { familyName, sampleOf } from "./sample-of.ts";
import type { Penalty, Solution } from "./solver/solver.ts";
import { type PenalizedState, toLinearPredictor } from "./state.ts";

/** A penalised estimate, in the data's units. It has no standard error. */
export interface PenalizedCoefficient {
  readonly term: string;
  readonly estimate: number;
  /** In a multinomial fit, the class whose score it is part of. */
  readonly class?: Label;
}

/** The fit at one lambda. */
export interface PenalizedFit {
  readonly lambda: number;
  /** How many columns have a coefficient other than 0, for any class. The intercept is not counted. */
  readonly nonzero: number;
  /** The share of the null deviance that is explained in the training rows. */
  readonly devianceRatio: number;
  readonly coefficients: readonly PenalizedCoefficient[];
}

/** What a model of `lasso`, `ridge` or `elasticNet` adds to every model's fields. */
export interface PenalizedFields extends PenalizedFit {
  readonly alpha: number;
  /** The fits along glmnet's default sequence, from the largest lambda down. */
  readonly path: readonly PenalizedFit[];
}

type Fitted = ModelFit<PenalizedOptions, PenalizedState>;

const MOST_TERMS_PRINTED = 50;
const paths = new WeakMap<PenalizedState, readonly Solution[]>();

export function pathOf({ state, training, options }: Fitted, penalty: Penalty): readonly Solution[] {
  if (state.path !== undefined || training === undefined) return state.path ?? [];
  const sample = sampleOf(training, options);
  const path = paths.get(state) ?? finishNow(solveDefaultPath(lossNow(training, sample), penalty, sample)).solutions;
  paths.set(state, path);
  return path;
}

/** The intercepts where every column is 0. A multinomial's are fixed only up to a shift, and are made to add up to 0. */
function interceptsAtZero({ link, centres, intercepts, slopes }: LinearPredictor): Float64Array {
  const atZero = intercepts.map((intercept, k) =>
    centres.reduce((sum, centre, j) => sum - centre * slopes[k * centres.length + j], intercept),
  );
  const shift = link === "softmax" ? atZero.reduce((sum, intercept) => sum + intercept) / atZero.length : 0;
  return atZero.map((intercept) => intercept - shift);
}

function coefficientsOf(model: LinearPredictor, { layout, target }: Fitted): readonly PenalizedCoefficient[] {
  const { names } = designOf(layout);
  const coefficients = Array.from(interceptsAtZero(model)).flatMap((intercept, k) => {
    const owner = model.link === "softmax" ? { class: target.classes[k] } : {};
    const slopes = names.map((term, j) => ({ ...owner, term, estimate: model.slopes[k * names.length + j] }));
    return layout.intercept ? [{ ...owner, term: "(Intercept)", estimate: intercept }, ...slopes] : slopes;
  });
  return Object.freeze(coefficients.map((coefficient) => Object.freeze(coefficient)));
}

function columnsInUse({ centres, intercepts, slopes }: LinearPredictor): number[] {
  return [...centres.keys()].filter((j) => intercepts.some((_intercept, k) => slopes[k * centres.length + j] !== 0));
}

function describeStep(solution: Solution, fit: Fitted): PenalizedFit {
  const { link, centres } = fit.state.model;
  const coefficients = once(() => coefficientsOf(toLinearPredictor(link, centres, solution), fit));
  return Object.freeze({
    lambda: solution.lambda,
    nonzero: new Set(solution.places.map((place) => place % centres.length)).size,
    devianceRatio: solution.devianceRatio,
    get coefficients(): readonly PenalizedCoefficient[] {
      return coefficients();
    },
  });
}

export function fieldsOf(fit: Fitted, penalty: Penalty): PenalizedFields {
  const { model, lambda, devianceRatio } = fit.state;
  const coefficients = once(() => coefficientsOf(model, fit));
  const path = once(() => Object.freeze(pathOf(fit, penalty).map((solution) => describeStep(solution, fit))));
  const fields = {
    lambda,
    alpha: penalty.alpha,
    nonzero: columnsInUse(model).length,
    devianceRatio,
    get coefficients(): readonly PenalizedCoefficient[] {
      return coefficients();
    },
    get path(): readonly PenalizedFit[] {
      return path();
    },
  };
  // Copying or printing a model should not set off a hundred fits.
  return Object.defineProperty(fields, "path", { enumerable: false });
}

export function summaryOf({ state, options, layout, target }: Fitted, { alpha }: Penalty): string {
  const { model, lambda, devianceRatio } = state;
  const { names } = designOf(layout);
  const inUse = columnsInUse(model);
  const intercepts = Array.from(interceptsAtZero(model));
  const cell = (estimate: number): string => (estimate === 0 ? "." : formatNumber(estimate, 6));
  const table = [
    ["", ...(model.link === "softmax" ? target.classes.map(String) : ["Estimate"])],
    ...(layout.intercept ? [["(Intercept)", ...intercepts.map(cell)]] : []),
    ...inUse
      .slice(0, MOST_TERMS_PRINTED)
      .map((j) => [names[j], ...intercepts.map((_intercept, k) => cell(model.slopes[k * names.length + j]))]),
  ];
  const unprinted = inUse.length - MOST_TERMS_PRINTED;
  return [
    `Family ${familyName(options, target)}, alpha ${formatNumber(alpha)}, lambda ${formatNumber(lambda)}`,
    "",
    alignColumns(table),
    ...(unprinted > 0 ? [`… and ${formatCount(unprinted)} more`] : []),
    "",
    `Not zero: ${formatCount(inUse.length)} of ${counted(names.length, "column")}`,
    `Deviance explained in training: ${formatNumber(100 * devianceRatio)}%`,
  ].join("\n");
}
