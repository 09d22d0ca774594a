import { allRows, FoldwiseError, formatCount, gather } from "../../common/index.ts";
import { type Context, type Job, runTasks } from "../../execution/index.ts";
import type { FitContext, Training } from "../../learner/index.ts";
import { releaseWorkspace } from "../../math/index.ts";
import { dealFolds } from "../inner-folds/index.ts";
import { type Standardized, standardizeTraining, type Treatment } from "../standardized/index.ts";
import { type Settings, type SvmOptions, settingsOf, svmDesign } from "./options.ts";
import { fitSigmoid } from "./probability.ts";
import { Dual } from "./solver/dual.ts";
import { Gram } from "./solver/gram.ts";
import { FOLDS, heldOutDecisions } from "./solver/held-out.ts";
import { optimize } from "./solver/optimize.ts";
import { type Machine, pairsOf, type SvmState } from "./state.ts";

interface Work {
  readonly data: Standardized;
  readonly settings: Settings;
  readonly foldOfRow: Uint8Array;
}

/** Two classes, or none for regression. */
type Pair = readonly number[];

/** Its `supports` are entries of the training rows. */
interface Solved extends Machine {
  readonly hasConverged: boolean;
  readonly roundingError: number;
}

/** There is a machine for every two classes. */
const MOST_CLASSES = 200;
/** As a share of the margin, or of the response's unit. */
const MOST_ROUNDING_ERROR = 0.01;

async function solve({ data, settings, foldOfRow }: Work, pair: Pair, context: Context): Promise<Solved> {
  const isRegression = pair.length === 0;
  const rows = allRows(data.response.length).filter((row) => isRegression || pair.includes(data.response[row]));
  const response = gather(data.response, rows).map((value) => (isRegression ? value : value === pair[1] ? 1 : -1));
  const weights = gather(data.weights, rows);
  const bounds = (sign: number): Float64Array =>
    weights.map((weight, point) => (isRegression || response[point] === sign ? sign * settings.cost * weight : 0));
  const start = {
    coefficients: new Float64Array(rows.length),
    lower: bounds(-1),
    upper: bounds(1),
    gradient: response,
  };
  const dual = new Dual(new Gram(data, rows, settings), isRegression ? settings.epsilon : 0, start);

  const hasConverged = await optimize(dual, settings.tolerance, context);
  const supports = rows.filter((_row, point) => dual.coefficients[point] !== 0);
  const coefficients = dual.coefficients.filter((coefficient) => coefficient !== 0);
  const intercept = dual.intercept();
  const roundingError = dual.gram.roundingError(dual.coefficients);
  let sigmoid = { slope: 0, shift: 0 };
  if (!isRegression) {
    const foldOfPoint = new Uint8Array(rows.length).map((_zero, point) => foldOfRow[rows[point]]);
    sigmoid = fitSigmoid(await heldOutDecisions(dual, response, foldOfPoint, context), response, weights);
  }
  releaseWorkspace(dual.gram.workspace);
  return { supports, coefficients, intercept, sigmoid, hasConverged, roundingError };
}

export const machinesJob: Job<Work, Pair, Solved> = {
  name: "svm-machines",
  local: true,
  start: (work: Work) => (pair: Pair, context: Context) => solve(work, pair, context),
};

/** Stores each support vector once, however many machines use it. */
function collect({ inputs, width }: Standardized, rows: Int32Array, solved: Solved[]): Omit<SvmState, "units"> {
  const places = new Int32Array(rows.length).fill(-1);
  for (const { supports } of solved) for (const entry of supports) places[entry] = 0;
  const entries = allRows(rows.length).filter((entry) => places[entry] === 0);
  const vectors = new Float64Array(entries.length * width);
  for (const [place, entry] of entries.entries()) {
    places[entry] = place;
    vectors.set(inputs.subarray(entry * width, (entry + 1) * width), place * width);
  }
  const machines = solved.map(({ supports, coefficients, intercept, sigmoid }) => ({
    supports: supports.map((entry) => places[entry]),
    coefficients,
    intercept,
    sigmoid,
  }));
  return { vectors, rows: entries.map((entry) => rows[entry]), machines };
}

/** Centring changes no machine but a polynomial one, and it keeps a large offset from swamping the kernel's digits. */
function treatmentOf({ standardize, kernel }: Settings): Treatment {
  return standardize ? "standardize" : kernel === "polynomial" ? "keep" : "centre";
}

export async function fitSvm(training: Training, options: SvmOptions, context: FitContext): Promise<SvmState> {
  const { target, frame, rows } = training;
  if (target.classes.length > MOST_CLASSES) {
    const problem = `svm takes up to ${MOST_CLASSES} classes, and ${target.name} has ${formatCount(target.classes.length)}.`;
    throw new FoldwiseError("limit-exceeded", `${problem} Merge rare classes, or use a forest.`);
  }
  const design = svmDesign(frame.layout);
  const settings = settingsOf(options, design.width);
  const [data, units] = standardizeTraining("svm", design, training, treatmentOf(settings));
  const work = { data, settings, foldOfRow: dealFolds(training, FOLDS, context.seed) };
  const solved = await runTasks(machinesJob, work, target.task === "regression" ? [[]] : pairsOf(target), context);
  const advice = 'Lower "cost", and leave "standardize" on.';
  if (!solved.every(({ hasConverged }) => hasConverged)) {
    context.note(`The solver reached its limit of steps before the optimum. ${advice}`);
  } else if (solved.some(({ roundingError }) => roundingError > MOST_ROUNDING_ERROR)) {
    context.note(`The kernel's values are so large, for this cost, that their rounding affects the fit. ${advice}`);
  }
  return { units, ...collect(data, rows, solved) };
}
