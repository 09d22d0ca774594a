// A shard's rows are numbered with 16 bits, and those of a leaf are a rising run in the shard's list of rows.

/** `step` if the edge that many bytes past `edge` is not above `value`. */
function stride(edge: usize, step: usize, value: f64): usize {
  return <usize>(load<f64>(edge + step) <= value) * step;
}

/** Writes each value's bin to its column and its row. `edges` has 256 lower edges, and NaN falls in bin 0. */
export function assignBins(values: usize, count: u32, edges: usize, column: usize, cell: usize, rowBytes: u32): void {
  for (let row: u32 = 0; row < count; row++, cell += rowBytes) {
    const value = load<f64>(values + (row << 3));
    let edge = edges + inline.always(stride(edges, 1024, value));
    edge += inline.always(stride(edge, 512, value));
    edge += inline.always(stride(edge, 256, value));
    edge += inline.always(stride(edge, 128, value));
    edge += inline.always(stride(edge, 64, value));
    edge += inline.always(stride(edge, 32, value));
    edge += inline.always(stride(edge, 16, value));
    edge += inline.always(stride(edge, 8, value));
    store<u8>(column + row, (edge - edges) >> 3);
    store<u8>(cell, (edge - edges) >> 3);
  }
}

/** Lists the rows 0, 1, … in steps of eight. */
export function resetRows(rows: usize, count: u32): void {
  let next = i16x8(0, 1, 2, 3, 4, 5, 6, 7);
  for (const end = rows + (count << 1); rows < end; rows += 16) {
    v128.store(rows, next);
    next = i16x8.add(next, i16x8.splat(8));
  }
}

/** For each mask of eight bits: the shuffle that brings the rows whose bits are set to the front. */
let shuffles: usize = 0;

/** Every thread writes the same table, so none has to wait for another. */
export function prepareShuffles(table: usize): void {
  shuffles = table;
  for (let mask: u32 = 0; mask < 256; mask++) {
    let place = table + (mask << 4);
    for (let bits = mask; bits !== 0; bits &= bits - 1, place += 2) store<u16>(place, 0x100 + 0x202 * ctz(bits));
  }
}

function sideOf<Bin>(at: usize, column: usize, sides: usize): u32 {
  return load<u8>(sides + <usize>load<Bin>(column + <usize>load<u16>(at) * sizeof<Bin>()));
}

/** Rows are written to both sides and only their own side advances, so nothing branches on the data. */
function partitionBy<Bin>(rows: usize, count: u32, column: usize, sides: usize, spare: usize): u32 {
  const table = shuffles;
  const end = rows + (count << 1);
  let first = rows;
  let second = spare;
  let at = rows;
  for (; at + 16 <= end; at += 16) {
    let mask = inline.always(sideOf<Bin>(at + 14, column, sides));
    mask = 2 * mask + inline.always(sideOf<Bin>(at + 12, column, sides));
    mask = 2 * mask + inline.always(sideOf<Bin>(at + 10, column, sides));
    mask = 2 * mask + inline.always(sideOf<Bin>(at + 8, column, sides));
    mask = 2 * mask + inline.always(sideOf<Bin>(at + 6, column, sides));
    mask = 2 * mask + inline.always(sideOf<Bin>(at + 4, column, sides));
    mask = 2 * mask + inline.always(sideOf<Bin>(at + 2, column, sides));
    mask = 2 * mask + inline.always(sideOf<Bin>(at, column, sides));
    const eight = v128.load(at);
    v128.store(first, i8x16.swizzle(eight, v128.load(table + ((mask ^ 255) << 4))));
    v128.store(second, i8x16.swizzle(eight, v128.load(table + (mask << 4))));
    second += popcnt(mask) << 1;
    first += 16 - (popcnt(mask) << 1);
  }
  for (; at < end; at += 2) {
    const step = inline.always(sideOf<Bin>(at, column, sides)) << 1;
    const row = load<u16>(at);
    store<u16>(first, row);
    store<u16>(second, row);
    second += step;
    first += step ^ 2;
  }
  let copied: usize = 0;
  for (const bytes = second - spare; copied + 16 <= bytes; copied += 16) {
    v128.store(first + copied, v128.load(spare + copied));
  }
  for (; spare + copied < second; copied += 2) store<u16>(first + copied, load<u16>(spare + copied));
  return <u32>(first - rows) >> 1;
}

/** Moves the rows whose bin has side 0 to the front, keeping the order of both sides, and returns their number. */
export function partition(rows: usize, count: u32, column: usize, sides: usize, spare: usize): u32 {
  return partitionBy<u8>(rows, count, column, sides, spare);
}

/** The same for a column with four bytes to a bin. */
export function partitionWide(rows: usize, count: u32, column: usize, sides: usize, spare: usize): u32 {
  return partitionBy<u32>(rows, count, column, sides, spare);
}

export function addToRows(rows: usize, count: u32, scores: usize, value: f64): void {
  for (const end = rows + (count << 1); rows < end; rows += 2) {
    const score = scores + ((<usize>load<u16>(rows)) << 3);
    store<f64>(score, load<f64>(score) + value);
  }
}
