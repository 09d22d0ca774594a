import { counted, FoldwiseError, gather } from "../../common/index.ts";
import type { Context } from "../../execution/index.ts";
import { type Metric, type Scored, takeScored } from "../../metrics/index.ts";
import { kFold, listedResamples, type Resampling, resolvePlan, type Source } from "../../resampling/index.ts";
import type { Failure } from "./forecast.ts";
import { type Contest, type HeldOutPredictions, predictHeldOut } from "./predict.ts";
import { type Folded, mixWithTraining, type Score, type Scoring, scoreFolds } from "./score.ts";
import type { Setting } from "./setting.ts";

/** How candidates are to be judged. */
export interface Protocol {
  readonly plan: Resampling;
  /** The user did not choose the plan for these rows. */
  readonly mayShrink: boolean;
  readonly metrics: readonly Metric[];
  readonly averageBy?: "folds" | "rows";
}

/** The scores of the candidates that could be fitted. */
export interface Assessment extends HeldOutPredictions {
  readonly setting: Setting;
  /** The plan as it was carried out. */
  readonly plan: Resampling;
  /** The positions of the candidates that were scored, in the order of each scoring. */
  readonly finishers: readonly number[];
  readonly scorings: readonly Scoring[];
  /** For each finisher, its pooled held-out predictions beside the truth. */
  readonly scored: readonly Scored[];
  /** The number of distinct rows that were scored. */
  readonly rowCount: number;
  readonly notes: readonly string[];
}

export function planOrDefault(plan: Resampling | undefined): Pick<Protocol, "plan" | "mayShrink"> {
  return { plan: plan ?? kFold(10), mayShrink: plan === undefined };
}

export function sourceOf(setting: Setting, { mayShrink }: Pick<Protocol, "mayShrink">): Source {
  const response = { column: setting.response, isClasses: setting.target.task === "classification" };
  return { ...setting, response, mayShrink };
}

/** Resamples the candidates on the same folds, and scores them on the same rows. Throws if none can be fitted. */
export async function assess(contest: Contest, protocol: Protocol, context: Context): Promise<Assessment> {
  const { setting } = contest;
  const { plan, metrics } = protocol;
  const resamples = resolvePlan(plan, sourceOf(setting, protocol));
  const predictions = await predictHeldOut({ ...contest, isOutOfBag: plan.method === "outOfBag" }, resamples, context);
  const { finishers, folded, rows } = foldUp(predictions, setting);
  const foldWeights = protocol.averageBy === "rows" ? weightsOfFolds(folded) : undefined;
  let scorings = scoreFolds({ ...folded, foldWeights }, metrics);
  if (plan.method === "bootstraps" && plan.estimate === ".632") {
    const specs = finishers.map((index) => contest.specs[index]);
    const training = await trainingScores({ ...contest, specs }, metrics, context);
    scorings = scorings.map((scoring, index) => mixWithTraining(scoring, training[index]));
  }
  const { rowCount: tableRowCount } = setting.table;
  const rowCount = countDistinct(rows, tableRowCount);
  const unpredicted =
    rows === predictions.heldOut.rows ? 0 : countDistinct(predictions.heldOut.rows, tableRowCount) - rowCount;
  const notes = [...unscoredNotes(unpredicted, plan), ...(folded.starts.length > 2 ? poolingNotes(scorings) : [])];
  const carriedOut =
    plan.method === "kFold" && resamples.kind === "partitions" ? { ...plan, k: resamples.foldCount } : plan;
  return { ...predictions, setting, plan: carriedOut, finishers, scorings, scored: folded.candidates, rowCount, notes };
}

/** For each metric and candidate, the score of a fit to all rows on those same rows. */
export async function trainingScores(
  contest: Contest,
  metrics: readonly Metric[],
  context: Context,
): Promise<number[][]> {
  const { setting, specs } = contest;
  const everything = listedResamples([{ train: setting.rows, heldOut: setting.rows }]);
  const { finishers, folded } = foldUp(await predictHeldOut(contest, everything, context), setting);
  return metrics.map((metric) => {
    const scores = specs.map(() => Number.NaN);
    for (const [position, index] of finishers.entries()) scores[index] = metric.score(folded.candidates[position]);
    return scores;
  });
}

