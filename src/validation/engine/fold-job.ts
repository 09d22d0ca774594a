import { FoldwiseError } from "../../common/index.ts";
import type { Context, Job } from "../../execution/index.ts";
import {
  briefContext,
  familyOf,
  finishOutput,
  fitPrepared,
  type LearnerSpec,
  type Output,
  type Prepared,
  predictableRows,
  predictorOf,
  prepareFit,
  type Target,
  unseenLevels,
} from "../../learner/index.ts";
import { hashSeed } from "../../math/index.ts";
import { type Resamples, resampleAt, type Structure } from "../../resampling/index.ts";
import { type Column, fromColumns } from "../../table/index.ts";
import { type Attempt, failureOf, forecastOf } from "./forecast.ts";
import { preparationKey, type Scope } from "./setting.ts";

/** What all tasks of a resampling share. */
export interface FoldWork {
  readonly names: readonly string[];
  readonly columns: readonly Column[];
  readonly resamples: Resamples;
  readonly structure: Structure;
  readonly target: Target;
  /** For classes: the position of each row's own. */
  readonly classOfRow?: Float64Array;
  readonly isOutOfBag: boolean;
  /** Each team is a lone candidate, or several that one fit can score. */
  readonly teams: readonly (readonly LearnerSpec[])[];
}

export interface FoldTask {
  readonly team: number;
  readonly resample: number;
}

export type FoldJob = Job<FoldWork, FoldTask, Attempt[]>;

/** A learner with its options settled, ready to be fitted. */
export interface Choice {
  readonly winner: LearnerSpec;
  readonly prepared: Prepared;
  readonly tuning?: { readonly options: object };
}

/** Chooses the options of a tuned learner from the rows in scope alone. */
export type Tuner = (spec: LearnerSpec, scope: Scope, context: Context) => Promise<Choice>;

/** One resample while a thread works on it. */
interface Fold extends Scope {
  readonly index: number;
  readonly heldOut: Int32Array;
  last?: { readonly key: string; readonly prepared: Prepared };
}

/** Fits candidates to the training rows of resamples, and predicts the held-out ones. */
export function createFoldJob(name: string, tuner?: Tuner): FoldJob {
  const start: FoldJob["start"] = (work) => {
    const table = fromColumns(work.names, work.columns);
    let fold: Fold | undefined;
    return async ({ team, resample: index }, context) => {
      if (fold?.index !== index) {
        const { train, heldOut } = resampleAt(work.resamples, index);
        const seed = work.isOutOfBag ? context.seed : hashSeed(context.seed, index);
        fold = { table, rows: train, structure: work.structure, seed, index, heldOut };
      }
      const foregone = foregoneConclusion(fold, work);
      if (foregone) return work.teams[team].map(() => foregone);
      return attemptTeam(work.teams[team], fold, work, { ...context, seed: fold.seed }, tuner);
    };
  };
  return { name, start };
}

/** Holding out all rows of a rare class can leave just one to train on. Then no classifier can predict another. */
function foregoneConclusion({ rows, heldOut }: Fold, { classOfRow, target }: FoldWork): Attempt | undefined {
  if (!classOfRow || target.classes.length < 2) return undefined;
  const only = classOfRow[rows[0]];
  if (rows.some((row) => classOfRow[row] !== only)) return undefined;
  const certainty = { values: new Float64Array(heldOut.length).fill(1) };
  return { ...forecastOf(certainty, { ...target, classes: [target.classes[only]] }, target), unseen: [] };
}

async function attemptTeam(
  specs: readonly LearnerSpec[],
  fold: Fold,
  work: FoldWork,
  context: Context,
  tuner?: Tuner,
): Promise<Attempt[]> {
  try {
    const choice = specs[0].tuning && (await tuner?.(specs[0], fold, context));
    const prepared = choice?.prepared ?? prepareOnce(specs[0], fold);
    const predict = work.isOutOfBag ? predictOutOfBag : specs.length > 1 ? predictPath : predictOne;
    const outputs = await predict(choice ? [choice.winner] : specs, prepared, fold.heldOut, context);
    const { pipeline, training } = prepared;
    const unseen = unseenLevels(pipeline, fold.table, training.frame, fold.heldOut);
    return outputs.map((output) => ({
      ...forecastOf(output, pipeline.target, work.target),
      unseen,
      chosen: choice?.tuning?.options,
    }));
  } catch (error) {
    const failure = failureOf(error);
    if (specs.length === 1) return [{ failure }];
    // One candidate can fail a whole path, and must not take the others with it.
    const attempts = [];
    for (const spec of specs) attempts.push(...(await attemptTeam([spec], fold, work, context)));
    return attempts;
  }
}

function prepareOnce(spec: LearnerSpec, fold: Fold): Prepared {
  const key = preparationKey(spec);
  if (fold.last?.key !== key) {
    const { table, rows, seed, structure } = fold;
    fold.last = { key, prepared: prepareFit(spec, table, rows, { seed, reserved: structure.reserved }) };
  }
  return fold.last.prepared;
}

type Specs = readonly LearnerSpec[];

async function predictOne([spec]: Specs, prepared: Prepared, heldOut: Int32Array, context: Context): Promise<Output[]> {
  const fitted = await fitPrepared(spec, prepared, context, { brief: true });
  return [predictorOf(fitted)(prepared.training.frame, heldOut)];
}

async function predictPath(specs: Specs, prepared: Prepared, heldOut: Int32Array, context: Context): Promise<Output[]> {
  const { pipeline, training } = prepared;
  const rows = predictableRows(specs[0], training.frame, heldOut);
  const candidates = specs.map(({ options }) => options);
  const path = rows.length > 0 ? familyOf(specs[0]).path : undefined;
  const outputs = await path?.predict(training, candidates, rows, briefContext(context));
  return specs.map((_, index) =>
    finishOutput(pipeline, outputs?.[index] ?? { values: new Float64Array() }, rows, heldOut),
  );
}

async function predictOutOfBag(
  [spec]: Specs,
  prepared: Prepared,
  rows: Int32Array,
  context: Context,
): Promise<Output[]> {
  const { pipeline, training, isDataFree } = prepared;
  const output = isDataFree && (await familyOf(spec).outOfBag?.(training, spec.options, briefContext(context)));
  if (output) return [finishOutput(pipeline, output, training.rows, rows)];
  const problem = isDataFree
    ? `${spec.family} has no out-of-bag rows.`
    : "Steps and learned terms such as poly() see every row, so no row is out of bag for them.";
  throw new FoldwiseError("bad-option", `${problem} Use kFold() in place of outOfBag().`);
}
