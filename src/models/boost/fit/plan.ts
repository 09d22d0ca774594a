import { FoldwiseError, formatCount, formatNumber } from "../../../common/index.ts";
import { crewBytes } from "../../../execution/index.ts";
import type { Feature } from "../../../formula/index.ts";
import { MOST_BINS } from "../options.ts";
import { BIN_BYTES, CANDIDATE, COLUMN_BYTES, NODE, SCRATCH_BYTES, SHUFFLE_BYTES } from "./kernel.ts";

const MOST_BYTES = 2 ** 32;
const CACHE_LINE = 64;
/** Every histogram starts with the total of its rows. */
export const TOTAL_BYTES = CACHE_LINE;
const FEWEST_SHARD_ROWS = 4096;
const MOST_SHARD_ROWS = 32768;
const USUAL_SHARDS = 16;
/** Features are searched in groups of about this many bins. */
const GROUP_BINS = 900;
const MOST_GROUPS = 64;

/** A run of rows that one thread works on at a time. Shards depend on the data alone, never on the threads. */
export interface Shard {
  /** Its first position in the arrays that have one entry for each row. */
  readonly start: number;
  readonly rows: Int32Array;
  /** The place of its first row among the training rows, or among the held-out ones. */
  readonly first: number;
  readonly isHeldOut: boolean;
}

/** One feature's bins. Bin 0 is for missing values. */
export interface BinnedFeature {
  readonly isCategorical: boolean;
  /** Has too many levels for a byte, so its column has four to a row and it stays out of the row-wise bins. */
  readonly isWide: boolean;
  readonly binCount: number;
  /** Its bytes within a leaf's histogram, and where they start in a thread's own. */
  readonly start: number;
  readonly end: number;
  readonly partStart: number;
  /** The address of its column of bins. */
  readonly column: number;
}

export interface Sizes {
  readonly outputs: number;
  readonly leaves: number;
  readonly threads: number;
}

type Area =
  | "cells"
  | "shuffles"
  | "scores"
  | "probabilities"
  | "response"
  | "weights"
  | "pairs"
  | "order"
  | "runs"
  | "shardSums"
  | "histograms"
  | "parts"
  | "scratch"
  | "isChosen"
  | "sides"
  | "nodes"
  | "candidates"
  | "leafValues"
  | "steps"
  | "orders"
  | "crew";

/** Where everything lies in the kernel's memory. */
export interface Plan extends Sizes {
  /** The rows that are learned from. */
  readonly rowCount: number;
  readonly shards: readonly Shard[];
  /** The length of the arrays that have one entry for each row, padding included. */
  readonly stride: number;
  readonly features: readonly BinnedFeature[];
  /** The first feature of each group, and then the number of features. */
  readonly groups: readonly number[];
  /** The features in the row-wise bins, and the bytes of one row there. */
  readonly narrowCount: number;
  readonly rowBytes: number;
  /** Each leaf has a histogram, and after those each thread has one. */
  readonly histogramBytes: number;
  readonly partBytes: number;
  readonly runBytes: number;
  readonly scratchBytes: number;
  readonly at: Readonly<Record<Area, number>>;
  readonly bytes: number;
}

function roundUp(size: number, multiple: number): number {
  return Math.ceil(size / multiple) * multiple;
}

function shardsOf(rows: Int32Array, start: number, isHeldOut: boolean): Shard[] {
  const usual = Math.max(FEWEST_SHARD_ROWS, Math.min(MOST_SHARD_ROWS, rows.length / USUAL_SHARDS));
  const size = roundUp(rows.length / Math.ceil(rows.length / usual), CACHE_LINE);
  const shards: Shard[] = [];
  for (let first = 0; first < rows.length; first += size) {
    shards.push({ start: start + first, rows: rows.subarray(first, first + size), first, isHeldOut });
  }
  return shards;
}

