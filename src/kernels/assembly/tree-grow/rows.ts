// Gives a node's rows their sides, and moves them to its children in their order.
import { FIGURES, get, getDouble, NEITHER, rowBytes, set, setDouble, sides, stride } from "./layout";

/**
 * Gives the first side to ranks up to `lowerRank`, the second to higher ones, and neither to rank 0. `ranks` is a column
 * of the table of ranks, or else has one for each position. Returns the rows on the second side, and the figures
 * become the weight of each side.
 */
export function divide(sample: usize, start: i32, end: i32, ranks: usize, isInTable: bool, lowerRank: i32): i32 {
  const weights = sample + 2 * stride;
  const target = sides;
  let count = 0;
  let known: f64 = 0;
  let second: f64 = 0;
  for (let at = start; at < end; at++) {
    let rank: i32;
    if (isInTable) rank = load<u16>(ranks + (get(sample, at) as usize) * rowBytes);
    else rank = get(ranks, at);
    if (rank === 0) {
      set(target, at, NEITHER);
      continue;
    }
    const side = (lowerRank - rank) >>> 31;
    set(target, at, side);
    count += side;
    known += getDouble(weights, at);
    second += reinterpret<f64>(reinterpret<i64>(getDouble(weights, at)) & -(side as i64));
  }
  setDouble(FIGURES, 0, known - second);
  setDouble(FIGURES, 1, second);
  return count;
}

/** Gives `missing` to the rows without a side, and returns how many then have `side`. */
export function countSide(start: i32, end: i32, missing: i32, side: i32): i32 {
  let count = 0;
  for (let at = start; at < end; at++) {
    const own = select(missing, get(sides, at), get(sides, at) === NEITHER);
    set(sides, at, own);
    count += i32(own === side);
  }
  return count;
}

/**
 * Copies a node's rows from one sample to another: the first side from `start`, the second from `middle`, the rest
 * from `rest`. Each side is replaced by the row's new position.
 */
export function moveRows(source: usize, target: usize, start: i32, middle: i32, rest: i32, end: i32): void {
  const step = stride;
  const places = sides;
  let first = start;
  let second = middle;
  let third = rest;
  for (let at = start; at < end; at++) {
    const side = get(places, at);
    let place = first + ((second - first) & -side);
    if (side === NEITHER) place = third++;
    else {
      first += 1 - side;
      second += side;
    }
    set(places, at, place);
    set(target, place, get(source, at));
    set(target + step, place, get(source + step, at));
    setDouble(target + 2 * step, place, getDouble(source + 2 * step, at));
    setDouble(target + 4 * step, place, getDouble(source + 4 * step, at));
  }
}

/**
 * Splits `count` sorted lists of `length` positions each, `listBytes` apart, into those before `boundary` and the
 * others, keeping their order. Positions are first renumbered by `moved`, unless that is 0.
 */
export function splitLists(
  lists: usize,
  count: i32,
  listBytes: usize,
  length: i32,
  moved: usize,
  boundary: i32,
  spare: usize,
): void {
  for (let list = lists, left = count; left > 0; list += listBytes, left--) {
    const end = list + ((length as usize) << 2);
    let first = list;
    let second = spare;
    for (let entry = list; entry < end; entry += 4) {
      let position = load<i32>(entry);
      if (moved !== 0) position = get(moved, position);
      const step = ((position - boundary) >> 31) & 4;
      store<i32>(first, position);
      store<i32>(second, position);
      first += step;
      second += 4 - step;
    }
    for (second = spare; first + 16 <= end; first += 16, second += 16) v128.store(first, v128.load(second));
    for (; first < end; first += 4, second += 4) store<i32>(first, load<i32>(second));
  }
}
