import type { Frame } from "../../formula/index.ts";
import type { Training } from "../../learner/index.ts";
import type { TreeNode, TreeRule, TreeSplit } from "../../models/tree/index.ts";
import { thresholdBetween } from "../../models/tree/index.ts";

export type Impurity = "squares" | "gini" | "entropy" | "deviance";

/** The error that is left after each cut, from the lowest cut up. */
export interface SplitErrors {
  readonly cuts: number[];
  readonly errors: number[];
  /** Of the node as it is. */
  readonly whole: number;
}

/** Whether a row goes left, or `undefined` if the rule cannot tell. */
function tester(rule: TreeRule, { layout, values }: Frame): (row: number) => boolean | undefined {
  const position = layout.features.findIndex(({ name }) => name === rule.feature);
  const [feature, column] = [layout.features[position], values[position] ?? []];
  if ("threshold" in rule) {
    return (row) =>
      Number.isNaN(column[row] ?? NaN) ? undefined : column[row] < rule.threshold === (rule.left === "<");
  }
  const [left, right] = [new Set(rule.leftLevels), new Set(rule.rightLevels)];
  const levels = feature?.kind === "categorical" ? feature.levels : [];
  const sides = levels.map((level) => (left.has(level) ? true : right.has(level) ? false : undefined));
  return (row) => sides[column[row]];
}

/** The entries of the training rows that reach the node at `position`. */
export function entriesAt(nodes: readonly TreeNode[], position: number, { frame, rows }: Training): number[] {
  let entries = [...rows.keys()];
  for (
    let child = position, parent = nodes[child].parent;
    parent !== null;
    child = parent, parent = nodes[child].parent
  ) {
    const split = nodes[parent].split as TreeSplit;
    const tests = [split, ...split.surrogates].map((rule) => tester(rule, frame));
    const fallback = split.missing === "stop" ? undefined : split.missing === "left";
    const goesLeft = (row: number): boolean | undefined =>
      tests.find((test) => test(row) !== undefined)?.(row) ?? fallback;
    entries = entries.filter((entry) => goesLeft(rows[entry]) === (child === split.children[0]));
  }
  return entries;
}

/** From the weight in each class, or for squares from the sums of w, wy and wy². */
function errorOf(sums: Float64Array, impurity: Impurity): number {
  if (impurity === "squares") return sums[2] - (sums[1] * sums[1]) / sums[0];
  let [weight, total] = [0, 0];
  for (const sum of sums) weight += sum;
  for (const sum of sums)
    if (sum > 0) total += impurity === "gini" ? sum * (1 - sum / weight) : -sum * Math.log(sum / weight);
  return impurity === "deviance" ? 2 * total : total;
}

/** Rows that lack the value gain nothing from a cut, which is how the tree compares columns. */
export function splitErrors(
  values: Float64Array,
  entries: readonly number[],
  training: Training,
  impurity: Impurity,
): SplitErrors {
  const { rows, response, weights, target } = training;
  const centre = response[entries[0]];
  const add = (sums: Float64Array, entry: number, sign: number): Float64Array => {
    const [weight, value] = [sign * (weights?.[entry] ?? 1), response[entry] - centre];
    if (impurity !== "squares") sums[response[entry]] += weight;
    else for (let power = 0, term = weight; power < 3; power++, term *= value) sums[power] += term;
    return sums;
  };
  const sumsOf = (some: readonly number[]): Float64Array =>
    some.reduce<Float64Array>((sums, entry) => add(sums, entry, 1), new Float64Array(target.classes.length || 3));
  const known = entries
    .filter((entry) => !Number.isNaN(values[rows[entry]]))
    .sort((a, b) => values[rows[a]] - values[rows[b]]);
  const [left, right] = [sumsOf([]), sumsOf(known)];
  const whole = errorOf(sumsOf(entries), impurity);
  const untouched = whole - errorOf(right, impurity);
  const [cuts, errors]: number[][] = [[], []];
  for (let place = 0; place < known.length - 1; place++) {
    add(left, known[place], 1);
    add(right, known[place], -1);
    const [value, next] = [values[rows[known[place]]], values[rows[known[place + 1]]]];
    if (value === next) continue;
    cuts.push(thresholdBetween(value, next));
    errors.push(untouched + errorOf(left, impurity) + errorOf(right, impurity));
  }
  return { cuts, errors, whole };
}
