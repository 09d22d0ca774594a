import { formatNumber } from "../../common/index.ts";
import type { Family, FitContext, Problem, Task, Training } from "../../learner/index.ts";
import { linearContributions, predictLinear } from "../linear-predictor/index.ts";
import { foldPathsJob } from "./cross-fit.ts";
import { fieldsOf, type PenalizedFields, pathOf, summaryOf } from "./fields.ts";
import { lossOf } from "./loss/choose.ts";
import { momentsJob } from "./loss/fold-moments.ts";
import { lambdaOf, optionSchemas, type PenalizedName, type PenalizedOptions, penaltyOf } from "./options.ts";
import { finish, solveAt, solveDefaultPath } from "./path.ts";
import { sampleOf } from "./sample-of.ts";
import { crossFit, predictPath } from "./shortcuts.ts";
import { LINKS, type PenalizedState, stateSchema, toLinearPredictor } from "./state.ts";

/** Past these, tuning is too slow for a first look: rows × columns², and rows × columns × classes². */
const MOST_SUGGESTED_PRODUCTS = 2e10;
const MOST_SUGGESTED_CELLS = 1e7;
const SEPARATED = 1 - 1e-6;

async function fit(
  name: PenalizedName,
  training: Training,
  options: PenalizedOptions,
  context: FitContext,
): Promise<PenalizedState> {
  const sample = sampleOf(training, options);
  const work = solveAt(await lossOf(training, sample, context), penaltyOf(name, options), [lambdaOf(name, options)]);
  const { centres, solutions } = await finish(work, context);
  const [{ lambda, devianceRatio, converged }] = solutions;
  if (!converged) context.note(`The fit did not converge at lambda ${formatNumber(lambda)}. Try a larger one.`);
  if (lambda === 0 && training.target.task === "classification" && devianceRatio > SEPARATED) {
    context.note(
      "The predictors separate the classes, so without a penalty the coefficients have no limit. Use a lambda above 0.",
    );
  }
  return { model: toLinearPredictor(LINKS[sample.family], centres, solutions[0]), lambda, devianceRatio };
}

async function grid(
  name: PenalizedName,
  training: Training,
  options: PenalizedOptions,
  context: FitContext,
): Promise<PenalizedOptions[]> {
  if (options.lambda !== undefined) return [{}];
  const sample = sampleOf(training, options);
  const work = solveDefaultPath(await lossOf(training, sample, context), penaltyOf(name, options), sample);
  return (await finish(work, context)).solutions.map(({ lambda }) => ({ lambda }));
}

function taskFor({ family }: PenalizedOptions): Task | undefined {
  if (family === undefined) return undefined;
  return family === "gaussian" || family === "poisson" ? "regression" : "classification";
}

/** The lasso stands for all three, and with one column it has nothing to choose between. */
function suggestLasso({ task, rowCount, width, classCount }: Problem): "grid" | undefined {
  if (width < 2 || rowCount * width * Math.min(width, rowCount) > MOST_SUGGESTED_PRODUCTS) return undefined;
  const outputs = classCount > 2 ? classCount : 1;
  return task === "regression" || rowCount * (width + 20) * outputs ** 2 <= MOST_SUGGESTED_CELLS ? "grid" : undefined;
}

export function penalizedFamily(name: PenalizedName): Family<PenalizedOptions, PenalizedState, PenalizedFields> {
  return {
    name,
    options: optionSchemas(name),
    tasks: ["regression", "classification"],
    missing: "drop",
    jobs: [momentsJob, foldPathsJob],
    taskFor,
    fit: (training, options, context) => fit(name, training, options, context),
    predictor: ({ state, layout, target }) => predictLinear(state.model, layout, target),
    fields: (fitted) => fieldsOf(fitted, penaltyOf(name, fitted.options)),
    summary: (fitted) => summaryOf(fitted, penaltyOf(name, fitted.options)),
    contributions: ({ state }, frame, rows) => linearContributions(state.model, frame, rows),
    stateSchema,
    complete: (fitted) => ({ ...fitted.state, path: pathOf(fitted, penaltyOf(name, fitted.options)) }),
    grid: (...parts) => grid(name, ...parts),
    compareSimplicity: (first, second) =>
      lambdaOf(name, second) - lambdaOf(name, first) || penaltyOf(name, second).alpha - penaltyOf(name, first).alpha,
    path: { options: ["lambda"], predict: (...parts) => predictPath(name, ...parts) },
    crossFit: (...parts) => crossFit(name, ...parts),
    suggest: name === "lasso" ? suggestLasso : undefined,
  };
}
