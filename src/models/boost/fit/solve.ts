import type { Phase } from "../../../execution/index.ts";
import { solveLeaf } from "../objective.ts";
import { ORDER, type Workspace } from "./workspace.ts";

/** Writes the errors and weights of the rows that a leaf learns from, and returns their number. */
function collectErrors(workspace: Workspace, leaf: number, errors: Float64Array, rowWeights: Float64Array): number {
  const { plan, integers, order, response, scores, weights } = workspace;
  let count = 0;
  for (const [shard, { start }] of plan.shards.entries()) {
    const run = workspace.runs(shard, leaf);
    for (let at = integers[run], end = at + integers[run + 1]; at < end; at++, count++) {
      const row = start + order[at];
      errors[count] = response[row] - scores[row];
      rowWeights[count] = weights[row];
    }
  }
  return count;
}

/** Works out each leaf's value from its rows' errors, for the losses that have no useful Newton step. */
export function solvePhase(workspace: Workspace): Phase {
  const { site, plan, orders, leafValues } = workspace;
  let errors: Float64Array | undefined;
  let weights: Float64Array | undefined;
  return {
    chunks: plan.leaves,
    work(leaf: number): void {
      if (leaf >= orders[ORDER.leafCount]) return;
      errors ??= new Float64Array(plan.stride);
      weights ??= new Float64Array(plan.stride);
      const count = collectErrors(workspace, leaf, errors, weights);
      leafValues[leaf] = solveLeaf(site.objective, errors.subarray(0, count), weights.subarray(0, count));
    },
  };
}
