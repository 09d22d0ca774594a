import { counted } from "../../common/index.ts";
import type { FitContext, Training } from "../../learner/index.ts";
import { dotProduct, type Matrix, multiplyVector } from "../../math/index.ts";
import { linearScorer } from "../linear-predictor/index.ts";
import {
  aliasNotes,
  columnMeans,
  type Decomposition,
  decompose,
  estimatesOf,
  findAliases,
  normalLogLikelihood,
  type Passes,
  predictorOf,
  type Reduction,
  type Regression,
  refuseTooManyCoefficients,
  type Sample,
  sampleOf,
  scaleMatrix,
  worstInflation,
} from "../regression/index.ts";
import type { ResidualDiagnostics } from "./diagnostics.ts";
import { minimumNormFit } from "./minimum-norm.ts";
import { refineBasis, refineSolution, type Solution } from "./refine.ts";
import { type StandardErrors, sandwichRoot } from "./robust.ts";

/** The options of `linear`. */
export interface LinearOptions {
  /** Default "classical". The choice carries through to tests and intervals. */
  readonly standardErrors?: StandardErrors;
}

export interface LinearState extends Regression {
  /** Absent from a minimum-norm fit. */
  readonly reduction?: Reduction;
  /** Kept once the training rows are gone. */
  readonly diagnostics?: ResidualDiagnostics;
}

/** Up to this many values, the most accurate route takes about a millisecond. */
const MOST_SMALL_VALUES = 20_000;
/** Past this, reflections alone keep fewer than eleven digits. */
const MOST_UNREFINED_INFLATION = 1e8;
const MOST_UNREFINED_SMALL_INFLATION = 1e3;
/** Residuals this small beside the response's spread are rounding. */
const EXACT_FIT = 1e-28;

function isWide({ design, rows }: Sample): boolean {
  return design.width > rows.length;
}

export function residualsOf(state: Regression, { frame, rows, response }: Omit<Training, "target">): Float64Array {
  const residuals = linearScorer(state.predictor, frame.layout)(frame, rows);
  for (let entry = 0; entry < rows.length; entry++) residuals[entry] = response[entry] - residuals[entry];
  return residuals;
}

/** The least-squares coefficients of the coordinates. */
export function coefficientsOf({ basis, effects, responseShift, kept }: Decomposition): Float64Array {
  const coefficients = multiplyVector(basis, effects);
  if (kept[0] === 0) coefficients[0] += responseShift;
  return coefficients;
}

/** Small or ill-conditioned problems are refined, as far as that is cheap beside the fit itself. */
function solve(sample: Sample, decomposition: Decomposition, isSmall: boolean): Solution & { basis: Matrix } {
  const { kept, qr, residualSquares, isWellConditioned } = decomposition;
  const inflation = isWellConditioned ? 1 : worstInflation(qr.r, kept.length);
  const basis =
    isSmall && inflation > MOST_UNREFINED_SMALL_INFLATION
      ? refineBasis(sample, decomposition.basis)
      : decomposition.basis;
  const coefficients = coefficientsOf(decomposition);
  let solution = { coefficients, estimates: estimatesOf(coefficients, sample.shifts, kept), residualSquares };
  const steps = inflation > MOST_UNREFINED_INFLATION ? 2 : Number(isSmall);
  for (let step = 0; step < steps; step++) solution = refineSolution(sample, basis, solution);
  return { ...solution, basis };
}

function* withSandwich(
  state: LinearState,
  sample: Sample,
  { basis }: Decomposition,
  kind: StandardErrors,
  context: FitContext,
): Passes<LinearState> {
  if (kind === "classical" || !state.covarianceRoot) return state;
  const covarianceRoot = yield* sandwichRoot(sample, basis, residualsOf(state, sample), kind);
  if (!covarianceRoot) {
    context.note(`${kind} standard errors are undefined, because a row determines a coefficient by itself. Use HC1.`);
  }
  return { ...state, covarianceRoot };
}

export function* fitLinear(training: Training, options: LinearOptions, context: FitContext): Passes<LinearState> {
  const sample = sampleOf(training);
  const { design, rows, shifts } = sample;
  if (isWide(sample)) {
    const size = `${counted(design.width, "column")} but only ${counted(rows.length, "row")}`;
    context.note(
      `The design has ${size}, so this is the minimum-norm fit and inference is unavailable. Ridge or lasso will usually predict better.`,
    );
    return minimumNormFit(sample);
  }
  refuseTooManyCoefficients(shifts.length);
  const isSmall = !context.brief && rows.length * shifts.length <= MOST_SMALL_VALUES;
  const decomposition = yield* decompose(sample, { byReflections: isSmall, responseName: training.target.name });
  const { factor, responseShift, effects, kept } = decomposition;
  const solution = solve(sample, decomposition, isSmall);

  const dfResidual = rows.length - kept.length;
  const deviance = dfResidual > 0 ? solution.residualSquares : 0;
  const explained = effects.subarray(kept[0] === 0 ? 1 : 0);
  const nullDeviance = deviance + dotProduct(explained, explained);
  const dispersion = deviance / dfResidual;
  const state = {
    predictor: predictorOf("identity", solution.coefficients, shifts, columnMeans(decomposition)),
    estimates: solution.estimates,
    aliases: findAliases(decomposition, design.names),
    shifts,
    covarianceRoot: dfResidual > 0 ? scaleMatrix(solution.basis, Math.sqrt(dispersion)) : undefined,
    rank: kept.length,
    dfResidual,
    deviance,
    nullDeviance,
    logLikelihood: normalLogLikelihood(sample, deviance),
    dispersion,
    reduction: { factor, shifts, responseShift },
  };
  if (context.brief) return state;
  for (const note of aliasNotes(state.aliases)) context.note(note);
  if (dfResidual === 0)
    context.note("There are as many coefficients as rows, so the fit is exact and inference is unavailable.");
  else if (deviance <= EXACT_FIT * nullDeviance)
    context.note("The fit is exact, so its tests and standard errors mean little.");
  return yield* withSandwich(state, sample, decomposition, options.standardErrors ?? "classical", context);
}
