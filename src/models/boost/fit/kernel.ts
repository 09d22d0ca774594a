type Address = number;

/** The functions of src/kernels/assembly/boost, which describes them. */
export interface BoostKernel {
  assignBins(values: Address, count: number, edges: Address, column: Address, cell: Address, rowBytes: number): void;
  prepareShuffles(table: Address): void;
  resetRows(rows: Address, count: number): void;
  partition(rows: Address, count: number, column: Address, sides: Address, spare: Address): number;
  partitionWide(rows: Address, count: number, column: Address, sides: Address, spare: Address): number;
  addToRows(rows: Address, count: number, scores: Address, value: number): void;

  softmax(scores: Address, count: number, classes: number, stride: number, probabilities: Address): void;
  computeGradients(
    loss: number,
    parameter: number,
    factor: number,
    scores: Address,
    response: Address,
    weights: Address,
    count: number,
    pairs: Address,
    sums: Address,
  ): void;

  setScales(gradientScale: number, hessianScale: number, countBits: number): void;
  accumulate(
    rows: Address,
    count: number,
    pairs: Address,
    cells: Address,
    width: number,
    bins: Address,
    total: Address,
    scratch: Address,
  ): void;
  accumulateWide(rows: Address, count: number, pairs: Address, column: Address, bins: Address, scratch: Address): void;
  merge(parts: Address, partCount: number, offset: number, binCount: number, child: Address, parent: Address): void;
  carry(leaf: Address, bytes: number, step: number, root: Address): void;
  unpack(bins: Address, count: number, out: Address): void;

  setRules(l2: number, minHessian: number, minLeaf: number): void;
  beginSearch(node: Address, candidate: Address, knownGain: number): void;
  offerSplit(
    feature: number,
    gradient: number,
    hessian: number,
    count: number,
    direction: number,
    cost: number,
  ): number;
  searchThresholds(feature: number, bins: Address, binCount: number, direction: number): void;
}

export const BIN_BYTES = 16;
/** From one column's bins to the next's in a thread's own histogram. */
export const COLUMN_BYTES = 256 * BIN_BYTES + 64;
export const SHUFFLE_BYTES = 256 * 16;
/** The scratch space that `accumulate` needs, which is also enough to partition a shard or bin a block. */
export const SCRATCH_BYTES = 100 * 1024;

/** The kernel's numbers for the losses. */
export const LOSS_CODES = { squared: 0, huber: 1, absolute: 2, quantile: 2, poisson: 3, logistic: 4, softmax: 5 };

/** The doubles of a node that `beginSearch` reads, then the slot of its histogram or −1, and whether to search it. */
export const NODE = {
  gradient: 0,
  hessian: 1,
  count: 2,
  lowest: 3,
  highest: 4,
  slot: 5,
  isWanted: 6,
  size: 8,
} as const;

/** The doubles of a candidate split. The sums are those of its first side. */
export const CANDIDATE = {
  gain: 0,
  feature: 1,
  cut: 2,
  missingSide: 3,
  gradient: 4,
  hessian: 5,
  count: 6,
  size: 8,
} as const;
