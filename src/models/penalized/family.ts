import { FoldwiseError, formatNumber } from "../../common/index.ts";
import type { Context } from "../../execution/index.ts";
import type { Family, FitContext, Output, Problem, Task, Training } from "../../learner/index.ts";
import { linearContributions, outputOfScores, predictLinear } from "../linear-predictor/index.ts";
import { crossFitMoments, foldMomentsJob, foldPathsJob } from "./cross-fit.ts";
import { fieldsOf, type PenalizedFields, pathOf, summaryOf } from "./fields.ts";
import { scoreSolutions } from "./held-out.ts";
import { optionSchemas, type PenalizedName, type PenalizedOptions, penaltyOf } from "./options.ts";
import { finish, lossOf, type Solutions, solveAt, solveDefaultPath, suitsMoments } from "./path.ts";
import { familyName, sampleOf } from "./sample-of.ts";
import { LINKS, type PenalizedState, stateSchema, toLinearPredictor } from "./state.ts";

/** Past this many rows × columns × classes, a path that needs passes over the rows is too slow for a first look. */
const MOST_SUGGESTED_CELLS = 5e6;
const MOST_SUGGESTED_CLASSES = 20;

function lambdaOf(name: PenalizedName, { lambda }: PenalizedOptions): number {
  if (lambda !== undefined) return lambda;
  throw new FoldwiseError("bad-option", `${name} needs a lambda here. Give one as an option, or put it in the grid.`);
}

/** The candidates differ in lambda alone. */
function solveCandidates(
  name: PenalizedName,
  training: Training,
  candidates: readonly PenalizedOptions[],
  context: Context,
): Promise<Solutions> {
  const lambdas = candidates.map((candidate) => lambdaOf(name, candidate));
  const loss = lossOf(training, sampleOf(training, candidates[0]));
  return finish(solveAt(loss, penaltyOf(name, candidates[0]), lambdas), context);
}

async function fit(
  name: PenalizedName,
  training: Training,
  options: PenalizedOptions,
  context: FitContext,
): Promise<PenalizedState> {
  const { centres, solutions } = await solveCandidates(name, training, [options], context);
  const [{ lambda, devianceRatio, converged }] = solutions;
  if (!converged) context.note(`The fit did not converge at lambda ${formatNumber(lambda)}. Try a larger one.`);
  const link = LINKS[familyName(options, training.target)];
  return { model: toLinearPredictor(link, centres, solutions[0]), lambda, devianceRatio };
}

async function predictPath(
  name: PenalizedName,
  training: Training,
  candidates: readonly PenalizedOptions[],
  heldOut: Int32Array,
  context: Context,
): Promise<Output[]> {
  const scores = scoreSolutions(await solveCandidates(name, training, candidates, context), training.frame, heldOut);
  const length = scores.length / candidates.length;
  const link = LINKS[familyName(candidates[0], training.target)];
  return candidates.map((_candidate, index) =>
    outputOfScores(scores.slice(index * length, (index + 1) * length), link, training.target),
  );
}

async function crossFit(
  name: PenalizedName,
  training: Training,
  candidates: readonly PenalizedOptions[],
  foldOfRow: Int32Array,
  context: Context,
): Promise<Output[] | undefined> {
  const sample = sampleOf(training, candidates[0]);
  if (!suitsMoments(sample) || candidates.some(({ family }) => family === "poisson")) return undefined;
  const keys = candidates.map((candidate) => JSON.stringify(penaltyOf(name, candidate)));
  const distinct = [...new Set(keys)];
  const sweeps = distinct.map((key) => ({
    penalty: penaltyOf(name, candidates[keys.indexOf(key)]),
    lambdas: candidates
      .filter((_candidate, index) => keys[index] === key)
      .map((candidate) => lambdaOf(name, candidate)),
  }));
  const outputs = await crossFitMoments(training, sample.width, sweeps, foldOfRow, context);
  return outputs && keys.map((key) => outputs[distinct.indexOf(key)].shift() as Output);
}

function taskFor({ family }: PenalizedOptions): Task | undefined {
  if (family === undefined) return undefined;
  return family === "gaussian" || family === "poisson" ? "regression" : "classification";
}

/** The lasso stands for all three, and with one column it has nothing to choose between. */
function suggestLasso({ task, rowCount, width, classCount }: Problem): "grid" | undefined {
  if (width < 2 || classCount > MOST_SUGGESTED_CLASSES) return undefined;
  const outputs = classCount > 2 ? classCount : 1;
  return task === "regression" || rowCount * (width + 50) * outputs <= MOST_SUGGESTED_CELLS ? "grid" : undefined;
}

export function penalizedFamily(name: PenalizedName): Family<PenalizedOptions, PenalizedState, PenalizedFields> {
  return {
    name,
    options: optionSchemas(name),
    tasks: ["regression", "classification"],
    missing: "drop",
    jobs: [foldMomentsJob, foldPathsJob],
    taskFor,
    fit: (training, options, context) => fit(name, training, options, context),
    predictor: ({ state, layout, target }) => predictLinear(state.model, layout, target),
    fields: (fitted) => fieldsOf(fitted, penaltyOf(name, fitted.options)),
    summary: (fitted) => summaryOf(fitted, penaltyOf(name, fitted.options)),
    contributions: ({ state }, frame, rows) => linearContributions(state.model, frame, rows),
    stateSchema,
    complete: (fitted) => ({ ...fitted.state, path: pathOf(fitted, penaltyOf(name, fitted.options)) }),
    grid: async (training, options, context) => {
      if (options.lambda !== undefined) return [{}];
      const { solutions } = await finish(solveDefaultPath(training, options, penaltyOf(name, options)), context);
      return solutions.map(({ lambda }) => ({ lambda }));
    },
    compareSimplicity: (first, second) =>
      lambdaOf(name, second) - lambdaOf(name, first) || penaltyOf(name, second).alpha - penaltyOf(name, first).alpha,
    path: { options: ["lambda"], predict: (...parts) => predictPath(name, ...parts) },
    crossFit: (...parts) => crossFit(name, ...parts),
    suggest: name === "lasso" ? suggestLasso : undefined,
  };
}
