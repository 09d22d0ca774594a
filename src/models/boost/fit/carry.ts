// Under squared loss a tree moves each row's gradient by its leaf's value times its weight. So the next root's
// histogram follows from the leaves' histograms, without a pass over the rows.
import type { Phase } from "../../../execution/index.ts";
import { BIN_BYTES } from "./kernel.ts";
import { GrowingNode } from "./nodes.ts";
import { ORDER, type Site, type Workspace } from "./workspace.ts";

/** Carrying one bin of a leaf costs about as much as summing this many cells. */
const CELLS_PER_BIN = 5;

export function canCarry({ objective, settings, plan }: Site): boolean {
  const bins = (plan.leaves * plan.histogramBytes) / BIN_BYTES;
  const pays = plan.rowCount * plan.features.length > CELLS_PER_BIN * bins;
  return pays && objective.loss === "squared" && settings.rowShare === 1;
}

/** Notes the step that each of the last tree's leaves took, and returns the next root. The scales must be unchanged. */
export function carryRoot({ site, plan, doubles, l2 }: Workspace, leaves: readonly GrowingNode[]): GrowingNode {
  const root = new GrowingNode();
  for (const leaf of leaves) {
    const step = site.settings.learningRate * leaf.step(l2);
    doubles[plan.at.steps / 8 + leaf.slot] = step;
    root.gradient += leaf.gradient + Math.round(step * leaf.hessian);
    root.hessian += leaf.hessian;
    root.count += leaf.count;
  }
  return root;
}

/** For each group of features, folds the leaves' histograms into slot 0. */
export function carryPhase(workspace: Workspace): Phase {
  const { plan, kernel, doubles, orders } = workspace;
  const { groups, features } = plan;
  return {
    chunks: groups.length - 1,
    begin: (): void => workspace.adoptScales(),
    work(group: number): void {
      const { start } = features[groups[group]];
      const bytes = features[groups[group + 1] - 1].end - start;
      for (let slot = 0; slot < orders[ORDER.leafCount]; slot++) {
        const step = doubles[plan.at.steps / 8 + slot];
        kernel.carry(workspace.histogram(slot) + start, bytes, step, workspace.histogram(0) + start);
      }
    },
  };
}
