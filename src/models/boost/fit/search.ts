import type { Phase } from "../../../execution/index.ts";
import { CANDIDATE, NODE } from "./kernel.ts";
import { searchLevels } from "./levels.ts";
import type { Plan } from "./plan.ts";
import { ORDER, type Workspace } from "./workspace.ts";

/** The place among the doubles of the node whose rows were summed (0), or of its sibling (1). */
export function nodePlace(plan: Plan, which: number): number {
  return plan.at.nodes / 8 + which * NODE.size;
}

/** The place among the doubles of the best split that a group of features offers that node. */
export function candidatePlace(plan: Plan, which: number, group: number): number {
  return plan.at.candidates / 8 + (2 * group + which) * CANDIDATE.size;
}

function mergeGroup(workspace: Workspace, group: number): void {
  const { plan, kernel, doubles, orders } = workspace;
  const summed = workspace.histogram(doubles[nodePlace(plan, 0) + NODE.slot]);
  const siblingSlot = doubles[nodePlace(plan, 1) + NODE.slot];
  for (let feature = plan.groups[group]; feature < plan.groups[group + 1]; feature++) {
    const { start, partStart, binCount } = plan.features[feature];
    const parent = siblingSlot < 0 ? 0 : workspace.histogram(siblingSlot) + start;
    kernel.merge(plan.at.parts, orders[ORDER.partCount], partStart, binCount, summed + start, parent);
  }
}

/** Searches a group of features, and raises the node's entry of `knownGains` to what they reach. */
function searchGroup(workspace: Workspace, which: number, group: number, knownGains: Float64Array): void {
  const { site, plan, kernel, doubles, bytes } = workspace;
  const node = nodePlace(plan, which);
  if (doubles[node + NODE.isWanted] === 0) return;
  const histogram = workspace.histogram(doubles[node + NODE.slot]);
  const candidate = candidatePlace(plan, which, group);
  kernel.beginSearch(8 * node, 8 * candidate, knownGains[which]);
  for (let feature = plan.groups[group]; feature < plan.groups[group + 1]; feature++) {
    if (bytes[plan.at.isChosen + feature] === 0) continue;
    const { isCategorical, start, binCount } = plan.features[feature];
    if (isCategorical) {
      const cut = searchLevels(workspace, feature, histogram);
      if (cut > 0) doubles[candidate + CANDIDATE.cut] = cut;
    } else kernel.searchThresholds(feature, histogram + start, binCount, site.settings.directions[feature]);
  }
  knownGains[which] = Math.max(knownGains[which], doubles[candidate + CANDIDATE.gain]);
}

/** For each group of features: merges the threads' histograms, subtracts for the sibling, and searches both nodes. */
export function searchPhase(workspace: Workspace): Phase {
  const { plan, orders } = workspace;
  const knownGains = new Float64Array(2);
  return {
    chunks: plan.groups.length - 1,
    begin(): void {
      workspace.adoptScales();
      knownGains[0] = 0;
      knownGains[1] = 0;
    },
    work(group: number): void {
      if (orders[ORDER.partCount] > 0) mergeGroup(workspace, group);
      searchGroup(workspace, 0, group, knownGains);
      searchGroup(workspace, 1, group, knownGains);
    },
  };
}
