import type { Phase } from "../../../execution/index.ts";
import { fastRandom, hashSeed } from "../../../math/index.ts";
import { lossAt } from "../objective.ts";
import { LOSS_CODES } from "./kernel.ts";
import type { Shard } from "./plan.ts";
import { ORDER, type Workspace } from "./workspace.ts";

function addLeafValues(workspace: Workspace, chunk: number, output: number): void {
  const { plan, kernel, integers, leafValues, orders } = workspace;
  const scores = plan.at.scores + 8 * (output * plan.stride + plan.shards[chunk].start);
  const leafCount = orders[ORDER.leafCount];
  for (let leaf = 0, run = workspace.runs(chunk, 0); leaf < leafCount; leaf++, run += 4) {
    kernel.addToRows(plan.at.order + 2 * integers[run], integers[run + 1], scores, leafValues[leaf]);
    kernel.addToRows(plan.at.order + 2 * integers[run + 2], integers[run + 3], scores, leafValues[leaf]);
  }
}

function computeGradients({ site, plan, kernel }: Workspace, chunk: number, output: number): void {
  const { at, stride, outputs } = plan;
  const { start, rows } = plan.shards[chunk];
  const { loss, parameter, unit } = site.objective;
  const isSoftmax = loss === "softmax";
  const given = loss === "huber" ? parameter / unit : loss === "poisson" ? Math.log(unit) : parameter;
  kernel.computeGradients(
    LOSS_CODES[loss],
    isSoftmax ? output : given,
    // The classes' steps all push one way, so each is damped by (K − 1) / K (Friedman, 2001).
    isSoftmax ? outputs / (outputs - 1) : 1 / unit,
    isSoftmax ? at.probabilities + 4 * (output * stride + start) : at.scores + 8 * start,
    at.response + 8 * start,
    at.weights + 4 * start,
    rows.length,
    at.pairs + 8 * start,
    at.shardSums + 16 * chunk,
  );
}

function heldOutLoss(workspace: Workspace, { start, rows }: Shard): number {
  const { site, plan, scores, probabilities, response, weights } = workspace;
  let sum = 0;
  for (let at = start; at < start + rows.length; at++) {
    const score = plan.outputs > 1 ? Math.log(probabilities[response[at] * plan.stride + at]) : scores[at];
    sum += weights[at] * lossAt(site.objective, score, response[at]);
  }
  return sum;
}

/** Lists `size` rows drawn at random, then the others, both in rising order (Knuth's selection sampling). */
function drawRows(order: Uint16Array, { start, rows }: Shard, size: number, seed: number): void {
  const stream = fastRandom(seed);
  let drawn = 0;
  for (let row = 0; row < rows.length; row++) {
    const isDrawn = +(stream.uniform() * (rows.length - row) < size - drawn);
    const place = size + row - drawn;
    order[start + place + isDrawn * (drawn - place)] = row;
    drawn += isDrawn;
  }
}

function plantRoot(workspace: Workspace, chunk: number, round: number): void {
  const { site, plan, kernel, integers } = workspace;
  const shard = plan.shards[chunk];
  const count = shard.rows.length;
  const size = shard.isHeldOut ? 0 : Math.ceil(site.settings.rowShare * count);
  if (size === 0 || size === count) kernel.resetRows(plan.at.order + 2 * shard.start, count);
  else drawRows(workspace.order, shard, size, hashSeed(site.seed, round, chunk));
  const run = workspace.runs(chunk, 0);
  integers[run] = shard.start;
  integers[run + 1] = size;
  integers[run + 2] = shard.start + size;
  integers[run + 3] = count - size;
}

/** Adds the finished tree to each shard's scores, and readies the shard for the next. */
export function advancePhase(workspace: Workspace): Phase {
  const { plan, kernel, orders, shardSums } = workspace;
  const { shards, outputs, stride, at } = plan;
  return {
    chunks: shards.length,
    work(chunk: number): void {
      const shard = shards[chunk];
      const tree = orders[ORDER.tree];
      const output = tree % outputs;
      if (tree > 0) addLeafValues(workspace, chunk, (tree - 1) % outputs);
      if (output === 0 && outputs > 1) {
        const { start, rows } = shard;
        kernel.softmax(at.scores + 8 * start, rows.length, outputs, stride, at.probabilities + 4 * start);
      }
      if (!shard.isHeldOut) computeGradients(workspace, chunk, output);
      else if (output === 0) shardSums[2 * chunk] = heldOutLoss(workspace, shard);
      plantRoot(workspace, chunk, Math.floor(tree / outputs));
    },
  };
}
