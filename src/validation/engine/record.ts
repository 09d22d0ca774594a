import { FoldwiseError, formatCount } from "../../common/index.ts";
import type { Target, UnseenLevel } from "../../learner/index.ts";
import type { HeldOutRows } from "../../resampling/index.ts";
import type { Attempt, Failure, Forecast } from "./forecast.ts";

/** All that one candidate predicted, in the order of the held-out rows. */
export interface HeldOutRecord extends Forecast {
  /** By resample. */
  readonly unseen: (readonly UnseenLevel[] | undefined)[];
  /** By resample: the options that a tuned learner chose. */
  readonly chosen: (object | undefined)[];
  failure?: Failure & { readonly resample: number };
}

const MOST_PREDICTIONS = 1_000_000_000;

export function checkPredictionCount(count: number): void {
  if (count <= MOST_PREDICTIONS) return;
  const problem = `This would hold ${formatCount(count)} predicted numbers, and the limit is ${formatCount(MOST_PREDICTIONS)}.`;
  throw new FoldwiseError("limit-exceeded", `${problem} Use fewer candidates, repeats or held-out rows.`);
}

export function emptyRecords(count: number, { rows }: HeldOutRows, { classes }: Target): HeldOutRecord[] {
  checkPredictionCount(count * rows.length * (1 + classes.length));
  return Array.from({ length: count }, () => ({
    predicted: new Float64Array(rows.length),
    probabilities: classes.length > 0 ? new Float64Array(rows.length * classes.length) : undefined,
    unseen: [],
    chosen: [],
  }));
}

/** Attempts arrive in any order. Keeping the earliest failure makes the message the same on any number of threads. */
export function enter(record: HeldOutRecord, attempt: Attempt, resample: number, { starts }: HeldOutRows): void {
  if ("failure" in attempt) {
    if (resample >= (record.failure?.resample ?? Infinity)) return;
    const { code, message } = attempt.failure;
    const place =
      starts.length > 2 ? `In fold ${formatCount(resample + 1)} of ${formatCount(starts.length - 1)}: ` : "";
    record.failure = { code, message: place + message, resample };
    return;
  }
  const { predicted, probabilities } = record;
  predicted.set(attempt.predicted, starts[resample]);
  probabilities?.set(attempt.probabilities ?? [], (starts[resample] * probabilities.length) / predicted.length);
  if (attempt.unseen.length > 0) record.unseen[resample] = attempt.unseen;
  if (attempt.chosen) record.chosen[resample] = attempt.chosen;
}