function binFeatures(
  features: readonly Feature[],
  cuts: readonly Float64Array[],
  reserve: (bytesPerRow: number) => number,
): Pick<Plan, "features" | "narrowCount" | "histogramBytes" | "partBytes"> {
  const binCounts = features.map(
    (feature, index) => 1 + (feature.kind === "categorical" ? feature.levels.length : cuts[index].length + 1),
  );
  const narrowCount = binCounts.filter((count) => count <= 1 + MOST_BINS).length;
  let end = TOTAL_BYTES;
  let narrowEnd = TOTAL_BYTES;
  let wideEnd = TOTAL_BYTES + roundUp(narrowCount, 2) * COLUMN_BYTES;
  const binned = binCounts.map((binCount, index) => {
    const isWide = binCount > 1 + MOST_BINS;
    const [start, partStart] = [end, isWide ? wideEnd : narrowEnd];
    end += roundUp(binCount * BIN_BYTES, CACHE_LINE);
    if (isWide) wideEnd += end - start;
    else narrowEnd += COLUMN_BYTES;
    const isCategorical = features[index].kind === "categorical";
    return { isCategorical, isWide, binCount, start, end, partStart, column: reserve(isWide ? 4 : 1) };
  });
  return { features: binned, narrowCount, histogramBytes: end, partBytes: wideEnd };
}

function groupsOf(features: readonly BinnedFeature[], histogramBytes: number): number[] {
  const groupBytes = Math.max(GROUP_BINS * BIN_BYTES, histogramBytes / MOST_GROUPS);
  const groups = [0];
  for (const [index, { end }] of features.entries()) {
    if (end - features[groups[groups.length - 1]].start >= groupBytes || index + 1 === features.length) {
      groups.push(index + 1);
    }
  }
  return groups;
}

function tooLarge(bytes: number, rowCount: number, featureCount: number, leaves: number): FoldwiseError {
  const table = `${formatCount(rowCount)} rows by ${formatCount(featureCount)} predictors`;
  return new FoldwiseError(
    "limit-exceeded",
    `Boosting ${table} with ${formatCount(leaves)} leaves needs ${formatNumber(bytes / 2 ** 30, 3)} GB of working ` +
      "memory, and the limit is 4 GB. Use fewer rows, predictors, classes, leaves or bins.",
  );
}

/** Lays out a fit that learns from `rows` and only scores `heldOut`. */
export function planMemory(
  described: readonly Feature[],
  cuts: readonly Float64Array[],
  rows: Int32Array,
  heldOut: Int32Array,
  sizes: Sizes,
): Plan {
  const { outputs, leaves, threads } = sizes;
  // Address 0 means "none" to the kernel.
  let bytes = CACHE_LINE;
  const reserve = (size: number): number => {
    const address = bytes;
    bytes += roundUp(size, CACHE_LINE);
    return address;
  };
  const heldOutStart = roundUp(rows.length, CACHE_LINE);
  const stride = heldOutStart + roundUp(heldOut.length, CACHE_LINE);
  const shards = [...shardsOf(rows, 0, false), ...shardsOf(heldOut, heldOutStart, true)];
  const binned = binFeatures(described, cuts, (bytesPerRow) => reserve(stride * bytesPerRow));
  const { features, histogramBytes, partBytes } = binned;
  const rowBytes = roundUp(binned.narrowCount, 8);
  const groups = groupsOf(features, histogramBytes);
  const mostBins = features.reduce((most, feature) => Math.max(most, feature.binCount), 0);
  const runBytes = roundUp(16 * leaves, CACHE_LINE);
  const scratchBytes = roundUp(Math.max(SCRATCH_BYTES, 24 * mostBins), CACHE_LINE);
  const at = {
    cells: reserve(stride * rowBytes + 32),

    shuffles: reserve(SHUFFLE_BYTES),
    scores: reserve(8 * stride * outputs),
    probabilities: reserve(outputs > 1 ? 4 * stride * outputs : 0),
    response: reserve(8 * stride),
    weights: reserve(4 * stride),
    pairs: reserve(8 * heldOutStart),
    order: reserve(2 * stride),
    runs: reserve(runBytes * shards.length),
    shardSums: reserve(16 * shards.length),
    histograms: reserve(histogramBytes * leaves + partBytes * threads),
    parts: reserve(4 * threads),
    scratch: reserve(scratchBytes * threads),
    isChosen: reserve(features.length),
    sides: reserve(mostBins),
    nodes: reserve(2 * 8 * NODE.size),
    candidates: reserve(2 * 8 * CANDIDATE.size * groups.length),
    leafValues: reserve(8 * leaves),
    steps: reserve(8 * leaves),
    orders: reserve(4 * CACHE_LINE),
    crew: reserve(crewBytes(Math.max(shards.length, groups.length, leaves), threads)),
  };
  if (bytes > MOST_BYTES) throw tooLarge(bytes, rows.length + heldOut.length, features.length, leaves);
  return {
    ...sizes,
    ...binned,
    rowCount: rows.length,
    shards,
    stride,
    groups,
    rowBytes,
    runBytes,
    scratchBytes,
    at,
    bytes,
  };
}
