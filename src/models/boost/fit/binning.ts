import type { Phase } from "../../../execution/index.ts";
import type { BinnedFeature, Shard } from "./plan.ts";
import type { Workspace } from "./workspace.ts";

const EDGES = 256;
const BLOCK_ROWS = 4096;

/** The least value of each bin. A level's code is a value too, and the negative codes of no level fall in bin 0. */
function writeEdges(edges: Float64Array, feature: BinnedFeature, cuts: Float64Array): void {
  edges.fill(NaN);
  if (feature.isCategorical) {
    for (let bin = 1; bin < feature.binCount; bin++) edges[bin] = bin - 1;
  } else {
    edges[1] = -Infinity;
    edges.set(cuts, 2);
  }
}

function copyCells(cells: Float64Array | Int32Array, rows: Int32Array, out: Float64Array): void {
  for (let index = 0; index < rows.length; index++) out[index] = cells[rows[index]];
}

function binBlock(workspace: Workspace, rows: Int32Array, start: number): void {
  const { site, plan, kernel, doubles, integers, scratch } = workspace;
  const edges = doubles.subarray(scratch / 8, scratch / 8 + EDGES);
  const block = doubles.subarray(scratch / 8 + EDGES);
  let cell = plan.at.cells + start * plan.rowBytes;
  for (const [index, feature] of plan.features.entries()) {
    copyCells(site.frame.values[index], rows, block);
    if (feature.isWide) {
      const column = feature.column / 4 + start;
      for (let row = 0; row < rows.length; row++) integers[column + row] = Math.max(0, block[row] + 1);
    } else {
      writeEdges(edges, feature, site.cuts[index]);
      kernel.assignBins(block.byteOffset, rows.length, scratch, feature.column + start, cell++, plan.rowBytes);
    }
  }
}

function startScores({ site, plan, scores }: Workspace, { start, rows }: Shard): void {
  for (const [output, score] of site.objective.start.entries()) {
    scores.fill(score, output * plan.stride + start, output * plan.stride + start + rows.length);
  }
  const { offset } = site.frame;
  if (offset !== undefined) for (let row = 0; row < rows.length; row++) scores[start + row] += offset[rows[row]];
}

/** Puts each shard's cells in their bins, and gives its rows their first scores. */
export function binningPhase(workspace: Workspace): Phase {
  const { shards } = workspace.plan;
  return {
    chunks: shards.length,
    work(chunk: number): void {
      const { start, rows } = shards[chunk];
      for (let row = 0; row < rows.length; row += BLOCK_ROWS) {
        binBlock(workspace, rows.subarray(row, row + BLOCK_ROWS), start + row);
      }
      startScores(workspace, shards[chunk]);
    },
  };
}