/** Sets predictions beside the truth, keeping the rows that every finisher has predicted and `isGap` does not mark. */
export function foldUp(
  { heldOut, records }: HeldOutPredictions,
  { target, actual, weights }: Setting,
  isGap: Uint8Array = new Uint8Array(heldOut.rows.length),
): { finishers: number[]; folded: Folded; rows: Int32Array } {
  const finishers = records.flatMap(({ failure }, index) => (failure ? [] : [index]));
  if (finishers.length === 0) {
    const { code, message } = records[0].failure as Failure;
    throw new FoldwiseError(code, message);
  }
  const { task, classes, positive } = target;
  const truth = {
    task,
    classes,
    positive,
    actual: gather(actual, heldOut.rows),
    weights: weights && gather(weights, heldOut.rows),
  };
  const candidates = finishers.map((index): Scored => {
    const { predicted, probabilities } = records[index];
    return { ...truth, predicted, probabilities };
  });
  for (const { predicted } of candidates) markGaps(predicted, isGap);
  if (!isGap.includes(1)) return { finishers, folded: { candidates, starts: heldOut.starts }, rows: heldOut.rows };
  const { kept, starts } = closeGaps(isGap, heldOut.starts);
  const folded = { candidates: candidates.map((scored) => takeScored(scored, kept)), starts };
  return { finishers, folded, rows: gather(heldOut.rows, kept) };
}

function markGaps(predicted: Float64Array, isGap: Uint8Array): void {
  for (let place = 0; place < predicted.length; place++) if (Number.isNaN(predicted[place])) isGap[place] = 1;
}

/** The places without a gap, and where each fold that still has any starts among them. */
function closeGaps(isGap: Uint8Array, oldStarts: Int32Array): { kept: number[]; starts: Int32Array } {
  const kept: number[] = [];
  const starts = [0];
  for (let fold = 0; fold + 1 < oldStarts.length; fold++) {
    for (let place = oldStarts[fold]; place < oldStarts[fold + 1]; place++) if (!isGap[place]) kept.push(place);
    if (kept.length !== starts.at(-1)) starts.push(kept.length);
  }
  if (kept.length > 0) return { kept, starts: Int32Array.from(starts) };
  throw new FoldwiseError(
    "too-little-data",
    "No held-out row could be predicted. If values are missing, add impute().",
  );
}

function weightsOfFolds({ candidates: [{ weights }], starts }: Folded): Float64Array {
  return Float64Array.from(starts.subarray(1), (end, fold) =>
    weights ? weights.subarray(starts[fold], end).reduce((sum, weight) => sum + weight) : end - starts[fold],
  );
}

function countDistinct(rows: Int32Array, rowCount: number): number {
  const isSeen = new Uint8Array(rowCount);
  let count = 0;
  for (let place = 0; place < rows.length; place++) {
    count += 1 - isSeen[rows[place]];
    isSeen[rows[place]] = 1;
  }
  return count;
}

function unscoredNotes(count: number, plan: Resampling): string[] {
  const reason =
    plan.method === "outOfBag" ? "never out of bag" : "without a prediction, as when a predictor is missing";
  return count === 0 ? [] : [`The scores leave out ${counted(count, "row")} ${reason}.`];
}

export function poolingNotes(scorings: readonly Scoring[]): string[] {
  const names = scorings.filter(({ isPooled }) => isPooled).map(({ metric }) => metric.name);
  if (names.length === 0) return [];
  return [
    `Scored on the pooled predictions, because some folds are too small, or lack or never predict a class: ${names.join(", ")}.`,
  ];
}

/** The scores of one finisher, by the name of the metric. */
export function scoresByName({ scorings }: Assessment, finisher: number): Record<string, Score> {
  return Object.fromEntries(scorings.map(({ metric, scores }) => [metric.name, scores[finisher]]));
}
