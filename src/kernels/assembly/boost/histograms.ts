// A bin is two 64-bit integers: the sums of gradients and of hessians in fixed point, both shifted up by `countBits`,
// with the count of rows in the low bits of the second. Integer sums are exact, so they do not depend on which thread
// added which row, and a sibling's histogram follows exactly by subtraction.

export let countBits: i32 = 0;
let scales = f64x2.splat(0);

/** Added to a double, it leaves the nearest integer in the low bits. A shift by 13 or more drops the rest. */
const ROUNDER: f64 = 6755399441055744;
/** From one column's bins to the next's in a thread's own histogram. The padding spreads them over the cache. */
const COLUMN_BYTES: u32 = 256 * 16 + 64;
const BLOCK_ROWS: u32 = 2048;
/** A block of gathered rows is their addends, and then this many bytes on, 32 columns of each. */
const CELLS_AT: u32 = BLOCK_ROWS * 16 + 64;

export function setScales(gradientScale: f64, hessianScale: f64, bits: i32): void {
  scales = f64x2(gradientScale, hessianScale);
  countBits = bits;
}

/**
 * Gathers a block: what each row adds to a bin, from its single-precision pair, and 32 of its cells. With little else
 * in the loop, its cache misses overlap. The rows are also added to the bin `total`.
 */
export function gather(
  rows: usize,
  count: u32,
  pairs: usize,
  cells: usize,
  rowBytes: u32,
  block: usize,
  total: usize,
): void {
  const factors = scales;
  const bits = countBits;
  const rounder = f64x2.splat(ROUNDER);
  const oneRow = i64x2(0, 1);
  let sum = v128.load(total);
  for (let end = rows + (count << 1), out = block; rows < end; rows += 2, block += 16, out += 32) {
    const row = <usize>load<u16>(rows);
    const pair = f64x2.promote_low_f32x4(v128.load64_zero(pairs + (row << 3)));
    const addend = v128.or(i64x2.shl(f64x2.add(f64x2.mul(pair, factors), rounder), bits), oneRow);
    sum = i64x2.add(sum, addend);
    v128.store(block, addend);
    v128.store(out, v128.load(cells + row * rowBytes), CELLS_AT);
    v128.store(out, v128.load(cells + row * rowBytes, 16), CELLS_AT + 16);
  }
  v128.store(total, sum);
}

/** Adds a block to its next `width` columns, in pairs and at most eight, whose bins fit in the first-level cache. */
export function addToColumns(addends: usize, cells: usize, count: u32, width: i32, bins: usize): void {
  for (const end = addends + (count << 4); addends < end; addends += 16, cells += 32) {
    const addend = v128.load(addends);
    let bin = bins + ((<usize>load<u8>(cells)) << 4);
    v128.store(bin, i64x2.add(v128.load(bin), addend));
    bin = bins + ((<usize>load<u8>(cells, 1)) << 4);
    v128.store(bin, i64x2.add(v128.load(bin, COLUMN_BYTES), addend), COLUMN_BYTES);
    if (width <= 2) continue;
    bin = bins + ((<usize>load<u8>(cells, 2)) << 4);
    v128.store(bin, i64x2.add(v128.load(bin, 2 * COLUMN_BYTES), addend), 2 * COLUMN_BYTES);
    bin = bins + ((<usize>load<u8>(cells, 3)) << 4);
    v128.store(bin, i64x2.add(v128.load(bin, 3 * COLUMN_BYTES), addend), 3 * COLUMN_BYTES);
    if (width <= 4) continue;
    bin = bins + ((<usize>load<u8>(cells, 4)) << 4);
    v128.store(bin, i64x2.add(v128.load(bin, 4 * COLUMN_BYTES), addend), 4 * COLUMN_BYTES);
    bin = bins + ((<usize>load<u8>(cells, 5)) << 4);
    v128.store(bin, i64x2.add(v128.load(bin, 5 * COLUMN_BYTES), addend), 5 * COLUMN_BYTES);
    if (width <= 6) continue;
    bin = bins + ((<usize>load<u8>(cells, 6)) << 4);
    v128.store(bin, i64x2.add(v128.load(bin, 6 * COLUMN_BYTES), addend), 6 * COLUMN_BYTES);
    bin = bins + ((<usize>load<u8>(cells, 7)) << 4);
    v128.store(bin, i64x2.add(v128.load(bin, 7 * COLUMN_BYTES), addend), 7 * COLUMN_BYTES);
  }
}

