/** What the search for a split adds up. An item is a row, or all of a node's rows that share a rank and a class. */
export interface Items {
  /** A row of the frame that has the item's value. */
  readonly rows: Int32Array;
  /** How many rows it stands for. A bootstrap holds its repeats here. */
  readonly counts: Int32Array;
  readonly weights: Float64Array;
  /** What the criterion makes of the response: a weighted residual, or a class. */
  readonly values: Float64Array;
}

export function createItems(capacity: number): Items {
  return {
    rows: new Int32Array(capacity),
    counts: new Int32Array(capacity),
    weights: new Float64Array(capacity),
    values: new Float64Array(capacity),
  };
}

/** The rows that a tree learns from. Each node owns a range of them. */
export interface Sample extends Items {
  readonly responses: Float64Array;
  /** Where its arrays start in the kernel's memory. */
  readonly address: number;
}

/** A node's items in the order of one feature: `order[start]` up to `order[end]`. Missing values end at `known`. */
export class Lineup {
  items: Items;
  order: Int32Array;
  ranks: Int32Array;
  start = 0;
  known = 0;
  end = 0;

  constructor(items: Items, order: Int32Array) {
    this.items = items;
    this.order = order;
    this.ranks = order;
  }

  point(items: Items, order: Int32Array, start: number, end: number): void {
    this.items = items;
    this.order = order;
    this.start = start;
    this.known = start;
    this.end = end;
  }

  rowAt(index: number): number {
    return this.items.rows[this.order[index]];
  }

  rankAt(index: number): number {
    return this.ranks[this.items.rows[this.order[index]]];
  }

  /** Whether a split can fall after this index. */
  changesAfter(index: number): boolean {
    return this.rankAt(index) !== this.rankAt(index + 1);
  }

  /** The first index after which a split leaves `least` rows before it, counting from `from`. */
  firstCut(from: number, least: number): number {
    const { order, end } = this;
    const { counts } = this.items;
    let index = from;
    for (let count = 0; index < end && count < least; index++) count += counts[order[index]];
    return index - 1;
  }

  /** The last index after which a split leaves `least` rows behind it. */
  lastCut(least: number): number {
    const { order, start } = this;
    const { counts } = this.items;
    let index = this.end - 1;
    for (let count = 0; index >= start && count < least; index--) count += counts[order[index]];
    return index;
  }
}
