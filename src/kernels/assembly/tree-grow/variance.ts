// A node's sum of squares, and the cut that removes most of it on columns with few ranks. Nothing is sorted: each row
// is added to the slot of its rank and marks it, and the marks give back the slots in use, in order.
import {
  FIGURES,
  FIRST,
  get,
  getDouble,
  minLeaf,
  NEITHER,
  residuals,
  rowBytes,
  SEARCH_ROOM,
  SECOND,
  set,
  setDouble,
  stride,
} from "./layout";

const RANK_BITS = 10;
const MOST_RANKS: usize = 1 << RANK_BITS;
/** One pass over the rows fills this many lanes, each for one column. */
const LANES = 4;
/** A lane has for each rank a weight and a residual, then for each a mark, then for each a count. */
const MARKS: usize = 16 * MOST_RANKS;
const COUNTS: usize = 17 * MOST_RANKS;
/** The odd size keeps the lanes in different sets of the cache. */
const LANE_BYTES: usize = 21 * MOST_RANKS + 320;
/** The ranks in use in one lane. */
const USED: usize = SEARCH_ROOM + LANES * LANE_BYTES;

/**
 * Sets a node's residuals and returns its count. The figures become its weight, its weighted sum and its mean, both
 * measured from `origin`, which is the first figure, and its sum of squares.
 */
export function describe(sample: usize, start: i32, end: i32): i32 {
  const counts = sample + stride;
  const weights = sample + 2 * stride;
  const responses = sample + 4 * stride;
  const values = residuals;
  const origin = getDouble(FIGURES, 0);
  let count = 0;
  let weight: f64 = 0;
  let sum: f64 = 0;
  for (let at = start; at < end; at++) {
    count += get(counts, at);
    weight += getDouble(weights, at);
    sum += getDouble(weights, at) * (getDouble(responses, at) - origin);
  }
  const shift = sum / weight;
  let squares: f64 = 0;
  for (let at = start; at < end; at++) {
    const residual = getDouble(responses, at) - origin - shift;
    const value = getDouble(weights, at) * residual;
    setDouble(values, at, value);
    squares += value * residual;
  }
  setDouble(FIGURES, 0, weight);
  setDouble(FIGURES, 1, sum);
  setDouble(FIGURES, 2, shift);
  setDouble(FIGURES, 3, squares);
  return count;
}

function addToLane(lane: usize, cell: usize, pair: v128): void {
  const rank = load<u16>(cell) as usize;
  const slot = SEARCH_ROOM + lane * LANE_BYTES + (rank << 4);
  v128.store(slot, f64x2.add(v128.load(slot), pair));
  store<i8>(SEARCH_ROOM + lane * LANE_BYTES + MARKS + rank, -1);
}

function addRows(queue: usize, lanes: i32, sample: usize, start: i32, end: i32): void {
  const first = get(queue, 0) as usize;
  const second = get(queue, 2) as usize;
  const third = get(queue, 4) as usize;
  const fourth = get(queue, 6) as usize;
  const weights = sample + 2 * stride;
  for (let at = start; at < end; at++) {
    const row = (get(sample, at) as usize) * rowBytes;
    const place = (at as usize) << 3;
    const pair = v128.load64_lane(residuals + place, v128.load64_zero(weights + place), 1);
    inline.always(addToLane(0, first + row, pair));
    if (lanes > 1) inline.always(addToLane(1, second + row, pair));
    if (lanes > 2) inline.always(addToLane(2, third + row, pair));
    if (lanes > 3) inline.always(addToLane(3, fourth + row, pair));
  }
}

/** Returns the node's count. */
function addCounts(lane: usize, column: usize, sample: usize, start: i32, end: i32): i32 {
  let total = 0;
  for (let at = start; at < end; at++) {
    const rank = load<u16>(column + (get(sample, at) as usize) * rowBytes);
    set(lane + COUNTS, rank, get(lane + COUNTS, rank) + get(sample + stride, at));
    total += get(sample + stride, at);
  }
  return total;
}

function takeMarks(marks: usize): u64 {
  const bits = i8x16.bitmask(v128.load(marks));
  v128.store(marks, i8x16.splat(0));
  return bits as u64;
}

/** Lists `bits`' lowest rank, and returns the other bits. */
function listLowest(entry: usize, base: i32, bits: u64): u64 {
  store<i32>(entry, base + (ctz(bits) as i32));
  return bits & (bits - 1);
}

