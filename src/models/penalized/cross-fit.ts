import { gather } from "../../common/index.ts";
import { type Context, type Job, runTasks } from "../../execution/index.ts";
import type { Frame } from "../../formula/index.ts";
import type { Output, Training } from "../../learner/index.ts";
import { scoreSolutions } from "./held-out.ts";
import { MomentLoss } from "./loss/moment-loss.ts";
import { type Moments, mergeMoments, momentsOf } from "./loss/moments.ts";
import { finish, solveAt } from "./path.ts";
import { sampleOf } from "./sample-of.ts";
import type { Penalty } from "./solver/solver.ts";

/** The folds' moments may always take this many numbers, and beyond it twice as many as the design has. */
const FREE_ROOM = 2 ** 24;

/** Candidates that one path serves. */
export interface Sweep {
  readonly penalty: Penalty;
  readonly lambdas: readonly number[];
}

interface FoldWork {
  readonly frame: Frame;
  readonly sweeps: readonly Sweep[];
  /** A binary tree: node i merges nodes 2i and 2i + 1, and the folds are its second half. */
  readonly tree: readonly Moments[];
}

/** The moments of the given entries of the training rows. */
export const foldMomentsJob: Job<Training, Int32Array, Moments> = {
  name: "penalized.moments",
  start: (training) => (entries) => {
    const { rows, response, weights } = training;
    const fold = {
      rows: gather(rows, entries),
      response: gather(response, entries),
      weights: weights && gather(weights, entries),
    };
    return momentsOf(sampleOf({ ...training, ...fold }, {}));
  },
};

/** Merging the other folds, where subtracting this one would do, leaves no trace of it even in the last digit. */
function momentsWithout(tree: readonly Moments[], fold: number): Moments {
  let node = tree.length / 2 + fold;
  let moments = tree[node ^ 1];
  for (node >>= 1; node > 1; node >>= 1) moments = mergeMoments(moments, tree[node ^ 1]);
  return moments;
}

/** For each sweep, the predictions of a fold's rows at one lambda after another. */
export const foldPathsJob: Job<FoldWork, { fold: number; rows: Int32Array }, Float64Array[]> = {
  name: "penalized.paths",
  start:
    ({ frame, sweeps, tree }) =>
    async ({ fold, rows }, context) => {
      const moments = momentsWithout(tree, fold);
      const scores: Float64Array[] = [];
      for (const { penalty, lambdas } of sweeps) {
        const path = await finish(solveAt(new MomentLoss(moments, frame.layout.intercept), penalty, lambdas), context);
        scores.push(scoreSolutions(path, frame, rows));
      }
      return scores;
    },
};

function entriesByFold(foldOfRow: Int32Array): Int32Array[] {
  const folds: number[][] = [];
  for (let entry = 0; entry < foldOfRow.length; entry++) {
    folds[foldOfRow[entry]] ??= [];
    folds[foldOfRow[entry]].push(entry);
  }
  return folds.filter(Boolean).map((entries) => Int32Array.from(entries));
}

/**
 * Cross-validates Gaussian fits with one pass over the rows in all, where refitting takes one for each fold.
 * Gives an output for each lambda of each sweep, or nothing if the folds' moments would take too much memory.
 */
export async function crossFitMoments(
  training: Training,
  width: number,
  sweeps: readonly Sweep[],
  foldOfRow: Int32Array,
  context: Context,
): Promise<Output[][] | undefined> {
  const { frame, rows } = training;
  const folds = entriesByFold(foldOfRow);
  if (folds.length < 2 || 2 * folds.length * (width + 1) ** 2 > Math.max(FREE_ROOM, 2 * rows.length * width))
    return undefined;
  const leaves = await runTasks(foldMomentsJob, training, folds, context);
  // Nodes 0 and 1 are never read, and keep these stand-ins.
  const tree = [...leaves, ...leaves];
  for (let node = folds.length - 1; node > 1; node--) tree[node] = mergeMoments(tree[2 * node], tree[2 * node + 1]);

  const outputs = sweeps.map(({ lambdas }) => lambdas.map(() => ({ values: new Float64Array(rows.length) })));
  const onOutput = (scores: Float64Array[], fold: number): void => {
    const entries = folds[fold];
    for (const [sweep, ofSweep] of scores.entries()) {
      for (const [index, { values }] of outputs[sweep].entries()) {
        for (let i = 0; i < entries.length; i++) values[entries[i]] = ofSweep[index * entries.length + i];
      }
    }
  };
  const tasks = folds.map((entries, fold) => ({ fold, rows: gather(rows, entries) }));
  await runTasks(foldPathsJob, { frame, sweeps, tree }, tasks, context, { onOutput });
  return outputs;
}
