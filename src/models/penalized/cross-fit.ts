import { allRows } from "../../common/index.ts";
import { type Context, type Job, runTasks } from "../../execution/index.ts";
import { scoreSolutions } from "./held-out.ts";
import { momentsJob, suitsMoments } from "./loss/choose.ts";
import { MomentLoss } from "./loss/moment-loss.ts";
import { type Moments, mergeMoments } from "./loss/moments.ts";
import { RowLoss } from "./loss/row-loss.ts";
import { type Sample, takeSample, writtenOut } from "./loss/sample.ts";
import { finish, solveAt } from "./path.ts";
import type { Penalty } from "./solver/solver.ts";

/** The folds' moments may always take this many numbers, and beyond it twice as many as the design has. */
const FREE_ROOM = 2 ** 24;

/** Candidates that one path serves. */
export interface Sweep {
  readonly penalty: Penalty;
  readonly lambdas: readonly number[];
}

interface FoldWork {
  readonly sample: Sample;
  readonly foldOfRow: Int32Array;
  readonly sweeps: readonly Sweep[];
  /** A binary tree: node i merges nodes 2i and 2i + 1, and the folds are its second half. */
  readonly tree?: readonly Moments[];
}

interface Fold {
  readonly index: number;
  readonly entries: Int32Array;
}

/** Merging the other folds, where subtracting this one would do, leaves no trace of it even in the last digit. */
function momentsWithout(tree: readonly Moments[], fold: number): Moments {
  const siblings: Moments[] = [];
  for (let node = tree.length / 2 + fold; node > 1; node >>= 1) siblings.push(tree[node ^ 1]);
  return mergeMoments(siblings);
}

function sampleWithout({ sample, foldOfRow }: FoldWork, { entries }: Fold): Sample {
  const kept = allRows(foldOfRow.length).filter((entry) => foldOfRow[entry] !== foldOfRow[entries[0]]);
  return takeSample(sample, kept);
}

/** For each sweep, the linear predictors of a fold's rows at one lambda after another. */
export const foldPathsJob: Job<FoldWork, Fold, Float64Array[]> = {
  name: "penalized.paths",
  start: (work) => async (fold, context) => {
    const { sample, sweeps, tree } = work;
    const training = tree ? momentsWithout(tree, fold.index) : sampleWithout(work, fold);
    const heldOut = takeSample(sample, fold.entries);
    const scores: Float64Array[] = [];
    for (const { penalty, lambdas } of sweeps) {
      const loss = "products" in training ? new MomentLoss(training, sample.intercept) : new RowLoss(training);
      scores.push(scoreSolutions(await finish(solveAt(loss, penalty, lambdas), context), heldOut));
    }
    return scores;
  },
};

function listFolds(foldOfRow: Int32Array): Fold[] {
  const folds: number[][] = [];
  for (let entry = 0; entry < foldOfRow.length; entry++) {
    folds[foldOfRow[entry]] ??= [];
    folds[foldOfRow[entry]].push(entry);
  }
  return folds.filter(Boolean).map((entries, index) => ({ index, entries: Int32Array.from(entries) }));
}

async function momentTree(sample: Sample, folds: readonly Fold[], context: Context): Promise<Moments[]> {
  const leaves = await runTasks(
    momentsJob,
    sample,
    folds.map(({ entries }) => entries),
    context,
  );
  // Nodes 0 and 1 are never read, and keep these stand-ins.
  const tree = [...leaves, ...leaves];
  for (let node = folds.length - 1; node > 1; node--) tree[node] = mergeMoments([tree[2 * node], tree[2 * node + 1]]);
  return tree;
}

function scatter(scores: Float64Array, entries: Int32Array, outputs: number, byLambda: readonly Float64Array[]): void {
  for (const [index, values] of byLambda.entries()) {
    for (let k = 0; k < outputs; k++) {
      const first = index * entries.length * outputs + k;
      for (let i = 0; i < entries.length; i++) values[entries[i] * outputs + k] = scores[first + i * outputs];
    }
  }
}

/**
 * The held-out linear predictors at each lambda of each sweep, or nothing if the folds' moments would not fit in memory.
 * Tall Gaussian fits share one pass over the rows, where refitting takes one for each fold. Others share the design.
 */
export async function crossFitScores(
  sample: Sample,
  sweeps: readonly Sweep[],
  foldOfRow: Int32Array,
  context: Context,
): Promise<Float64Array[][] | undefined> {
  const { rows, width, outputs } = sample;
  const folds = listFolds(foldOfRow);
  const usesMoments = suitsMoments(sample);
  const room = usesMoments ? 2 * folds.length * (width + 1) ** 2 : 0;
  if (folds.length < 2 || room > Math.max(FREE_ROOM, 2 * rows.length * width)) return undefined;
  const work = usesMoments
    ? { sample, foldOfRow, sweeps, tree: await momentTree(sample, folds, context) }
    : { sample: writtenOut(sample), foldOfRow, sweeps };
  const heldOut = sweeps.map(({ lambdas }) => lambdas.map(() => new Float64Array(rows.length * outputs)));
  const onOutput = (bySweep: Float64Array[], fold: number): void => {
    for (const [sweep, scores] of bySweep.entries()) scatter(scores, folds[fold].entries, outputs, heldOut[sweep]);
  };
  await runTasks(foldPathsJob, work, folds, context, { stage: "Cross-validating", onOutput });
  return heldOut;
}
