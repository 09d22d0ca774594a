import { FoldwiseError } from "../../../common/index.ts";
import type { Context } from "../../../execution/index.ts";
import { drawDistinct, fastRandom, hashSeed } from "../../../math/index.ts";
import { type FlatTrees, TreeBuilder } from "../../tree/index.ts";
import { solvesLeaves } from "../objective.ts";
import { Grower, type GrownTree } from "./grower.ts";
import { CANDIDATE } from "./kernel.ts";
import { restoreOrder } from "./nodes.ts";
import type { Team } from "./team.ts";
import { ORDER, type Workspace } from "./workspace.ts";

/** What the rounds of one fit produce. */
export interface Boosted {
  readonly trees: FlatTrees;
  /** For each feature: the gain of its splits, in no particular unit. */
  readonly gains: Float64Array;
  /** The summed loss of the held-out rows after 0, 1, 2, … rounds. */
  readonly losses: number[];
}

/** The kernel rounds by a shift that needs at least this many bits. */
const FEWEST_COUNT_BITS = 13;
/** Sums smaller than this are taken as this, so that scales stay finite once a fit is perfect. */
const LEAST_SUM = 1e-30;

function sumOfShards({ plan, shardSums }: Workspace, isHeldOut: boolean, which: number): number {
  let sum = 0;
  for (const [index, shard] of plan.shards.entries()) {
    if (shard.isHeldOut === isHeldOut) sum += shardSums[2 * index + which];
  }
  return sum;
}

/** Picks the largest powers of two with which no sum of the present gradients or hessians can overflow a bin. */
function chooseScales(workspace: Workspace): void {
  const { plan, orders } = workspace;
  const { rowCount } = plan;
  const squares = Math.max(LEAST_SUM, sumOfShards(workspace, false, 0));
  const hessians = Math.max(LEAST_SUM, sumOfShards(workspace, false, 1));
  if (!Number.isFinite(squares + hessians)) {
    throw new FoldwiseError("fit-failed", "Boosting diverged. Use a lower learningRate or a larger l2.");
  }
  const countBits = Math.max(FEWEST_COUNT_BITS, 32 - Math.clz32(rowCount));
  const scaleFor = (bound: number): number => 2 ** (62 - countBits - Math.ceil(Math.log2(bound)));
  const gradientScale = scaleFor(Math.sqrt(rowCount * squares));
  const hessianScale = scaleFor(hessians);
  orders[ORDER.countBits] = countBits;
  orders[ORDER.gradientScale] = gradientScale;
  orders[ORDER.hessianScale] = hessianScale;
  orders[ORDER.chanceGain] = (squares * gradientScale ** 2) / (hessians * hessianScale);
  workspace.adoptScales();
}

function chooseFeatures({ site, plan, bytes }: Workspace, tree: number): void {
  const count = plan.features.length;
  const size = Math.max(1, Math.round(site.settings.featureShare * count));
  const isChosen = bytes.subarray(plan.at.isChosen, plan.at.isChosen + count).fill(+(size >= count));
  if (size >= count) return;
  for (const feature of drawDistinct(fastRandom(hashSeed(site.seed, tree)), count, size)) isChosen[feature] = 1;
}

/** Gives each leaf its value on the scale of the scores, before the learning rate. */
async function valueLeaves(team: Team, { nodes, leaves }: GrownTree, context: Context): Promise<void> {
  const { site, orders, leafValues, l2, leastHessian } = team.workspace;
  const { objective } = site;
  if (solvesLeaves(objective)) {
    await team.crew.lead(team.solve, context);
    for (const [leaf, node] of leaves.entries()) node.value = leafValues[leaf];
    restoreOrder(nodes);
  } else {
    const unit = objective.loss === "squared" ? objective.unit : 1;
    const scale = orders[ORDER.hessianScale] / orders[ORDER.gradientScale];
    for (const node of leaves) node.value = node.hessian < leastHessian ? 0 : node.step(l2) * scale * unit;
  }
}

function addGains({ orders }: Workspace, { nodes }: GrownTree, gains: Float64Array): void {
  const scale = orders[ORDER.hessianScale] / orders[ORDER.gradientScale] ** 2;
  for (const { children, split } of nodes) {
    if (children !== undefined) gains[split[CANDIDATE.feature]] += split[CANDIDATE.gain] * scale;
  }
}

/** Leads a fit from binning to its last tree. */
export async function leadRounds(team: Team, context: Context): Promise<Boosted> {
  const { workspace, crew } = team;
  const { site, plan, orders, leafValues } = workspace;
  const builder = new TreeBuilder();
  const grower = new Grower(team, builder, context);
  const gains = new Float64Array(plan.features.length);
  const losses: number[] = [];
  let bestRound = 0;
  await crew.lead(team.binning, context);
  for (let tree = 0; ; tree++) {
    orders[ORDER.tree] = tree;
    await crew.lead(team.advance, context);
    if (tree % plan.outputs === 0) {
      const round = losses.push(sumOfShards(workspace, true, 0)) - 1;
      if (losses[round] < losses[bestRound]) bestRound = round;
      context.onProgress?.({ stage: "boosting", done: round, total: site.rounds });
      if (round === site.rounds || round - bestRound >= site.patience) break;
    }
    if (context.due()) await context.pause();
    const lastScale = orders[ORDER.gradientScale];
    chooseScales(workspace);
    chooseFeatures(workspace, tree);
    const grown = await grower.grow(orders[ORDER.gradientScale] === lastScale);
    orders[ORDER.leafCount] = grown.leaves.length;
    await valueLeaves(team, grown, context);
    for (const [leaf, node] of grown.leaves.entries()) {
      leafValues[leaf] = site.settings.learningRate * node.value;
      builder.setNode(node.id, leafValues[leaf], node.count);
    }
    addGains(workspace, grown, gains);
  }
  return { trees: builder.finish(), gains, losses };
}
