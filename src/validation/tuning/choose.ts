import { FoldwiseError, quote } from "../../common/index.ts";
import { familyOf, type LearnerSpec } from "../../learner/index.ts";
import { compareStepSimplicity } from "../../steps/index.ts";
import { lossOf, type Scoring } from "../engine/score.ts";
import { groupPositions } from "../engine/teams.ts";

/** "best" takes the best score, and "oneSE" the simplest candidate within one standard error of it. */
export type Rule = "best" | "oneSE";

/** Scores this close, relatively, differ only by the order in which their folds were added. */
const TIE = 1e-12;

/** Positions from the simplest candidate on: formulas and kinds of step as listed, then by the steps' and family's order. */
function simplestFirst(specs: readonly LearnerSpec[]): number[] {
  const family = familyOf(specs[0]);
  const bySimplicity = (first: number, second: number): number => {
    const [one, other] = [specs[first].options, specs[second].options];
    return compareStepSimplicity(one.steps, other.steps) || (family.compareSimplicity?.(one, other) ?? 0);
  };
  const outline = ({ formula, options }: LearnerSpec): string =>
    JSON.stringify([formula, options.steps?.map(({ step }) => step)]);
  return groupPositions(specs, outline).flatMap((alike) => alike.sort(bySimplicity));
}

/** The positions of the best candidate, the simplest of any that tie, and of the one that the one-SE rule takes. */
export function choose(specs: readonly LearnerSpec[], { metric, scores }: Scoring): Record<Rule, number> {
  const order = simplestFirst(specs).filter((index) => !Number.isNaN(scores[index].mean));
  if (order.length === 0 && specs.length > 1) throw undefinedMetric(metric.name);
  const losses = scores.map(({ mean }) => lossOf(mean, metric));
  const least = losses.reduce((smaller, loss) => Math.min(smaller, loss));
  const simplestWithin = (margin: number): number =>
    order.find((index) => losses[index] === least || losses[index] - least <= margin + TIE * Math.abs(least)) ?? 0;
  const best = simplestWithin(0);
  return { best, oneSE: simplestWithin(scores[best].se || 0) };
}

export function undefinedMetric(name: string): FoldwiseError {
  const problem = `The metric ${quote(name)} is undefined for every candidate on these held-out rows.`;
  return new FoldwiseError("too-little-data", `${problem} Choose another metric, or use more rows.`);
}
