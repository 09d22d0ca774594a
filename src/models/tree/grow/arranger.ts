import type { Side } from "../flat/trees.ts";
import { Arena } from "./arena.ts";
import { mergeItems } from "./histogram.ts";
import { createItems, type Items, Lineup, type Sample } from "./items.ts";
import type { RankedColumn } from "./ranks.ts";
import type { SplitRules } from "./rules.ts";
import { featuresToTally, roomToTally, Tallies } from "./tallies.ts";

const MOST_CELLS = 1 << 16;
/** The entries of all sorted lists together, which bounds a thread's memory. */
const MOST_LISTED = 1 << 22;
/** Sorting a list afresh costs about as much as carrying this many through a split. */
const SPLITS_PER_SORT = 8;
/** A category, or a column with no more cells than this, is quicker to merge or sort than to carry. */
const FEW_CELLS = 12;

/**
 * Holds a tree's rows, and lines up those of a node by one feature, unless the feature is tallied. Where nodes try many
 * of the features, each is sorted once for a whole branch and its list is split along with the rows. Otherwise the
 * rows are merged into a histogram if the feature has few values for the node, and else sorted.
 */
export class Arranger {
  /** Nodes at even depths have their rows in the first, and those at odd depths in the second. */
  readonly samples: readonly [Sample, Sample];
  /** For each row of the node being split: its side. */
  readonly sides: Int32Array;
  readonly arena: Arena;
  readonly tallies: Tallies;
  private readonly columns: readonly RankedColumn[];
  private readonly order: Int32Array;
  private readonly cells: Items;
  private readonly cellOrder: Int32Array;
  private readonly lineup: Lineup;
  /** For each feature: the number of its sorted list, or −1. */
  private readonly listOf: Int32Array;
  private readonly listCount: number;
  private readonly listLength: number;
  private readonly lists: Int32Array;
  /** The rows of the branch that the lists cover. */
  private listedStart = 0;
  private listedEnd = 0;

  constructor(columns: readonly RankedColumn[], capacity: number, classCount: number, rules: SplitRules) {
    const tallied = new Set(classCount === 0 ? featuresToTally(columns, rules) : []);
    const carries = columns.length <= SPLITS_PER_SORT * rules.mtry;
    let listCount = 0;
    this.listOf = Int32Array.from(columns, ({ rankCount, isCategorical }, feature) =>
      carries && !tallied.has(feature) && !isCategorical && rankCount * Math.max(1, classCount) > FEW_CELLS
        ? listCount++
        : -1,
    );
    this.listCount = listCount;
    this.listLength = listCount === 0 ? 0 : Math.min(capacity, Math.floor(MOST_LISTED / listCount));
    const arena = new Arena(capacity, 16, listCount * this.listLength + roomToTally(columns, [...tallied]));
    const values = arena.doubles();
    const createSample = (): Sample => {
      const [rows, counts, weights] = [arena.integers(), arena.integers(), arena.doubles()];
      return { rows, counts, weights, values, responses: arena.doubles(), address: rows.byteOffset };
    };
    this.samples = [createSample(), createSample()];
    this.sides = arena.integers();
    this.order = arena.integers();
    this.lists = arena.integers(listCount * this.listLength);
    this.tallies = new Tallies(arena, columns, [...tallied]);
    arena.kernel.layOut(
      4 * arena.length,
      values.byteOffset,
      this.sides.byteOffset,
      this.tallies.rowBytes,
      rules.minLeaf,
    );
    this.columns = columns;
    this.arena = arena;
    this.cells = createItems(Math.min(capacity, MOST_CELLS));
    this.cellOrder = new Int32Array(this.cells.rows.length);
    this.lineup = new Lineup(this.cells, this.cellOrder);
  }

  /** Takes up a node whose features are about to be tried. Nodes come depth first. */
  enter(sample: Sample, start: number, end: number, isRoot: boolean): void {
    if (this.listCount === 0 || (!isRoot && end <= this.listedEnd)) return;
    this.listedStart = start;
    this.listedEnd = end - start <= this.listLength ? end : 0;
    for (let feature = 0; feature < this.listOf.length && this.listedEnd > 0; feature++) {
      if (this.listOf[feature] === -1) continue;
      this.fillKeys(sample.rows, start, end, this.columns[feature].ranks);
      this.arena.sort(this.lists, start, end, this.listOf[feature] * this.listLength - start);
    }
  }

  /** `classCount` is 0 when the items' values add up, and otherwise they are classes to keep apart. */
  arrange(items: Items, start: number, end: number, feature: number, classCount: number): Lineup {
    const { lineup } = this;
    const { ranks, rankCount, hasMissing } = this.columns[feature];
    const cellCount = rankCount * Math.max(1, classCount);
    lineup.ranks = ranks;
    if (this.listedEnd > 0 && this.listOf[feature] !== -1) {
      const shift = this.listOf[feature] * this.listLength - this.listedStart;
      lineup.point(items, this.lists, start + shift, end + shift);
    } else if (cellCount <= Math.min(end - start, MOST_CELLS)) {
      const filled = mergeItems(items, start, end, ranks, classCount, this.cells, this.cellOrder, cellCount);
      lineup.point(this.cells, this.cellOrder, 0, filled);
    } else {
      this.fillKeys(items.rows, start, end, ranks);
      this.arena.sort(this.order, start, end);
      lineup.point(items, this.order, start, end);
    }
    while (hasMissing && lineup.known < lineup.end && lineup.rankAt(lineup.known) === 0) lineup.known++;
    return lineup;
  }

  /** Gives a node's rows their sides by a cut, and returns how many take the second. The figures become the sides' weights. */
  divide(sample: Sample, start: number, end: number, feature: number, lowerRank: number): number {
    const { kernel, keys } = this.arena;
    const column = this.tallies.addresses[feature];
    if (column === 0) this.fillKeys(sample.rows, start, end, this.columns[feature].ranks);
    return kernel.divide(sample.address, start, end, column || keys.byteOffset, +(column !== 0), lowerRank);
  }

  /** Gives `missing` to the node's rows that have no side, and returns how many then have `side`. */
  countSide(start: number, end: number, missing: Side, side: Side): number {
    return this.arena.kernel.countSide(start, end, missing, side);
  }

  /** Moves a node's rows to the next depth, in their order: the first side up to `middle`, the second up to `rest`. */
  partition(depth: number, start: number, middle: number, rest: number, end: number, goesOn: boolean): void {
    const { kernel, spare } = this.arena;
    kernel.moveRows(this.samples[depth & 1].address, this.samples[~depth & 1].address, start, middle, rest, end);
    if (this.listedEnd === 0 || !goesOn) return;
    const moved = this.sides.byteOffset;
    const { listCount, listLength } = this;
    const lists = this.lists.byteOffset + 4 * (start - this.listedStart);
    kernel.splitLists(lists, listCount, 4 * listLength, end - start, moved, middle, spare.byteOffset);
    if (rest === end) return;
    kernel.splitLists(lists + 4 * (middle - start), listCount, 4 * listLength, end - middle, 0, rest, spare.byteOffset);
  }

  private fillKeys(rows: Int32Array, start: number, end: number, ranks: Int32Array): void {
    const { keys } = this.arena;
    for (let at = start; at < end; at++) keys[at] = ranks[rows[at]];
  }
}
