import type { Context } from "../../../execution/index.ts";
import type { Side, TreeBuilder } from "../../tree/index.ts";
import { canCarry, carryRoot } from "./carry.ts";
import { CANDIDATE, NODE } from "./kernel.ts";
import { assignLevels } from "./levels.ts";
import { GrowingNode } from "./nodes.ts";
import { candidatePlace, nodePlace } from "./search.ts";
import type { Team } from "./team.ts";
import { ORDER, type Workspace } from "./workspace.ts";

export interface GrownTree {
  /** Parents come before their children. */
  readonly nodes: readonly GrowingNode[];
  /** In the order in which the shards number them. */
  readonly leaves: readonly GrowingNode[];
}

/** Grows trees leaf by leaf, always splitting the leaf that gains most. */
export class Grower {
  private readonly team: Team;
  private readonly workspace: Workspace;
  private readonly builder: TreeBuilder;
  private readonly context: Context;
  /** Whether every leaf keeps a histogram, from which the next root's can be had. */
  private readonly carries: boolean;
  private lastLeaves: readonly GrowingNode[] = [];

  constructor(team: Team, builder: TreeBuilder, context: Context) {
    this.team = team;
    this.workspace = team.workspace;
    this.builder = builder;
    this.context = context;
    this.carries = canCarry(team.workspace.site);
  }

  /** Grows a tree on the present gradients and stores its splits. Its leaves' values are left to the caller. */
  async grow(isScaleUnchanged: boolean): Promise<GrownTree> {
    const { orders, plan } = this.workspace;
    const root = await (this.carries && isScaleUnchanged ? this.inheritRoot() : this.sumRoot());
    root.id = this.builder.addTree();
    this.builder.setNode(root.id, 0, root.count);
    await this.search(root, undefined);
    const nodes = [root];
    const leaves = [root];
    while (leaves.length < plan.leaves) {
      const leaf = mostGainful(leaves);
      if (leaf < 0) break;
      const [first, second] = this.storeSplit(leaves[leaf]);
      const [smaller, larger] = first.count <= second.count ? [first, second] : [second, first];
      larger.slot = leaves[leaf].slot;
      smaller.slot = leaves.length;
      const goesOn = this.carries || (leaves.length + 1 < plan.leaves && this.canSplit(larger));
      orders[ORDER.leaf] = leaf;
      orders[ORDER.newLeaf] = leaves.length;
      orders[ORDER.summedLeaf] = goesOn ? (smaller === first ? leaf : leaves.length) : -1;
      leaves[leaf] = first;
      leaves.push(second);
      nodes.push(first, second);
      await this.team.crew.lead(this.team.divide, this.context);
      this.listParts();
      if (goesOn) await this.search(smaller, larger);
    }
    this.lastLeaves = leaves;
    return { nodes, leaves };
  }

  private async sumRoot(): Promise<GrowingNode> {
    const { workspace, team } = this;
    const { orders, kernel, plan } = workspace;
    const root = new GrowingNode();
    orders[ORDER.newLeaf] = 0;
    orders[ORDER.summedLeaf] = 0;
    await team.crew.lead(team.divide, this.context);
    this.listParts();
    const total = workspace.histogram(root.slot);
    kernel.merge(plan.at.parts, orders[ORDER.partCount], 0, 1, total, 0);
    [root.gradient, root.hessian, root.count] = workspace.unpack(total, 1);
    return root;
  }

  private async inheritRoot(): Promise<GrowingNode> {
    const root = carryRoot(this.workspace, this.lastLeaves);
    await this.team.crew.lead(this.team.carry, this.context);
    this.workspace.orders[ORDER.partCount] = 0;
    return root;
  }

  private canSplit(node: GrowingNode): boolean {
    const { minLeaf, maxDepth } = this.workspace.site.settings;
    return node.count >= 2 * minLeaf && node.depth < maxDepth;
  }

  /** Lists the histograms of the threads that have just summed rows. */
  private listParts(): void {
    const { workspace } = this;
    const { plan, integers } = workspace;
    let count = 0;
    for (let member = 0; member < plan.threads; member++) {
      if (this.team.crew.tookPart(member)) integers[plan.at.parts / 4 + count++] = workspace.part(member);
    }
    workspace.orders[ORDER.partCount] = count;
  }

  private async search(summed: GrowingNode, sibling: GrowingNode | undefined): Promise<void> {
    this.describe(0, summed);
    this.describe(1, sibling);
    await this.team.crew.lead(this.team.search, this.context);
    if (this.canSplit(summed)) this.takeBest(0, summed);
    if (sibling !== undefined && this.canSplit(sibling)) this.takeBest(1, sibling);
    if (this.team.isLarge && this.context.due()) await this.context.pause();
  }

  private describe(which: number, node: GrowingNode | undefined): void {
    const { plan, doubles } = this.workspace;
    const place = nodePlace(plan, which);
    doubles[place + NODE.isWanted] = +(node !== undefined && this.canSplit(node));
    doubles[place + NODE.slot] = node?.slot ?? -1;
    if (node === undefined) return;
    doubles[place + NODE.gradient] = node.gradient;
    doubles[place + NODE.hessian] = node.hessian;
    doubles[place + NODE.count] = node.count;
    doubles[place + NODE.lowest] = node.lowest;
    doubles[place + NODE.highest] = node.highest;
  }

  private takeBest(which: number, { split }: GrowingNode): void {
    const { plan, doubles } = this.workspace;
    for (let group = 0; group + 1 < plan.groups.length; group++) {
      const place = candidatePlace(plan, which, group);
      if (doubles[place + CANDIDATE.gain] <= split[CANDIDATE.gain]) continue;
      for (let field = 0; field < CANDIDATE.size; field++) split[field] = doubles[place + field];
    }
  }

  /** Stores a node's best split, tells the shards the side of each bin, and returns the children. */
  private storeSplit(node: GrowingNode): readonly [GrowingNode, GrowingNode] {
    const { workspace, builder } = this;
    const { site, plan } = workspace;
    const feature = node.split[CANDIDATE.feature];
    const cut = node.split[CANDIDATE.cut];
    const { isCategorical, start, binCount } = plan.features[feature];
    const [first, second] = node.divide(site.settings.directions[feature], workspace.l2);
    const sides = workspace.bytes.subarray(plan.at.sides, plan.at.sides + binCount);
    workspace.orders[ORDER.feature] = feature;
    if (isCategorical) {
      const sums = workspace.unpack(workspace.histogram(node.slot) + start, binCount);
      const entries = assignLevels(sums, cut, +(second.count > first.count), sides);
      first.id = builder.splitByLevels(node.id, feature, entries, sides[0] as Side);
    } else {
      sides.fill(0, 1, cut).fill(1, cut)[0] = node.split[CANDIDATE.missingSide];
      // Bins 0 and 1 have no lower edge, and a cut past the last bin parts all numbers from missing values.
      const threshold = cut < binCount ? site.cuts[feature][cut - 2] : Infinity;
      first.id = builder.splitAtThreshold(node.id, feature, threshold, sides[0] as Side);
    }
    second.id = first.id + 1;
    builder.setNode(first.id, 0, first.count);
    builder.setNode(second.id, 0, second.count);
    return [first, second];
  }
}

function mostGainful(leaves: readonly GrowingNode[]): number {
  let best = -1;
  let gain = 0;
  for (let leaf = 0; leaf < leaves.length; leaf++) {
    if (leaves[leaf].split[CANDIDATE.gain] <= gain) continue;
    best = leaf;
    gain = leaves[leaf].split[CANDIDATE.gain];
  }
  return best;
}
