import { FoldwiseError, quote } from "../common/index.ts";
import { type CustomMetric, type MetricName, metricNames, resolveMetric } from "./catalogue.ts";
import { type ClassScores, checkProbabilities, oneClassOf, type PredictedValues, scoredOf } from "./inputs.ts";
import type { Scored } from "./scored.ts";

const OF_RANKS: readonly string[] = ["auc", "averagePrecision"];
const OF_PROBABILITIES: readonly string[] = ["logLoss", "brier"];

/** One metric of predictions made anywhere. With `scores`, a row is predicted positive from a score of 0.5. */
export function scorePredictions(metric: MetricName | CustomMetric, given: PredictedValues | ClassScores): number {
  const hasScores = typeof given === "object" && given !== null && "scores" in given;
  const resolved = resolveMetric(metric, hasScores ? "classification" : taskFor(metric));
  const builtIn = typeof metric === "string" ? metric : "";
  if (hasScores) return resolved.score(scoredOfScores(given, !OF_RANKS.includes(builtIn)));
  if (OF_RANKS.includes(builtIn) || OF_PROBABILITIES.includes(builtIn)) {
    const needed = "the positive class's probabilities: give { actual, scores }";
    throw new FoldwiseError("bad-option", `The metric ${quote(builtIn)} needs ${needed}.`);
  }
  return resolved.score(scoredOf("scorePredictions", given, resolved.task));
}

function taskFor(metric: MetricName | CustomMetric): Scored["task"] {
  if (typeof metric !== "string") return metric?.task ?? "regression";
  return metricNames("regression").includes(metric) ? "regression" : "classification";
}

function scoredOfScores(given: ClassScores, mustBeProbabilities: boolean): Scored {
  const { isPositive, scores, weights, positive } = oneClassOf("scorePredictions", given, undefined);
  if (mustBeProbabilities) checkProbabilities("This metric", scores);
  const probabilities = new Float64Array(2 * scores.length);
  for (let row = 0; row < scores.length; row++) {
    probabilities[2 * row] = 1 - scores[row];
    probabilities[2 * row + 1] = scores[row];
  }
  const [actual, predicted] = [new Float64Array(isPositive), scores.map((score) => Number(score >= 0.5))];
  const classes = [`not ${positive}`, positive];
  return { task: "classification", actual, predicted, probabilities, classes, positive: 1, weights };
}
