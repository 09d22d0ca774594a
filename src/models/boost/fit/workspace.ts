import type { Frame } from "../../../formula/index.ts";
import { boostKernel, instantiate } from "../../../kernels/index.ts";
import type { Objective } from "../objective.ts";
import type { Settings } from "../options.ts";
import type { BoostKernel } from "./kernel.ts";
import type { Plan } from "./plan.ts";

/** All that the threads of one fit share. */
export interface Site {
  readonly frame: Frame;
  readonly cuts: readonly Float64Array[];
  readonly settings: Settings;
  readonly objective: Objective;
  readonly plan: Plan;
  readonly memory: WebAssembly.Memory;
  readonly seed: number;
  /** The most rounds to grow, and how many may pass without a better loss on the held-out rows. */
  readonly rounds: number;
  readonly patience: number;
}

/** The doubles through which the leader says what a phase is to do. */
export const ORDER = {
  /** The tree to start, counted over all rounds, and how many leaves the one before it has. */
  tree: 0,
  leafCount: 1,
  /** From gradients and hessians to the whole numbers in histograms. */
  gradientScale: 2,
  hessianScale: 3,
  countBits: 4,
  /** The gain that each degree of freedom brings by chance alone. */
  chanceGain: 5,
  /** The leaf that splits and stays on as its first child, its second child, and the feature. */
  leaf: 8,
  newLeaf: 9,
  feature: 10,
  /** The leaf whose rows go into the threads' histograms, or −1, and then how many of those are listed as parts. */
  summedLeaf: 11,
  partCount: 12,
} as const;

/** The least sum of hessians in a leaf, which keeps its Newton step finite. */
const LEAST_HESSIAN = 1e-3;

/** One thread's view of the shared memory. */
export class Workspace {
  readonly site: Site;
  readonly plan: Plan;
  readonly member: number;
  readonly kernel: BoostKernel;
  readonly bytes: Uint8Array;
  /** The whole memory, indexed by an address over the size of an element. */
  readonly integers: Int32Array;
  readonly doubles: Float64Array;
  readonly orders: Float64Array;
  readonly scores: Float64Array;
  readonly response: Float64Array;
  readonly weights: Float32Array;
  readonly probabilities: Float32Array;
  readonly order: Uint16Array;
  readonly leafValues: Float64Array;
  /** For each shard, two sums: of squared gradients and of hessians, or for held-out rows, of losses. */
  readonly shardSums: Float64Array;
  /** The address of this thread's own scratch space. */
  readonly scratch: number;

  constructor(site: Site, member: number) {
    const { plan, memory } = site;
    const { at, stride, outputs } = plan;
    const { buffer } = memory;
    this.site = site;
    this.plan = plan;
    this.member = member;
    this.kernel = instantiate<BoostKernel>(boostKernel, memory);
    this.kernel.prepareShuffles(at.shuffles);
    this.bytes = new Uint8Array(buffer);
    this.integers = new Int32Array(buffer);
    this.doubles = new Float64Array(buffer);
    this.orders = new Float64Array(buffer, at.orders, ORDER.partCount + 1);
    this.scores = new Float64Array(buffer, at.scores, stride * outputs);
    this.response = new Float64Array(buffer, at.response, stride);
    this.weights = new Float32Array(buffer, at.weights, stride);
    this.probabilities = new Float32Array(buffer, at.probabilities, outputs > 1 ? stride * outputs : 0);
    this.order = new Uint16Array(buffer, at.order, stride);
    this.leafValues = new Float64Array(buffer, at.leafValues, plan.leaves);
    this.shardSums = new Float64Array(buffer, at.shardSums, 2 * plan.shards.length);
    this.scratch = at.scratch + member * plan.scratchBytes;
  }

  /** The address of the histogram in a leaf's slot. */
  histogram(slot: number): number {
    return this.plan.at.histograms + slot * this.plan.histogramBytes;
  }

  /** The address of the histogram to which a thread adds the rows of its shards. */
  part(member: number): number {
    return this.histogram(this.plan.leaves) + member * this.plan.partBytes;
  }

  /**
   * Where in `integers` a leaf's rows of a shard are noted: the start and count in `order` of those that the tree
   * learns from, then the start and count of those that only follow it to be scored.
   */
  runs(shard: number, leaf: number): number {
    return (this.plan.at.runs + shard * this.plan.runBytes) / 4 + 4 * leaf;
  }

  /** The penalty in the units of the present tree's histograms. */
  get l2(): number {
    return this.site.settings.l2 * this.orders[ORDER.hessianScale];
  }

  /** In the same units. */
  get leastHessian(): number {
    return Math.max(1, LEAST_HESSIAN * this.orders[ORDER.hessianScale]);
  }

  /** Tells this thread's kernel the units of the present tree. */
  adoptScales(): void {
    const { orders, kernel } = this;
    kernel.setScales(orders[ORDER.gradientScale], orders[ORDER.hessianScale], orders[ORDER.countBits]);
    kernel.setRules(this.l2, this.leastHessian, this.site.settings.minLeaf);
  }

  /** The gradient, hessian and count of each bin, valid until this thread's scratch space is next used. */
  unpack(bins: number, count: number): Float64Array {
    this.kernel.unpack(bins, count, this.scratch);
    return this.doubles.subarray(this.scratch / 8, this.scratch / 8 + 3 * count);
  }
}
