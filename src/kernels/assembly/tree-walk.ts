// Sends rows down one tree of src/models/tree/flat, whose constants these are.

const CATEGORICAL = 4;
/** Marks the record of a categorical split whose feature has too many levels for a bit each. */
const LISTED = 2;
const MOST_MASKED_LEVELS = 62;
const NEITHER = 2;
/** Rows that go down together: enough to overlap their loads, few enough to stay in the nearest cache. */
const GROUP = 64;
/** The address of the group. */
const WALKERS: usize = 0;
const STEPS_PER_ROUND = 4;
const INFINITY_BITS: i64 = (0x7ff as i64) << 52;

function sideOfLevel(list: usize, level: i32): i32 {
  let entry = list + 4;
  for (let count = load<i32>(list); count > 1; count -= count >> 1) {
    const step = (count >> 1) << 2;
    entry += step & ((load<i32>(entry + step) - 2 * level - 2) >> 31);
  }
  return load<i32>(list) > 0 && load<i32>(entry) >> 1 === level ? load<i32>(entry) & 1 : NEITHER;
}

/**
 * Rewrites a tree's nodes as records of split, first child's address and value, so that a step reads one cache line.
 * A leaf becomes a split that sends every row back to itself. The first node is number `root` of its arrays.
 */
export function pack(splits: usize, children: usize, values: usize, root: i32, count: i32, records: usize): void {
  for (let node: usize = 0; node < (count as usize); node++) {
    const split = load<i32>(splits + (node << 2));
    const leafMask = split >> 31;
    const child = ((load<i32>(children + (node << 2)) - root) & ~leafMask) | ((node as i32) & leafMask);
    const value = (load<i64>(values + (node << 3)) & ~(leafMask as i64)) | (INFINITY_BITS & (leafMask as i64));
    store<i32>(records + (node << 4), split & ~leafMask);
    store<usize>(records + (node << 4), records + ((child as usize) << 4), 4);
    store<i64>(records + (node << 4), value, 8);
  }
}

/** Gives each categorical record a bit for the side of each level. The codes −1 and −2 shift to the top two bits. */
export function packLevels(records: usize, count: i32, levelLists: usize, levelCounts: usize): void {
  for (let record = records; record < records + ((count as usize) << 4); record += 16) {
    const split = load<i32>(record);
    if (!(split & CATEGORICAL)) continue;
    const offset = load<f64>(record, 8) as usize;
    if (load<i32>(levelCounts + ((split >> 3) << 2)) > MOST_MASKED_LEVELS) {
      store<i32>(record, split | LISTED);
      store<usize>(record, offset, 8);
      continue;
    }
    const list = levelLists + (offset << 2);
    let flipped: u64 = 0;
    for (let entry = list + (load<usize>(list) << 2); entry > list; entry -= 4) {
      flipped |= (((load<i32>(entry) ^ split) & 1) as u64) << ((load<i32>(entry) >> 1) as u64);
    }
    store<u64>(record, split & 1 ? ~flipped : flipped, 8);
  }
}

function sideByNumber(record: usize, row: usize): usize {
  return usize(load<f64>(row + (load<usize>(record) & ~7)) >= load<f64>(record, 8));
}

/** The same with categories and missing values. It works out both kinds of split rather than branch on the kind. */
function sideByAnything(record: usize, row: usize, levelLists: usize): usize {
  const split = load<i32>(record);
  const cell = load<f64>(row + (split & ~7));
  const byNumber = i32(cell >= load<f64>(record, 8)) | (i32(Number.isNaN(cell)) & split);
  const level = load<i32>(row + (split & ~7));
  const byLevel = (load<u64>(record, 8) >> (level as u64)) as i32;
  let side = (byNumber ^ ((byNumber ^ byLevel) & (split >> 2))) & 1;
  if (split & LISTED) {
    side = sideOfLevel(levelLists + (load<usize>(record, 8) << 2), level);
    if (side === NEITHER) side = split & 1;
  }
  return side as usize;
}

function sideOf(record: usize, row: usize, levelLists: usize, isPlain: bool): usize {
  if (isPlain) return inline.always(sideByNumber(record, row));
  return inline.always(sideByAnything(record, row, levelLists));
}

/** Takes each walker, which is a record, the address of a row's cells and that of its result, one step down. */
function stepByNumbers(walkers: usize, last: usize): void {
  for (let walker = walkers; walker < last; walker += 16) {
    const record = load<usize>(walker);
    store<usize>(walker, load<usize>(record, 4) + (inline.always(sideByNumber(record, load<usize>(walker, 4))) << 4));
  }
}