/** Lists a lane's marked ranks, and returns the end of the list. Going four at a time, even too far, saves branches. */
function listUsed(lane: usize, rankCount: i32): usize {
  let end = USED;
  for (let base = 0; base < rankCount; base += 64) {
    const marks = lane + MARKS + base;
    let bits =
      takeMarks(marks) | (takeMarks(marks + 16) << 16) | (takeMarks(marks + 32) << 32) | (takeMarks(marks + 48) << 48);
    let entry = end;
    end += (popcnt(bits) as usize) << 2;
    do {
      bits = listLowest(entry, base, bits);
      bits = listLowest(entry + 4, base, bits);
      bits = listLowest(entry + 8, base, bits);
      bits = listLowest(entry + 12, base, bits);
      entry += 16;
    } while (bits !== 0);
  }
  return end;
}

function emptySlot(lane: usize, rank: i32): void {
  v128.store(lane + ((rank as usize) << 4), f64x2.splat(0));
  if (minLeaf > 1) set(lane + COUNTS, rank, 0);
}

/**
 * Tries a cut after each listed rank from `from` up to `last`, and returns the entry of the best, or 0 if none clears
 * the bar. New records come at random, so it selects rather than branches, on the bits of the positive doubles.
 */
function scan(lane: usize, from: usize, last: usize, nodeCount: i32, empties: bool): usize {
  const total = getDouble(FIGURES, 0);
  const margin = getDouble(FIGURES, 2);
  let bar = load<i64>(FIGURES, 8);
  let best: usize = 0;
  let count = 0;
  let weight: f64 = 0;
  let sum: f64 = 0;
  for (let entry = from; entry < last; entry += 4) {
    const rank = load<i32>(entry);
    weight += load<f64>(lane + ((rank as usize) << 4));
    sum += load<f64>(lane + ((rank as usize) << 4), 8);
    if (nodeCount > 0) count += get(lane + COUNTS, rank);
    if (empties) inline.always(emptySlot(lane, rank));
    const spread = weight * (total - weight);
    if (spread <= 0 || (nodeCount > 0 && min(count, nodeCount - count) < minLeaf)) continue;
    const gain = (sum * sum) / spread;
    best = select(entry, best, reinterpret<i64>(gain) > bar);
    bar = select(reinterpret<i64>(gain + margin), bar, reinterpret<i64>(gain) > bar);
  }
  store<i64>(FIGURES, bar, 8);
  return best;
}

/** Empties a lane. Returns its best cut as the ranks on either side and the side of missing values, or −1. */
function searchLane(lane: usize, rankCount: i32, nodeCount: i32): i32 {
  const last = inline.always(listUsed(lane, rankCount)) - 4;
  const hasMissing = load<i32>(USED) === 0;
  let best: usize = 0;
  if (hasMissing) {
    best = scan(lane, USED, last, nodeCount, false);
    emptySlot(lane, 0);
  }
  const later = inline.always(scan(lane, USED + (usize(hasMissing) << 2), last, nodeCount, true));
  inline.always(emptySlot(lane, load<i32>(last)));
  best = select(later, best, later !== 0);
  const missing = select(select(SECOND, FIRST, later !== 0), NEITHER, hasMissing);
  return select((((load<i32>(best) << RANK_BITS) | load<i32>(best, 4)) << 2) | missing, -1, best !== 0);
}

/**
 * Searches the `count` columns of `queue`, each an address in the table of ranks and a number of ranks. The figures are
 * the node's weight, the bar, which rises, and the margin of a tie. Returns the best column's place in the queue, or −1,
 * and writes its cut over the queue's first entry.
 */
export function searchTallies(queue: usize, count: i32, sample: usize, start: i32, end: i32): i32 {
  let bestPlace = -1;
  let bestCut = 0;
  for (let place = 0; place < count; place++) {
    const entry = queue + ((place as usize) << 3);
    const lane = SEARCH_ROOM + ((place & (LANES - 1)) as usize) * LANE_BYTES;
    if (lane === SEARCH_ROOM) addRows(entry, count - place, sample, start, end);
    let nodeCount = 0;
    if (minLeaf > 1) nodeCount = addCounts(lane, get(entry, 0) as usize, sample, start, end);
    const cut = searchLane(lane, get(entry, 1), nodeCount);
    bestPlace = select(place, bestPlace, cut !== -1);
    bestCut = select(cut, bestCut, cut !== -1);
  }
  set(queue, 0, bestCut);
  return bestPlace;
}
