import { gather } from "../../common/index.ts";
import type { Context } from "../../execution/index.ts";
import type { Training } from "../../learner/index.ts";
import { dealFolds } from "../inner-folds/index.ts";
import { type Course, runRounds } from "./fit/run.ts";
import { objectiveOf } from "./objective.ts";
import type { BoostOptions } from "./options.ts";

const FOLDS = 5;
/** Further folds take their turn until this many rows have been held out, since a few give a noisy curve. */
const ENOUGH_HELD_OUT = 1000;
/** Rounds times the learning rate: the most that early stopping tries, and how long it waits for progress. */
const MOST_TRAVEL = 200;
const PATIENT_TRAVEL = 2;
const MOST_ROUNDS = 10_000;
const LEAST_PATIENCE = 10;

/** How early stopping chose the number of rounds. */
export interface Stopping {
  readonly rounds: number;
  readonly heldOutRows: number;
  /** Whether the loss was still falling at the most rounds that are tried. */
  readonly isCutShort: boolean;
}

function subset(training: Training, keeps: (index: number) => boolean): Training {
  const picked: number[] = [];
  for (let index = 0; index < training.rows.length; index++) if (keeps(index)) picked.push(index);
  const { rows, response, weights } = training;
  const taken = { rows: gather(rows, picked), response: gather(response, picked) };
  return { ...training, ...taken, weights: weights && gather(weights, picked) };
}

/** The round with the least loss over all curves. One that stopped early keeps its last loss. */
function bestRound(curves: readonly (readonly number[])[]): number {
  const length = Math.max(...curves.map((curve) => curve.length));
  let best = 1;
  let least = Infinity;
  for (let round = 1; round < length; round++) {
    const loss = curves.reduce((sum, curve) => sum + curve[Math.min(round, curve.length - 1)], 0);
    if (loss < least) [best, least] = [round, loss];
  }
  return best;
}

/** Finds the number of rounds that predicts best the rows held out from `training`. */
export async function stopEarly(
  course: Omit<Course, "rounds" | "patience">,
  training: Training,
  options: BoostOptions,
  context: Context,
): Promise<Stopping> {
  const { learningRate } = course.settings;
  const most = Math.min(MOST_ROUNDS, Math.ceil(MOST_TRAVEL / learningRate));
  const patience = options.patience ?? Math.max(LEAST_PATIENCE, Math.ceil(PATIENT_TRAVEL / learningRate));
  const folds = dealFolds(training, FOLDS, context.seed);
  const curves: number[][] = [];
  let heldOutRows = 0;
  for (let fold = 0; fold < FOLDS && heldOutRows < ENOUGH_HELD_OUT; fold++) {
    const heldOut = subset(training, (index) => folds[index] === fold);
    const kept = subset(training, (index) => folds[index] !== fold);
    if (heldOut.rows.length === 0 || kept.rows.length === 0) continue;
    // Folds share the unit, so that their losses add up, but the starting score must not see held-out rows.
    const objective = { ...course.objective, start: objectiveOf(kept, options).start };
    curves.push((await runRounds({ ...course, objective, rounds: most, patience }, kept, context, heldOut)).losses);
    heldOutRows += heldOut.rows.length;
  }
  const rounds = bestRound(curves);
  return { rounds, heldOutRows, isCutShort: rounds > most - patience && rounds > 1 };
}