function stepByAnything(walkers: usize, last: usize, levelLists: usize): void {
  for (let walker = walkers; walker < last; walker += 16) {
    const record = load<usize>(walker);
    const side = inline.always(sideByAnything(record, load<usize>(walker, 4), levelLists));
    store<usize>(walker, load<usize>(record, 4) + (side << 4));
  }
}

/**
 * A step that also notes where the next row would go the other way. `notes` bytes after each cell is the first such
 * turn on its feature, which is the one with the lowest address.
 */
function stepAndNote(
  walkers: usize,
  last: usize,
  levelLists: usize,
  isPlain: bool,
  rowBytes: usize,
  notes: usize,
): void {
  for (let walker = walkers; walker < last; walker += 16) {
    const record = load<usize>(walker);
    const row = load<usize>(walker, 4);
    const own = inline.always(sideOf(record, row, levelLists, isPlain));
    const other = inline.always(sideOf(record, row + rowBytes, levelLists, isPlain));
    const note = row + notes + (load<usize>(record) & ~7);
    const turn = (load<usize>(record, 4) + (other << 4)) | ((own ^ other) - 1);
    store<usize>(note, min(load<usize>(note), turn));
    store<usize>(walker, load<usize>(record, 4) + (own << 4));
  }
}

/** A step in which each feature is read as many bytes further on as `shifts` says. */
function stepShifted(walkers: usize, last: usize, levelLists: usize, isPlain: bool, shifts: usize): void {
  for (let walker = walkers; walker < last; walker += 16) {
    const record = load<usize>(walker);
    const row = load<usize>(walker, 4) + load<usize>(shifts + ((load<usize>(record) >> 3) << 2));
    const side = inline.always(sideOf(record, row, levelLists, isPlain));
    store<usize>(walker, load<usize>(record, 4) + (side << 4));
  }
}

/** Lowers each of `count` turns to the one noted for a feature, whose notes are `rowBytes` apart. */
export function mergeTurns(turns: usize, count: i32, note: usize, rowBytes: usize): void {
  for (let turn = turns; turn < turns + ((count as usize) << 2); turn += 4, note += rowBytes) {
    store<usize>(turn, min(load<usize>(turn), load<usize>(note)));
  }
}

/** Packs the turns that exist, lists their places and the addresses of their rows, and counts them. */
export function listTurns(turns: usize, count: i32, places: usize, rows: usize, cells: usize, rowBytes: usize): i32 {
  let kept: usize = 0;
  for (let place: usize = 0; place < (count as usize); place++) {
    const turn = load<usize>(turns + (place << 2));
    store<usize>(turns + kept, turn);
    store<usize>(places + kept, place);
    store<usize>(rows + kept, cells + place * rowBytes);
    kept += usize(turn !== usize.MAX_VALUE) << 2;
  }
  return (kept >> 2) as i32;
}

/**
 * Writes to `ends` the leaf of each of `count` rows. `rows` holds the address of each row's cells, a double or a level
 * for each feature. `starts` has the record that each starts from; it, `shifts` and `notes` are 0 for none. A group of
 * rows steps together so that their loads overlap, and new rows replace those that arrive.
 */
export function walk(
  records: usize,
  levelLists: usize,
  root: i32,
  rows: usize,
  count: i32,
  ends: usize,
  isPlain: bool,
  starts: usize,
  shifts: usize,
  rowBytes: usize,
  notes: usize,
): void {
  const walkers = WALKERS;
  const end = (count as usize) << 2;
  let place: usize = 0;
  let last = walkers;
  while (place < end || last > walkers) {
    for (; place < end && last < walkers + 16 * GROUP; place += 4, last += 16) {
      store<usize>(last, starts === 0 ? records : load<usize>(starts + place));
      store<usize>(last, load<usize>(rows + place), 4);
      store<usize>(last, ends + place, 8);
    }
    for (let step = 0; step < STEPS_PER_ROUND; step++) {
      if (notes !== 0) stepAndNote(walkers, last, levelLists, isPlain, rowBytes, notes);
      else if (shifts !== 0) stepShifted(walkers, last, levelLists, isPlain, shifts);
      else if (isPlain) stepByNumbers(walkers, last);
      else stepByAnything(walkers, last, levelLists);
    }
    let kept = walkers;
    for (let walker = walkers; walker < last; walker += 16) {
      const record = load<usize>(walker);
      store<i32>(load<usize>(walker, 8), root + ((record - records) >> 4));
      v128.store(kept, v128.load(walker));
      kept += usize(load<usize>(record, 4) !== record) << 4;
    }
    last = kept;
  }
}
