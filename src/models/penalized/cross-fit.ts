import { allRows } from "../../common/index.ts";
import { type Context, type Job, runTasks } from "../../execution/index.ts";
import type { Training } from "../../learner/index.ts";
import { scoreSolutions } from "./held-out.ts";
import { suitsMoments, takePlannedTree } from "./loss/choose.ts";
import { entriesByFold, type MomentTree, momentsWithout, momentTree } from "./loss/fold-moments.ts";
import { MomentLoss } from "./loss/moment-loss.ts";
import { RowLoss } from "./loss/row-loss.ts";
import { type Sample, takeSample, writtenOut } from "./loss/sample.ts";
import { finish, solveAt } from "./path.ts";
import type { Penalty } from "./solver/solver.ts";

/** Candidates that one path serves. */
export interface Sweep {
  readonly penalty: Penalty;
  readonly lambdas: readonly number[];
}

interface FoldWork {
  readonly sample: Sample;
  readonly foldOfRow: Int32Array;
  readonly sweeps: readonly Sweep[];
  readonly tree?: MomentTree;
}

interface Fold {
  readonly index: number;
  readonly entries: Int32Array;
}

function sampleWithout({ sample, foldOfRow }: FoldWork, { entries }: Fold): Sample {
  const kept = allRows(foldOfRow.length).filter((entry) => foldOfRow[entry] !== foldOfRow[entries[0]]);
  return takeSample(sample, kept);
}

/** For each sweep, the linear predictors of a fold's rows at one lambda after another. */
export const foldPathsJob: Job<FoldWork, Fold, Float64Array[]> = {
  name: "penalized.paths",
  local: true,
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
  training: Training,
  sample: Sample,
  sweeps: readonly Sweep[],
  foldOfRow: Int32Array,
  context: Context,
): Promise<Float64Array[][] | undefined> {
  const { rows, outputs } = sample;
  const folds = entriesByFold(foldOfRow);
  const usesMoments = suitsMoments(sample);
  const tree = usesMoments
    ? (takePlannedTree(training, foldOfRow) ?? (await momentTree(sample, folds, context)))
    : undefined;
  if (folds.length < 2 || (usesMoments && tree === undefined)) return undefined;
  const work = { sample: usesMoments ? sample : writtenOut(sample), foldOfRow, sweeps, tree };
  const tasks = folds.map((entries, index) => ({ index, entries }));
  const heldOut = sweeps.map(({ lambdas }) => lambdas.map(() => new Float64Array(rows.length * outputs)));
  const onOutput = (bySweep: Float64Array[], fold: number): void => {
    for (const [sweep, scores] of bySweep.entries()) scatter(scores, folds[fold], outputs, heldOut[sweep]);
  };
  await runTasks(foldPathsJob, work, tasks, context, { stage: "Cross-validating", onOutput });
  return heldOut;
}
