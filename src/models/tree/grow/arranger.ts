import { Items, Lineup } from "./items.ts";
import type { RankedColumn } from "./ranks.ts";
import { KeySorter } from "./sorter.ts";

const MOST_CELLS = 1 << 16;

/** Lines up a node's rows by one feature: merged into a histogram if it has few values for the node, else sorted. */
export class Arranger {
  private readonly columns: readonly RankedColumn[];
  private readonly sorter: KeySorter;
  private readonly cells: Items;
  private readonly cellOrder: Int32Array;
  private readonly lineup: Lineup;

  constructor(columns: readonly RankedColumn[], capacity: number) {
    this.columns = columns;
    this.sorter = new KeySorter(capacity);
    this.cells = new Items(Math.min(capacity, MOST_CELLS));
    this.cellOrder = new Int32Array(this.cells.rows.length);
    this.lineup = new Lineup(this.cells, this.cellOrder);
  }

  /** `classCount` is 0 when the items' values add up, and otherwise they are classes to keep apart. */
  arrange(items: Items, start: number, end: number, feature: number, classCount: number): Lineup {
    const { lineup } = this;
    const column = this.columns[feature];
    const cellCount = column.rankCount * Math.max(1, classCount);
    lineup.ranks = column.ranks;
    if (cellCount <= Math.min(end - start, MOST_CELLS)) {
      this.clearCells(cellCount);
      if (classCount === 0) this.addValues(items, start, end, column.ranks);
      else this.addClasses(items, start, end, column.ranks, classCount);
      this.lineUpCells(cellCount);
    } else this.sort(items, start, end, column.ranks);
    let known = lineup.start;
    if (column.hasMissing) while (known < lineup.end && lineup.rankAt(known) === 0) known++;
    lineup.known = known;
    return lineup;
  }

  private sort(items: Items, start: number, end: number, ranks: Int32Array): void {
    const { sorter, lineup } = this;
    const { keys } = sorter;
    const { rows } = items;
    for (let at = start; at < end; at++) keys[at] = ranks[rows[at]];
    sorter.sort(start, end);
    lineup.items = items;
    lineup.order = sorter.order;
    lineup.start = start;
    lineup.end = end;
  }

  private clearCells(cellCount: number): void {
    const { rows, counts, weights, values } = this.cells;
    for (let cell = 0; cell < cellCount; cell++) {
      rows[cell] = -1;
      counts[cell] = 0;
      weights[cell] = 0;
      values[cell] = 0;
    }
  }

  private addValues(items: Items, start: number, end: number, ranks: Int32Array): void {
    const { rows, counts, weights, values } = items;
    const { rows: cellRows, counts: cellCounts, weights: cellWeights, values: cellValues } = this.cells;
    for (let at = start; at < end; at++) {
      const row = rows[at];
      const cell = ranks[row];
      cellRows[cell] = row;
      cellCounts[cell] += counts[at];
      cellWeights[cell] += weights[at];
      cellValues[cell] += values[at];
    }
  }

  private addClasses(items: Items, start: number, end: number, ranks: Int32Array, classCount: number): void {
    const { rows, counts, weights, values } = items;
    const { rows: cellRows, counts: cellCounts, weights: cellWeights, values: cellValues } = this.cells;
    for (let at = start; at < end; at++) {
      const row = rows[at];
      const cell = ranks[row] * classCount + (values[at] | 0);
      cellRows[cell] = row;
      cellCounts[cell] += counts[at];
      cellWeights[cell] += weights[at];
      cellValues[cell] = values[at];
    }
  }

  private lineUpCells(cellCount: number): void {
    const { cells, cellOrder, lineup } = this;
    const { rows } = cells;
    let filled = 0;
    for (let cell = 0; cell < cellCount; cell++) {
      cellOrder[filled] = cell;
      filled += +(rows[cell] >= 0);
    }
    lineup.items = cells;
    lineup.order = cellOrder;
    lineup.start = 0;
    lineup.end = filled;
  }
}
