import type { Phase } from "../../../execution/index.ts";
import { TOTAL_BYTES } from "./plan.ts";
import { ORDER, type Workspace } from "./workspace.ts";

/** Splits the run noted at `from`, which keeps the first side. The second side is noted at `to`. */
function divideRun(workspace: Workspace, chunk: number, from: number, to: number): void {
  const { plan, kernel, integers, orders, scratch } = workspace;
  const { column, isWide } = plan.features[orders[ORDER.feature]];
  const { start } = plan.shards[chunk];
  const rows = plan.at.order + 2 * integers[from];
  const count = integers[from + 1];
  let kept = 0;
  if (isWide) kept = kernel.partitionWide(rows, count, column + 4 * start, plan.at.sides, scratch);
  else if (count > 0) kept = kernel.partition(rows, count, column + start, plan.at.sides, scratch);
  integers[from + 1] = kept;
  integers[to] = integers[from] + kept;
  integers[to + 1] = count - kept;
}

/** Sends a leaf's rows to its children, unless the tree has only its root, and sums those of one leaf by bin. */
export function dividePhase(workspace: Workspace): Phase {
  const { plan, kernel, orders, integers, scratch } = workspace;
  const { shards, at } = plan;
  const wide = plan.features.filter((feature) => feature.isWide);
  const part = workspace.part(workspace.member);

  function sumRun(start: number, run: number): void {
    const rows = at.order + 2 * integers[run];
    const count = integers[run + 1];
    const pairs = at.pairs + 8 * start;
    const cells = at.cells + start * plan.rowBytes;
    kernel.accumulate(rows, count, pairs, cells, plan.narrowCount, part + TOTAL_BYTES, part, scratch);
    for (const feature of wide) {
      kernel.accumulateWide(rows, count, pairs, feature.column + 4 * start, part + feature.partStart, scratch);
    }
  }

  return {
    chunks: shards.length,
    begin(): void {
      workspace.adoptScales();
      // Only a root's total is merged, so this may still hold those of other leaves.
      if (orders[ORDER.newLeaf] === 0) integers.fill(0, part / 4, (part + TOTAL_BYTES) / 4);
    },
    work(chunk: number): void {
      if (orders[ORDER.newLeaf] > 0) {
        const from = workspace.runs(chunk, orders[ORDER.leaf]);
        const to = workspace.runs(chunk, orders[ORDER.newLeaf]);
        divideRun(workspace, chunk, from, to);
        divideRun(workspace, chunk, from + 2, to + 2);
      }
      if (orders[ORDER.summedLeaf] >= 0) sumRun(shards[chunk].start, workspace.runs(chunk, orders[ORDER.summedLeaf]));
    },
  };
}
