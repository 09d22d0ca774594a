import { FoldwiseError } from "../../common/index.ts";
import type { Context } from "../../execution/index.ts";
import type { Loss } from "./loss/loss.ts";
import type { PenalizedFamilyName, Sample } from "./loss/sample.ts";
import { type Penalty, type Solution, Solver } from "./solver/solver.ts";

/** Fits at several lambdas, whose intercepts all refer to the same centres. */
export interface Solutions {
  readonly centres: Float64Array;
  readonly solutions: readonly Solution[];
}

/** Work that yields wherever it may pause. */
export type Pausable<Result> = Generator<void, Result>;

const LAMBDA_COUNT = 100;
const LEAST_LAMBDAS = 5;

/** The fits at the given lambdas, in the given order. */
export function* solveAt(loss: Loss, penalty: Penalty, lambdas: readonly number[]): Pausable<Solutions> {
  const solver = new Solver(loss, penalty);
  if (lambdas.includes(0) && solver.largestLambda > 0 && loss.scaling.factors.length * loss.outputs > loss.rank) {
    throw new FoldwiseError(
      "too-little-data",
      "With more columns than rows, lambda 0 has no one solution. Use a larger one.",
    );
  }
  const solutions = new Array<Solution>(lambdas.length);
  for (const index of [...lambdas.keys()].sort((first, second) => lambdas[second] - lambdas[first])) {
    while (solver.approach(lambdas[index])) yield;
    solutions[index] = solver.solve(lambdas[index]);
    yield;
  }
  solver.release();
  return { centres: loss.scaling.centres, solutions };
}

/** glmnet ends a path once nearly all of the deviance is explained, or its share has stopped growing. */
function hasLevelledOff(family: PenalizedFamilyName, solutions: readonly Solution[]): boolean {
  if (solutions.length < LEAST_LAMBDAS) return false;
  const ratio = (back: number): number => solutions[solutions.length - 1 - back].devianceRatio;
  if (ratio(0) > 0.999) return true;
  if (family === "gaussian") return ratio(0) - ratio(1) < 1e-5 * ratio(0);
  if (family === "poisson") return ratio(0) - ratio(4) < 1e-4 * ratio(0);
  return ratio(0) - ratio(1) < 1e-5;
}

/** The fits along glmnet's default sequence of lambdas. */
export function* solveDefaultPath(loss: Loss, penalty: Penalty, sample: Sample): Pausable<Solutions> {
  const solver = new Solver(loss, penalty);
  const lastShare = sample.rows.length < sample.width ? 1e-2 : 1e-4;
  const count = solver.largestLambda > 0 ? LAMBDA_COUNT : 1;
  const solutions: Solution[] = [];
  while (solutions.length < count && !hasLevelledOff(sample.family, solutions)) {
    solutions.push(solver.solve(solver.largestLambda * lastShare ** (solutions.length / (LAMBDA_COUNT - 1))));
    yield;
  }
  solver.release();
  return { centres: loss.scaling.centres, solutions };
}

export function finishNow<Result>(work: Pausable<Result>): Result {
  for (;;) {
    const next = work.next();
    if (next.done) return next.value;
  }
}

export async function finish<Result>(work: Pausable<Result>, context: Context): Promise<Result> {
  for (;;) {
    const next = work.next();
    if (next.done) return next.value;
    if (context.due()) await context.pause();
  }
}
