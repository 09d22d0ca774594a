import type { Feature } from "../../formula/index.ts";
import type { ModelFit } from "../../learner/index.ts";
import { type Label, MILLISECONDS_PER_DAY } from "../../table/index.ts";
import { FEATURE_SHIFT, FIRST, LEAF, levelsOnSide, NEITHER, SIDE_MASK } from "./flat/trees.ts";
import { largestAt } from "./grow/class-criteria.ts";
import type { TreeOptions } from "./options.ts";
import { outputWidth, type TreeState } from "./state.ts";

/** A test on one feature. A row goes left when `feature left threshold` holds, or its level is in `leftLevels`. */
export type TreeRule =
  | { readonly feature: string; readonly left: "<" | ">="; readonly threshold: number; readonly isDate: boolean }
  | { readonly feature: string; readonly leftLevels: readonly Label[]; readonly rightLevels: readonly Label[] };

/** How a node divides its rows. */
export type TreeSplit = TreeRule & {
  /** The children's positions in `nodes`, left first. */
  readonly children: readonly [number, number];
  /** The impurity that it removes. */
  readonly gain: number;
  /** The `cp` at which it is pruned. */
  readonly complexity: number;
  /** Tried in order when the rule cannot tell. `agreement` is rpart's adjusted one. */
  readonly surrogates: readonly (TreeRule & { readonly agreement: number })[];
  /** Where a row goes when they cannot tell either. */
  readonly missing: "left" | "right" | "stop";
};

/** One node of a fitted tree. */
export interface TreeNode {
  /** rpart's number: the children of i are 2i and 2i + 1. A tree deeper than 52 is numbered in order instead. */
  readonly id: number;
  readonly depth: number;
  /** The parent's position in `nodes`, or `null` at the root. */
  readonly parent: number | null;
  /** The test that leads here from the parent, as printed. */
  readonly condition: string;
  readonly count: number;
  readonly weight: number;
  readonly deviance: number;
  /** The weight outside the node's class. In regression, the deviance. */
  readonly loss: number;
  /** The class, or the mean on the formula's scale. */
  readonly value: Label;
  /** What `predict` gives for a row that ends here. */
  readonly prediction: Label;
  /** One for each class, in order. */
  readonly probabilities?: readonly number[];
  /** Absent from a leaf. */
  readonly split?: TreeSplit;
}

export const DEEPEST_NUMBERED = 52;

export function thresholdText(threshold: number, isDate: boolean): string {
  const date = new Date(Math.round(threshold * MILLISECONDS_PER_DAY));
  if (isDate && !Number.isNaN(date.getTime())) return date.toISOString().replace(/(T00:00)?:00\.000Z|\.000Z|Z/, "");
  // Seven digits, as R prints, but enough to tell large whole numbers apart.
  return String(Number(threshold.toPrecision(Math.abs(threshold) < 1e6 ? 7 : 15)));
}

function conditionText(rule: TreeRule, isLeft: boolean): string {
  if ("leftLevels" in rule) return `${rule.feature}=${(isLeft ? rule.leftLevels : rule.rightLevels).join(",")}`;
  return `${rule.feature}${(rule.left === "<") === isLeft ? "< " : ">="}${thresholdText(rule.threshold, rule.isDate)}`;
}

function ruleOf(feature: Feature, value: number, leftSide: number, levelLists: Int32Array): TreeRule {
  if (feature.kind === "numeric") {
    return { feature: feature.name, left: leftSide === FIRST ? "<" : ">=", threshold: value, isDate: feature.isDate };
  }
  const levels = (side: number): Label[] => levelsOnSide(levelLists, value, side).map((level) => feature.levels[level]);
  return { feature: feature.name, leftLevels: levels(leftSide), rightLevels: levels(1 - leftSide) };
}

function splitOf(state: TreeState, features: readonly Feature[], node: number, positions: Int32Array): TreeSplit {
  const { splits, children, values, levelLists, surrogates } = state.trees;
  const flip = state.flips[node];
  const standIns: TreeSplit["surrogates"][number][] = [];
  for (let index = surrogates?.starts[node] ?? 0; surrogates && index < surrogates.starts[node + 1]; index++) {
    const split = surrogates.splits[index];
    const rule = ruleOf(features[split >> FEATURE_SHIFT], surrogates.values[index], flip ^ (split & 1), levelLists);
    standIns.push({ ...rule, agreement: state.agreements[index] });
  }
  const missing = splits[node] & SIDE_MASK;
  return {
    ...ruleOf(features[splits[node] >> FEATURE_SHIFT], values[node], flip, levelLists),
    children: [positions[children[node] + flip], positions[children[node] + 1 - flip]],
    gain: state.gains[node],
    complexity: state.complexities[node],
    surrogates: standIns,
    missing: missing === NEITHER ? "stop" : missing === flip ? "left" : "right",
  };
}

interface Visit {
  readonly node: number;
  readonly id: number;
  readonly depth: number;
  readonly parent: number | null;
}

function visitInOrder({ trees: { splits, children }, flips }: TreeState): Visit[] {
  const visits: Visit[] = [];
  const pending: Visit[] = [{ node: 0, id: 1, depth: 0, parent: null }];
  for (let visit = pending.pop(); visit !== undefined; visit = pending.pop()) {
    const { node, id, depth } = visit;
    const parent = visits.push(visit) - 1;
    if (splits[node] === LEAF) continue;
    for (const right of [1, 0]) {
      pending.push({ node: children[node] + (right ^ flips[node]), id: 2 * id + right, depth: depth + 1, parent });
    }
  }
  return visits;
}

/** The nodes depth first, left child first. */
export function listNodes({ state, layout, target, toResponseScale }: ModelFit<TreeOptions, TreeState>): TreeNode[] {
  const visits = visitInOrder(state);
  const positions = new Int32Array(visits.length);
  for (const [position, { node }] of visits.entries()) positions[node] = position;
  const isNumbered = visits.every(({ depth }) => depth <= DEEPEST_NUMBERED);
  const width = outputWidth(state);
  const predictions = target.task === "regression" ? toResponseScale(state.outputs.slice()) : undefined;
  const nodes: TreeNode[] = [];
  for (const [position, { node, id, depth, parent }] of visits.entries()) {
    const outputs = Array.from(state.outputs.subarray(node * width, (node + 1) * width));
    const value = predictions ? outputs[0] : target.classes[largestAt(outputs)];
    nodes.push({
      id: isNumbered ? id : position + 1,
      depth,
      parent,
      condition: parent === null ? "root" : conditionText(nodes[parent].split as TreeSplit, position === parent + 1),
      count: state.counts[node],
      weight: state.weights[node],
      deviance: state.deviances[node],
      loss: state.losses[node],
      value,
      prediction: predictions?.[node] ?? value,
      ...(predictions ? {} : { probabilities: outputs }),
      ...(state.trees.splits[node] === LEAF ? {} : { split: splitOf(state, layout.features, node, positions) }),
    });
  }
  return nodes;
}
