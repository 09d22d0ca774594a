import { allocate } from "../../../common/index.ts";
import type { Context } from "../../../execution/index.ts";
import type { Frame } from "../../../formula/index.ts";
import { Arena, checkRowCount } from "./arena.ts";

/** A feature reduced to its order, which is all that the search for a split needs. */
export interface RankedColumn {
  /** For each row of the frame: 0 if missing, else 1 for the least value or first level, 2 for the next, … */
  readonly ranks: Int32Array;
  /** One more than the largest rank. */
  readonly rankCount: number;
  readonly isCategorical: boolean;
  readonly hasMissing: boolean;
}

const SIGN_BIT = 1 << 31;
const MISSING_KEY = SIGN_BIT;
const double = new DataView(new ArrayBuffer(8));

/** One half of a double's bits, as an integer that rises with the double. Adding 0 turns −0 into 0. */
function orderedWord(value: number, isHigh: boolean): number {
  double.setFloat64(0, value + 0);
  const high = double.getInt32(0);
  return isHigh ? high ^ ((high >> 31) >>> 1) : double.getInt32(4) ^ (high >> 31) ^ SIGN_BIT;
}

/** Sorts doubles by their high words, and then by their low words wherever the high ones tie. */
class NumberRanker {
  readonly arena: Arena;
  private readonly order: Int32Array;
  private readonly runOrder: Int32Array;
  private readonly highWords: Int32Array;

  constructor(rowCount: number) {
    this.arena = new Arena(rowCount, 3);
    this.order = this.arena.integers();
    this.runOrder = this.arena.integers();
    this.highWords = this.arena.integers();
  }

  rank(values: Float64Array): RankedColumn {
    const { arena, order, highWords } = this;
    const count = values.length;
    for (let row = 0; row < count; row++) {
      highWords[row] = Number.isNaN(values[row]) ? MISSING_KEY : orderedWord(values[row], true);
    }
    arena.keys.set(highWords);
    arena.sort(order, 0, count);
    const ranks = allocate<Int32Array>(Int32Array, count);
    let rank = 0;
    for (let start = 0, end = 1; start < count; start = end++) {
      const key = highWords[order[start]];
      while (end < count && highWords[order[end]] === key) end++;
      if (key === MISSING_KEY) continue;
      if (end - start === 1) ranks[order[start]] = ++rank;
      else rank = this.rankRun(values, start, end, ranks, rank);
    }
    return { ranks, rankCount: rank + 1, isCategorical: false, hasMissing: highWords[order[0]] === MISSING_KEY };
  }

  /** Gives rows that share a high word the ranks after `previous`, and returns the last. */
  private rankRun(values: Float64Array, start: number, end: number, ranks: Int32Array, previous: number): number {
    const { arena, order, runOrder } = this;
    const { keys } = arena;
    for (let at = start; at < end; at++) keys[at] = orderedWord(values[order[at]], false);
    arena.sort(runOrder, start, end);
    let rank = previous;
    for (let index = start; index < end; index++) {
      if (index === start || keys[runOrder[index]] !== keys[runOrder[index - 1]]) rank++;
      ranks[order[runOrder[index]]] = rank;
    }
    return rank;
  }
}

function rankLevels(codes: Int32Array): RankedColumn {
  const ranks = allocate<Int32Array>(Int32Array, codes.length);
  let largest = 0;
  for (let row = 0; row < codes.length; row++) {
    ranks[row] = Math.max(0, codes[row] + 1);
    largest = Math.max(largest, ranks[row]);
  }
  return { ranks, rankCount: largest + 1, isCategorical: true, hasMissing: ranks.includes(0) };
}

/** Columns never change, so trees, folds and candidates share their ranks for as long as the column lives. */
const rankedColumns = new WeakMap<Float64Array | Int32Array, RankedColumn>();

/** The ranks of every feature of a frame. */
export async function rankColumns(frame: Frame, context: Context): Promise<RankedColumn[]> {
  checkRowCount(frame.rowCount);
  let ranker: NumberRanker | undefined;
  const columns: RankedColumn[] = [];
  for (const values of frame.values) {
    let column = rankedColumns.get(values);
    if (column === undefined) {
      ranker ??= new NumberRanker(frame.rowCount);
      column = values instanceof Int32Array ? rankLevels(values) : ranker.rank(values);
      rankedColumns.set(values, column);
      if (context.due()) await context.pause();
    }
    columns.push(column);
  }
  ranker?.arena.release();
  return columns;
}
