import type { Side } from "../flat/trees.ts";
import { Arena } from "./arena.ts";
import { mergeItems } from "./histogram.ts";
import { createItems, type Items, Lineup, type Sample } from "./items.ts";
import type { RankedColumn } from "./ranks.ts";

const MOST_CELLS = 1 << 16;
/** The entries of all sorted lists together, which bounds a thread's memory. */
const MOST_LISTED = 1 << 23;
/** Sorting a list afresh costs about as much as carrying this many through a split. */
const SPLITS_PER_SORT = 8;
/** A category, or a column with no more cells than this, is quicker to merge or sort than to carry. */
const FEW_CELLS = 12;

/**
 * Holds a tree's rows, and lines up those of a node by one feature. Where nodes try many of the features, each is
 * sorted once for a whole branch and its list is split along with the rows. Otherwise the rows are merged into a
 * histogram if the feature has few values for the node, and else sorted.
 */
export class Arranger {
  /** Nodes at even depths have their rows in the first, and those at odd depths in the second. */
  readonly samples: readonly [Sample, Sample];
  /** For each row of the node being split: its side. */
  readonly sides: Int32Array;
  private readonly columns: readonly RankedColumn[];
  readonly arena: Arena;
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

  constructor(columns: readonly RankedColumn[], capacity: number, classCount: number, mtry: number) {
    const carries = columns.length <= SPLITS_PER_SORT * mtry;
    let listCount = 0;
    this.listOf = Int32Array.from(columns, ({ rankCount, isCategorical }) =>
      carries && !isCategorical && rankCount * Math.max(1, classCount) > FEW_CELLS ? listCount++ : -1,
    );
    this.listCount = listCount;
    this.listLength = listCount === 0 ? 0 : Math.min(capacity, Math.floor(MOST_LISTED / listCount));
    const arena = new Arena(capacity, 16, listCount * this.listLength);
    const values = arena.doubles();
    const createSample = (): Sample => {
      const [rows, counts, weights] = [arena.integers(), arena.integers(), arena.doubles()];
      return { rows, counts, weights, values, responses: arena.doubles() };
    };
    this.samples = [createSample(), createSample()];
    this.sides = arena.integers();
    this.order = arena.integers();
    this.lists = arena.integers(listCount * this.listLength);
    this.columns = columns;
    this.arena = arena;
    this.cells = createItems(Math.min(capacity, MOST_CELLS));
    this.cellOrder = new Int32Array(this.cells.rows.length);
    this.lineup = new Lineup(this.cells, this.cellOrder);
  }

  /** Takes up a node whose features are about to be tried. Nodes come depth first. */
  enter(sample: Sample, start: number, end: number, isRoot: boolean): void {
    if (!isRoot && end <= this.listedEnd) return;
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

  /** Gives `missing` to the node's rows that have no side, and returns how many then have `side`. */
  countSide(start: number, end: number, missing: Side, side: Side): number {
    return this.arena.kernel.countSide(this.sides.byteOffset, start, end, missing, side);
  }

  /** Moves a node's rows to the next depth, in their order: the first side up to `middle`, the second up to `rest`. */
  partition(depth: number, start: number, middle: number, rest: number, end: number, goesOn: boolean): void {
    const { kernel, spare, length } = this.arena;
    const moved = this.sides.byteOffset;
    const source = this.samples[depth & 1].rows.byteOffset;
    kernel.moveRows(source, this.samples[~depth & 1].rows.byteOffset, 4 * length, moved, start, middle, rest, end);
    if (this.listedEnd === 0 || !goesOn) return;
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
