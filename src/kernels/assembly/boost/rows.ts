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

/** Every row is written to both sides and only one side advances, so nothing branches on the data. */
function partitionBy<Bin>(rows: usize, count: u32, column: usize, sides: usize, spare: usize): u32 {
  let first = rows;
  let second = spare;
  for (let at = rows, end = rows + (count << 1); at < end; at += 2) {
    const row = <usize>load<u16>(at);
    const step = (<usize>load<u8>(sides + <usize>load<Bin>(column + row * sizeof<Bin>()))) << 1;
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
