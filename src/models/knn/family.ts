import { counted, flag, wholeNumber } from "../../common/index.ts";
import type { Context } from "../../execution/index.ts";
import { refuseOffset } from "../../formula/index.ts";
import type { Family, Fit, FitContext, ModelFit, Output, Predictor, Problem, Training } from "../../learner/index.ts";
import { learnPoints, type Points, pointsSchema } from "./points.ts";
import { Voter } from "./vote.ts";

/** The options of `knn`. */
export interface KnnOptions {
  /** How many of the nearest rows vote. Default 5. */
  readonly k?: number;
  /** Whether numeric predictors are divided by their standard deviations. Default true. */
  readonly standardize?: boolean;
}

/** What a model of `knn` adds to every model's fields. */
export interface KnnFields {
  readonly k: number;
}

/** The default grid has every odd k up to here, and then grows by a quarter at a time. */
const LAST_CONSECUTIVE_K = 43;
const MOST_GRID_K = 250;
/** Past this many rows² × columns, tuning is too slow for a first look. */
const MOST_SUGGESTED_WORK = 5e10;

function kOf({ k = 5 }: KnnOptions): number {
  return k;
}

function learn(training: Training, { standardize = true }: KnnOptions): Points {
  refuseOffset("knn", training.frame);
  return learnPoints(training, standardize);
}

async function fit(training: Training, options: KnnOptions, { note }: FitContext): Promise<Points> {
  const { rows, frame } = training;
  if (kOf(options) > rows.length)
    note(`k is ${kOf(options)}, so every prediction comes from all ${counted(rows.length, "row")}.`);
  if (frame.layout.terms.some(({ variables }) => variables.length > 1)) {
    note("An interaction adds nothing to the distance between rows. To add a product, write I(a * b).");
  }
  return learn(training, options);
}

function predictor({ state, options, layout, target }: Fit<KnnOptions, Points>): Predictor {
  const voter = new Voter(state, layout, target, [kOf(options)]);
  return (frame, rows) => {
    const outputs = voter.begin(rows.length);
    for (let start = 0; start < rows.length; ) start = voter.predictBatch(frame, rows, start, outputs);
    return outputs[0];
  };
}

async function predictPath(
  training: Training,
  candidates: readonly KnnOptions[],
  heldOut: Int32Array,
  context: Context,
): Promise<Output[]> {
  const { frame, target } = training;
  const sizes = [...new Set(candidates.map(kOf))].sort((first, second) => first - second);
  const voter = new Voter(learn(training, candidates[0]), frame.layout, target, sizes);
  const outputs = voter.begin(heldOut.length);
  for (let start = 0; start < heldOut.length; ) {
    start = voter.predictBatch(frame, heldOut, start, outputs);
    if (context.due()) await context.pause();
  }
  voter.search.release();
  return candidates.map((candidate) => outputs[sizes.indexOf(kOf(candidate))]);
}

/** Odd numbers, so that two classes seldom tie: up to half the rows in a small table, and their square root in a large one. */
async function grid({ rows }: Training, options: KnnOptions): Promise<KnnOptions[]> {
  if (options.k !== undefined) return [{}];
  const largest = Math.min(rows.length / 2, MOST_GRID_K, Math.max(LAST_CONSECUTIVE_K, Math.sqrt(rows.length)));
  const candidates = [{ k: 1 }];
  for (let k = 3; k <= largest; k += k < LAST_CONSECUTIVE_K ? 2 : 2 * Math.round(k / 8)) candidates.push({ k });
  return candidates;
}

function suggest({ rowCount, width }: Problem): "grid" | undefined {
  return width > 0 && width < rowCount && rowCount ** 2 * (width + 10) <= MOST_SUGGESTED_WORK ? "grid" : undefined;
}

function summary({ options, layout }: ModelFit<KnnOptions, Points>): string {
  const units = options.standardize === false ? "in their own units" : "standardised";
  return `k = ${kOf(options)}, by Euclidean distance over ${counted(layout.features.length, "predictor")}, with numbers ${units}`;
}

export const knnFamily: Family<KnnOptions, Points, KnnFields> = {
  name: "knn",
  options: { k: /* @__PURE__ */ wholeNumber(1), standardize: /* @__PURE__ */ flag() },
  tasks: ["regression", "classification"],
  missing: "drop",
  fit,
  predictor,
  fields: ({ options }) => ({ k: kOf(options) }),
  summary,
  stateSchema: pointsSchema,
  grid,
  compareSimplicity: (first, second) => kOf(second) - kOf(first),
  path: { options: ["k"], predict: predictPath },
  suggest,
};
