import { NEITHER, SIDE_MASK, type Side } from "../flat/trees.ts";
import type { Arena } from "./arena.ts";
import type { Variance } from "./criterion.ts";
import type { Sample } from "./items.ts";
import type { RankedColumn } from "./ranks.ts";
import type { SplitRules } from "./rules.ts";

/** The kernel has a slot for each rank below this power of two. */
const RANK_BITS = 10;
const MOST_RANKS = 1 << RANK_BITS;
/** The cells of the kernel's table of ranks, which bounds a thread's memory. */
const MOST_CELLS = 1 << 24;

/** A cut of a numeric feature. */
export class Cut {
  /** Rows with the nearest values on either side. */
  lowerRow = 0;
  upperRow = 0;
  /** The side for missing values, or `NEITHER`. */
  missing: Side = NEITHER;
}

/**
 * The features on which a sum of squares is searched by adding up the rows rank by rank. A tree that leaves missing
 * values to surrogates has none, since it lines up every feature anyway.
 */
export function featuresToTally(columns: readonly RankedColumn[], { placesMissing, mtry }: SplitRules): number[] {
  if (!placesMissing) return [];
  // Where nodes try most of the features, sorted lists repay their upkeep sooner.
  const mostRanks = 2 * mtry > columns.length ? MOST_RANKS / 4 : MOST_RANKS;
  const features = [...columns.keys()].filter(
    (feature) => !columns[feature].isCategorical && columns[feature].rankCount <= mostRanks,
  );
  return features.filter((feature, place) => (place + 1) * columns[feature].ranks.length <= MOST_CELLS);
}

/** The integers that `Tallies` takes from its arena. */
export function roomToTally(columns: readonly RankedColumn[], features: readonly number[]): number {
  return Math.ceil(features.reduce((room, feature) => room + 2 + columns[feature].ranks.length / 2, 0));
}

/** Holds the ranks of some features in the kernel's memory, each row's together, and searches them for cuts. */
export class Tallies {
  readonly rowBytes: number;
  /** For each feature: the address of its first rank, or 0 if it is not tallied. */
  readonly addresses: Int32Array;
  private readonly arena: Arena;
  private readonly rankCounts: Int32Array;
  /** For each tallied feature: a row with each of its ranks. */
  private readonly examples: Int32Array[] = [];
  private readonly queue: Int32Array;
  private readonly queueAddress: number;

  constructor(arena: Arena, columns: readonly RankedColumn[], features: readonly number[]) {
    const width = features.length;
    const room = arena.integers(roomToTally(columns, features));
    this.arena = arena;
    this.queue = room.subarray(0, 2 * width);
    this.queueAddress = room.byteOffset;
    this.rowBytes = 2 * width;
    this.addresses = new Int32Array(columns.length);
    this.rankCounts = Int32Array.from(columns, (column) => column.rankCount);
    const table = new Uint16Array(room.buffer, room.byteOffset + 8 * width, 2 * (room.length - 2 * width));
    for (const [place, feature] of features.entries()) {
      this.addresses[feature] = table.byteOffset + 2 * place;
      this.examples[feature] = copyRanks(columns[feature], table.subarray(place), width);
    }
  }

  /** Sets `cut` to the best of `features[from]` up to `features[to]` and returns its feature, or −1 if none clears the bar. */
  search(
    features: Int32Array,
    from: number,
    to: number,
    criterion: Variance,
    sample: Sample,
    start: number,
    end: number,
    cut: Cut,
  ): number {
    const { queue, addresses, rankCounts } = this;
    for (let index = from, entry = 0; index < to; index++, entry += 2) {
      queue[entry] = addresses[features[index]];
      queue[entry + 1] = rankCounts[features[index]];
    }
    criterion.lendBar();
    const place = this.arena.kernel.searchTallies(this.queueAddress, to - from, sample.address, start, end);
    if (place === -1) return -1;
    criterion.takeBar();
    const feature = features[from + place];
    cut.missing = (queue[0] & SIDE_MASK) as Side;
    cut.lowerRow = this.examples[feature][queue[0] >> (RANK_BITS + 2)];
    cut.upperRow = this.examples[feature][(queue[0] >> 2) & (MOST_RANKS - 1)];
    return feature;
  }
}

/** Writes a column's ranks `width` apart, and returns a row with each rank. */
function copyRanks({ ranks, rankCount }: RankedColumn, table: Uint16Array, width: number): Int32Array {
  const examples = new Int32Array(rankCount);
  for (let row = 0; row < ranks.length; row++) {
    table[row * width] = ranks[row];
    examples[ranks[row]] = row;
  }
  return examples;
}