/**
 * Adds rows to the bin `total` and to the columns that start at `bins`. `cells` holds the bins of `width` columns row
 * by row. The bin after `total` is overwritten, and so is the column after an odd number of them.
 */
export function accumulate(
  rows: usize,
  count: u32,
  pairs: usize,
  cells: usize,
  width: i32,
  bins: usize,
  total: usize,
  scratch: usize,
): void {
  const rowBytes = (width + 7) & ~7;
  for (let start: u32 = 0; start < count; start += BLOCK_ROWS, rows += BLOCK_ROWS * 2) {
    const size = min(BLOCK_ROWS, count - start);
    gather(rows, size, pairs, cells, rowBytes, scratch, total);
    for (let column = 0; column < width; column += 8) {
      if (column > 0 && (column & 31) === 0) gather(rows, size, pairs, cells + column, rowBytes, scratch, total + 16);
      addToColumns(scratch, scratch + CELLS_AT + (column & 31), size, width - column, bins + column * COLUMN_BYTES);
    }
  }
}

/** Adds rows to the bins of one column with four bytes to a bin. */
export function accumulateWide(
  rows: usize,
  count: u32,
  pairs: usize,
  column: usize,
  bins: usize,
  scratch: usize,
): void {
  for (let start: u32 = 0; start < count; start += BLOCK_ROWS, rows += BLOCK_ROWS * 2) {
    const size = min(BLOCK_ROWS, count - start);
    gather(rows, size, pairs, column, 0, scratch, scratch + BLOCK_ROWS * 16);
    for (let at: u32 = 0; at < size; at++) {
      const bin = bins + (load<u32>(column + ((<usize>load<u16>(rows + (at << 1))) << 2)) << 4);
      v128.store(bin, i64x2.add(v128.load(bin), v128.load(scratch + (at << 4))));
    }
  }
}

/**
 * Sums the bins at `offset` in the threads' histograms, which `parts` lists, into `child`, and takes that from
 * `parent`, if any. The threads' bins are left empty for their next rows.
 */
export function merge(parts: usize, partCount: u32, offset: usize, binCount: u32, child: usize, parent: usize): void {
  const zero = i64x2.splat(0);
  const first = load<usize>(parts) + offset;
  const bytes: usize = binCount << 4;
  for (let at: usize = 0; at < bytes; at += 32) {
    let low = v128.load(first + at);
    let high = v128.load(first + at, 16);
    v128.store(first + at, zero);
    v128.store(first + at, zero, 16);
    for (let part: u32 = 1; part < partCount; part++) {
      const bins = load<usize>(parts + (part << 2)) + offset + at;
      low = i64x2.add(low, v128.load(bins));
      high = i64x2.add(high, v128.load(bins, 16));
      v128.store(bins, zero);
      v128.store(bins, zero, 16);
    }
    v128.store(child + at, low);
    v128.store(child + at, high, 16);
    if (parent === 0) continue;
    v128.store(parent + at, i64x2.sub(v128.load(parent + at), low));
    v128.store(parent + at, i64x2.sub(v128.load(parent + at, 16), high), 16);
  }
}

/** Adds a leaf's bins to the root's, with `step` times each hessian added to its gradient. They may be the same. */
export function carry(leaf: usize, bytes: usize, step: f64, root: usize): void {
  const bits = countBits;
  const steps = f64x2.splat(step);
  const rounder = f64x2.splat(ROUNDER);
  const kept = i64x2.splat(leaf === root ? 0 : -1);
  for (let at: usize = 0; at < bytes; at += 16) {
    const hessian = f64x2.sub(v128.or(i64x2.shr_u(v128.load64_zero(leaf + at, 8), bits), rounder), rounder);
    const moved = i64x2.shl(f64x2.add(f64x2.mul(hessian, steps), rounder), bits);
    v128.store(root + at, i64x2.add(i64x2.add(v128.load(leaf + at), moved), v128.and(v128.load(root + at), kept)));
  }
}

export function countOf(packed: i64): f64 {
  return <f64>(packed & (((<i64>1) << countBits) - 1));
}

/** Writes each bin as three doubles, all whole numbers: gradient, hessian and count. */
export function unpack(bins: usize, count: u32, out: usize): void {
  for (const end = bins + (count << 4); bins < end; bins += 16, out += 24) {
    store<f64>(out, <f64>(load<i64>(bins) >> countBits));
    store<f64>(out, <f64>(load<i64>(bins, 8) >> countBits), 8);
    store<f64>(out, countOf(load<i64>(bins, 8)), 16);
  }
}
