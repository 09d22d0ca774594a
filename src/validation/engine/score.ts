import { mean, variance } from "../../math/index.ts";
import { type Metric, type Scored, takeScored } from "../../metrics/index.ts";

/** One metric over the folds. An undefined score is NaN. */
export interface Score {
  /** The mean of `folds`, or `pooled` where single folds cannot be scored. */
  readonly mean: number;
  /** The standard error of `mean`. */
  readonly se: number;
  /** The score of all held-out predictions together. */
  readonly pooled: number;
  /** The score of each fold. */
  readonly folds: readonly number[];
}

/** One metric for several candidates, all worked out the same way. */
export interface Scoring {
  readonly metric: Metric;
  readonly scores: readonly Score[];
  /** For each candidate, values that vary as its fold scores would, in the same order for all. */
  readonly replicates: readonly (readonly number[])[];
  readonly isPooled: boolean;
}

/** Held-out predictions: fold `f` runs from `starts[f]` to `starts[f + 1]`. */
export interface Folded {
  readonly candidates: readonly Scored[];
  readonly starts: Int32Array;
  /** How much each fold counts in the mean. By default all count alike. */
  readonly foldWeights?: Float64Array;
}

/** Each block costs a pass over the rows. The counts are prime, so that rows with a short period spread over all. */
function mostBlocks(rowCount: number): number {
  return rowCount <= 2000 ? 53 : 11;
}

export function scoreFolds(folded: Folded, metrics: readonly Metric[]): Scoring[] {
  const { candidates, starts, foldWeights } = folded;
  const scores = metrics.map((): Score[] => []);
  for (const scored of candidates) {
    for (const [index, folds] of scoreEachFold(scored, starts, metrics).entries()) {
      const pooled = folds.length === 1 ? folds[0] : metrics[index].score(scored);
      scores[index].push({ ...average(folds, foldWeights), pooled, folds });
    }
  }
  const pooledMetrics = metrics.filter((_, index) => needsPooling(scores[index], starts));
  const jackknifed = candidates.map((scored) => leaveBlocksOut(scored, starts, pooledMetrics));
  return metrics.map((metric, index) => {
    const position = pooledMetrics.indexOf(metric);
    if (position >= 0)
      return pool(
        metric,
        scores[index],
        jackknifed.map((byMetric) => byMetric[position]),
      );
    return { metric, scores: scores[index], replicates: scores[index].map(({ folds }) => folds), isPooled: false };
  });
}

/** For each metric, the score of each fold. */
function scoreEachFold(scored: Scored, starts: Int32Array, metrics: readonly Metric[]): number[][] {
  const scores = metrics.map((): number[] => []);
  for (let fold = 0; fold + 1 < starts.length; fold++) {
    const slice = sliceScored(scored, starts[fold], starts[fold + 1]);
    for (let index = 0; index < metrics.length; index++) scores[index].push(metrics[index].score(slice));
  }
  return scores;
}

function sliceScored(scored: Scored, start: number, end: number): Scored {
  const { task, classes, positive } = scored;
  return {
    task,
    actual: scored.actual.subarray(start, end),
    predicted: scored.predicted.subarray(start, end),
    probabilities: scored.probabilities?.subarray(start * classes.length, end * classes.length),
    classes,
    positive,
    weights: scored.weights?.subarray(start, end),
  };
}

function average(values: readonly number[], weights?: Float64Array): Pick<Score, "mean" | "se"> {
  if (weights === undefined) return { mean: mean(values), se: Math.sqrt(variance(values) / values.length) };
  const total = weights.reduce((sum, weight) => sum + weight);
  const centre = values.reduce((sum, value, index) => sum + weights[index] * value, 0) / total;
  const spread = values.reduce((sum, value, index) => sum + weights[index] * (value - centre) ** 2, 0) / total;
  return { mean: centre, se: Math.sqrt(spread / (values.length - 1)) };
}

/** A mean over folds is of no use if some are undefined, or if they are single rows, whose mean RMSE is the MAE. */
function needsPooling(scores: readonly Score[], starts: Int32Array): boolean {
  const foldCount = starts.length - 1;
  const areSingleRows = starts[foldCount] === foldCount;
  const misleads = ({ mean, pooled }: Score): boolean =>
    Number.isNaN(mean) ? !Number.isNaN(pooled) : areSingleRows && Math.abs(mean - pooled) > 1e-9 * Math.abs(pooled);
  return foldCount === 1 || scores.some(misleads);
}

/** For each metric, the pooled score without each block in turn. Blocks are made of folds, or of a lone fold's rows. */
function leaveBlocksOut(scored: Scored, starts: Int32Array, metrics: readonly Metric[]): number[][] {
  const scores = metrics.map((): number[] => []);
  const rowCount = scored.actual.length;
  const byRow = starts.length === 2;
  const unitCount = byRow ? rowCount : starts.length - 1;
  const blockCount = metrics.length > 0 && unitCount > 1 ? Math.min(mostBlocks(rowCount), unitCount) : 0;
  const kept = new Int32Array(blockCount > 0 ? rowCount : 0);
  for (let block = 0; block < blockCount; block++) {
    let count = 0;
    for (let row = 0, fold = 0; row < rowCount; row++) {
      if (row === starts[fold + 1]) fold++;
      if ((byRow ? row : fold) % blockCount !== block) kept[count++] = row;
    }
    const rest = takeScored(scored, kept.subarray(0, count));
    for (const [index, metric] of metrics.entries()) scores[index].push(metric.score(rest));
  }
  return scores;
}

/** Tukey's pseudo-values stand in for fold scores. For a score that is a plain mean they are the blocks' own. */
function pool(metric: Metric, byFold: readonly Score[], withoutBlocks: readonly number[][]): Scoring {
  const replicates = byFold.map(({ pooled }, candidate) =>
    withoutBlocks[candidate].map((rest, _, all) => pooled + (all.length - 1) * (pooled - rest)),
  );
  const scores = byFold.map((score, index) => ({ ...score, mean: score.pooled, se: average(replicates[index]).se }));
  return { metric, scores, replicates, isPooled: true };
}

/** Efron's (1983) .632 estimate. A bootstrap sample holds about that share of the distinct rows. */
export function mixWithTraining(outOfBag: Scoring, training: readonly number[]): Scoring {
  const share = 1 - Math.exp(-1);
  const mixer =
    (candidate: number) =>
    (value: number): number =>
      share * value + (1 - share) * training[candidate];
  const scores = outOfBag.scores.map(({ mean, se, pooled, folds }, candidate) => {
    const mix = mixer(candidate);
    return { mean: mix(mean), se: share * se, pooled: mix(pooled), folds: folds.map(mix) };
  });
  return { ...outOfBag, scores, replicates: outOfBag.replicates.map((values, index) => values.map(mixer(index))) };
}

/** A score as a loss: lower is better, and an undefined one is worst. */
export function lossOf(score: number, { direction }: Pick<Metric, "direction">): number {
  if (Number.isNaN(score)) return Infinity;
  return direction === "minimize" ? score : -score;
}
