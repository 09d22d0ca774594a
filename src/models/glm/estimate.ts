import { columnMeans, type Decomposition, decompose, type Passes } from "../regression/index.ts";
import { type Baseline, baselineOf } from "./baseline.ts";
import { distributions } from "./distributions.ts";
import { maximizeFirth } from "./firth.ts";
import { evaluate, firstIterate, type Maximum, maximize } from "./newton.ts";
import { approach, pilotProblem } from "./pilot.ts";
import type { Likelihood } from "./row-terms.ts";
import { diagnoseSeparation } from "./separation.ts";

/** A maximum of the likelihood, with what it takes to read it. */
export interface Estimate {
  /** With the basis that the maximum's coefficients are in. */
  readonly likelihood: Likelihood;
  readonly maximum: Maximum;
  readonly baseline: Baseline;
  /** After a start from some of the rows, it is theirs, and serves only to tell that no column is aliased. */
  readonly decomposition: Decomposition;
  readonly centres: Float64Array;
  readonly separated: readonly number[];
}

/** Below this the iterations are R's own, and so are the last digits. */
const LEAST_ROWS_FOR_PILOT = 40_000;

export function decomposeDesign({ sample }: Likelihood): Passes<Decomposition> {
  return decompose(sample, { judgesResponse: false });
}

function* estimateFromGuess(plain: Likelihood, decomposition: Decomposition): Passes<Estimate> {
  const likelihood = decomposition.isWellConditioned ? plain : { ...plain, basis: decomposition.basis };
  const baseline = baselineOf(likelihood);
  const maximum = yield* maximize(likelihood, yield* firstIterate(likelihood, baseline), baseline);
  const canSeparate = !distributions[likelihood.family].hasDispersion;
  const diagnosed = canSeparate
    ? yield* diagnoseSeparation(likelihood, decomposition, maximum)
    : { maximum, separated: [] };
  return { likelihood, baseline, decomposition, centres: columnMeans(decomposition), ...diagnosed };
}

/** What has full rank and no separation on some of the rows has neither fault on all. */
function* pilotFit(likelihood: Likelihood): Passes<Estimate | undefined> {
  const smaller = pilotProblem(likelihood);
  const pilot = smaller && (yield* estimate(smaller, true));
  const isSound = pilot?.maximum.converged && pilot.separated.length === 0 && pilot.decomposition.isWellConditioned;
  return isSound ? pilot : undefined;
}

/** The maximum-likelihood fit. A large one starts from a pilot's, so that one pass with the information suffices. */
export function* estimate(likelihood: Likelihood, isPilot = false): Passes<Estimate> {
  const pilot =
    isPilot || likelihood.sample.rows.length >= LEAST_ROWS_FOR_PILOT ? yield* pilotFit(likelihood) : undefined;
  const near = pilot && (yield* approach(likelihood, pilot.likelihood, pilot.maximum));
  const first = near && (yield* evaluate(likelihood, near.coefficients));
  if (!pilot || !near || !first) return yield* estimateFromGuess(likelihood, yield* decomposeDesign(likelihood));
  const baseline = baselineOf(likelihood);
  const maximum = yield* maximize(likelihood, first, baseline, true);
  return { ...pilot, likelihood, maximum, baseline, centres: near.centres };
}

export function* estimateFirth(plain: Likelihood): Passes<Estimate> {
  const decomposition = yield* decomposeDesign(plain);
  const likelihood = { ...plain, basis: decomposition.basis };
  const maximum = yield* maximizeFirth(likelihood, decomposition);
  return {
    likelihood,
    maximum,
    baseline: baselineOf(plain),
    decomposition,
    centres: columnMeans(decomposition),
    separated: [],
  };
}
