import { binomialInterval } from "../math/index.ts";
import type { Interval } from "./interval.ts";
import type { Scored } from "./scored.ts";
import { tally } from "./tally.ts";

/** Clopper and Pearson's interval, for a built-in metric that is a plain share of some rows. */
export function exactInterval(name: string, scored: Scored, level: number): Interval | undefined {
  if (scored.task === "regression" || scored.weights) return undefined;
  const { actual, predicted, correct, total } = tally(scored);
  const right = correct.reduce((sum, count) => sum + count);
  const shares = new Map([
    ["accuracy", [right, total]],
    ["errorRate", [total - right, total]],
  ]);
  if (scored.positive >= 0) {
    const [positives, called, hits] = [actual, predicted, correct].map((counts) => counts[scored.positive]);
    shares.set("sensitivity", [hits, positives]).set("recall", [hits, positives]).set("precision", [hits, called]);
    shares.set("specificity", [total - positives - (called - hits), total - positives]);
  }
  const [successes, trials] = shares.get(name) ?? [0, 0];
  return trials > 0 ? { ...binomialInterval(successes, trials, level), level } : undefined;
}
