import type { Phase } from "./crew.ts";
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

function searchGroup(workspace: Workspace, which: number, group: number): void {
  const { site, plan, kernel, doubles, bytes } = workspace;
  const node = nodePlace(plan, which);
  if (doubles[node + NODE.isWanted] === 0) return;
  const histogram = workspace.histogram(doubles[node + NODE.slot]);
  const candidate = candidatePlace(plan, which, group);
  kernel.beginSearch(8 * node, 8 * candidate);
  for (let feature = plan.groups[group]; feature < plan.groups[group + 1]; feature++) {
    if (bytes[plan.at.isChosen + feature] === 0) continue;
    const { isCategorical, start, binCount } = plan.features[feature];
    if (isCategorical) {
      const cut = searchLevels(workspace, feature, histogram);
      if (cut > 0) doubles[candidate + CANDIDATE.cut] = cut;
    } else kernel.searchThresholds(feature, histogram + start, binCount, site.settings.directions[feature]);
  }
}

/** For each group of features: merges the threads' histograms, subtracts for the sibling, and searches both nodes. */
export function searchPhase(workspace: Workspace): Phase {
  const { plan, kernel, doubles, orders } = workspace;
  const { groups, features } = plan;
  return {
    chunks: groups.length - 1,
    begin: (): void => workspace.adoptScales(),
    work(group: number): void {
      const summed = workspace.histogram(doubles[nodePlace(plan, 0) + NODE.slot]);
      const sibling = nodePlace(plan, 1);
      const parent = doubles[sibling + NODE.isWanted] === 0 ? 0 : workspace.histogram(doubles[sibling + NODE.slot]);
      const { start } = features[groups[group]];
      const { end } = features[groups[group + 1] - 1];
      kernel.merge(plan.at.parts, orders[ORDER.partCount], summed, parent, start, end);
      searchGroup(workspace, 0, group);
      searchGroup(workspace, 1, group);
    },
  };
}
