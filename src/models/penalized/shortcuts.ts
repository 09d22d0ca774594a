import { gather } from "../../common/index.ts";
import type { Context } from "../../execution/index.ts";
import type { Output, Training } from "../../learner/index.ts";
import { outputOfScores } from "../linear-predictor/index.ts";
import { crossFitScores } from "./cross-fit.ts";
import { scoreSolutions } from "./held-out.ts";
import { lossOf } from "./loss/choose.ts";
import { lambdaOf, type PenalizedName, type PenalizedOptions, penaltyOf } from "./options.ts";
import { finish, solveAt } from "./path.ts";
import { sampleOf } from "./sample-of.ts";
import { LINKS } from "./state.ts";

/** Predictions at every lambda from one path. The candidates differ in nothing else. */
export async function predictPath(
  name: PenalizedName,
  training: Training,
  candidates: readonly PenalizedOptions[],
  heldOut: Int32Array,
  context: Context,
): Promise<Output[]> {
  const { frame, target } = training;
  const sample = sampleOf(training, candidates[0]);
  const lambdas = candidates.map((candidate) => lambdaOf(name, candidate));
  const path = await finish(
    solveAt(await lossOf(training, sample, context), penaltyOf(name, candidates[0]), lambdas),
    context,
  );
  const scores = scoreSolutions(path, {
    source: frame,
    rows: heldOut,
    offset: frame.offset && gather(frame.offset, heldOut),
  });
  const length = scores.length / lambdas.length;
  return lambdas.map((_lambda, index) =>
    outputOfScores(scores.slice(index * length, (index + 1) * length), LINKS[sample.family], target),
  );
}

/** Every candidate's held-out predictions, from one path for each fold and kind of penalty. */
export async function crossFit(
  name: PenalizedName,
  training: Training,
  candidates: readonly PenalizedOptions[],
  foldOfRow: Int32Array,
  context: Context,
): Promise<Output[] | undefined> {
  const { target } = training;
  const sample = sampleOf(training, candidates[0]);
  if (candidates.some((candidate) => candidate.family !== candidates[0].family)) return undefined;
  const keys = candidates.map((candidate) => JSON.stringify(penaltyOf(name, candidate)));
  const distinct = [...new Set(keys)];
  const sweeps = distinct.map((key) => ({
    penalty: penaltyOf(name, candidates[keys.indexOf(key)]),
    lambdas: candidates
      .filter((_candidate, index) => keys[index] === key)
      .map((candidate) => lambdaOf(name, candidate)),
  }));
  const scores = await crossFitScores(training, sample, sweeps, foldOfRow, context);
  return (
    scores &&
    keys.map((key) =>
      outputOfScores(scores[distinct.indexOf(key)].shift() as Float64Array, LINKS[sample.family], target),
    )
  );
}
