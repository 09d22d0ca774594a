// A bin is two 64-bit integers: the sums of gradients and of hessians in fixed point, both shifted up by `countBits`,
// with the count of rows in the low bits of the second. Integer sums are exact, so they do not depend on which thread
// added which row, and a sibling's histogram follows exactly by subtraction.

export let countBits: i32 = 0;
let scales = f64x2.splat(0);

/** Added to a double, it leaves the nearest integer in the low bits. A shift by 13 or more drops the rest. */
const ROUNDER: f64 = 6755399441055744;
const BLOCK_ROWS: u32 = 2048;
/** The padding keeps the four lists of words out of each other's cache sets. */
const WORDS_BYTES: u32 = BLOCK_ROWS * 8 + 192;

export function setScales(gradientScale: f64, hessianScale: f64, bits: i32): void {
  scales = f64x2(gradientScale, hessianScale);
  countBits = bits;
}

export function clear(histogram: usize, bytes: usize): void {
  const zero = i64x2.splat(0);
  for (const end = histogram + bytes; histogram < end; histogram += 64) {
    v128.store(histogram, zero);
    v128.store(histogram, zero, 16);
    v128.store(histogram, zero, 32);
    v128.store(histogram, zero, 48);
  }
}

/** Turns the rows' single-precision pairs into what they add to a bin, and adds them all to the bin `total`. */
function quantize(rows: usize, count: u32, pairs: usize, out: usize, total: usize): void {
  const factors = scales;
  const bits = countBits;
  const rounder = f64x2.splat(ROUNDER);
  const oneRow = i64x2(0, 1);
  let sum = v128.load(total);
  for (const end = rows + (count << 1); rows < end; rows += 2, out += 16) {
    const pair = f64x2.promote_low_f32x4(v128.load64_zero(pairs + ((<usize>load<u16>(rows)) << 3)));
    const addend = v128.or(i64x2.shl(f64x2.add(f64x2.mul(pair, factors), rounder), bits), oneRow);
    v128.store(out, addend);
    sum = i64x2.add(sum, addend);
  }
  v128.store(total, sum);
}

/** Copies 32 columns of the rows into four lists of eight. Alone in a loop, the cache misses overlap. */
function gatherWords(rows: usize, count: u32, cells: usize, rowBytes: u32, words: usize): void {
  for (const end = rows + (count << 1); rows < end; rows += 2, words += 8) {
    const row = cells + <usize>load<u16>(rows) * rowBytes;
    store<u64>(words, load<u64>(row));
    store<u64>(words, load<u64>(row, 8), WORDS_BYTES);
    store<u64>(words, load<u64>(row, 16), 2 * WORDS_BYTES);
    store<u64>(words, load<u64>(row, 24), 3 * WORDS_BYTES);
  }
}

function addTo(bins: usize, bin: usize, addend: v128): void {
  const place = bins + (bin << 4);
  v128.store(place, i64x2.add(v128.load(place), addend));
}

/** Adds the rows to an even number of columns, at most eight, whose bins then fit in the first-level cache. */
function addWords(words: usize, addends: usize, count: u32, columns: i32, offsets: usize, histogram: usize): void {
  const bins0 = histogram + load<u32>(offsets);
  const bins1 = histogram + load<u32>(offsets, 4);
  const bins2 = histogram + load<u32>(offsets, 8);
  const bins3 = histogram + load<u32>(offsets, 12);
  const bins4 = histogram + load<u32>(offsets, 16);
  const bins5 = histogram + load<u32>(offsets, 20);
  const bins6 = histogram + load<u32>(offsets, 24);
  const bins7 = histogram + load<u32>(offsets, 28);
  for (const end = words + (count << 3); words < end; words += 8, addends += 16) {
    const addend = v128.load(addends);
    inline.always(addTo(bins0, load<u8>(words), addend));
    inline.always(addTo(bins1, load<u8>(words, 1), addend));
    if (columns <= 2) continue;
    inline.always(addTo(bins2, load<u8>(words, 2), addend));
    inline.always(addTo(bins3, load<u8>(words, 3), addend));
    if (columns <= 4) continue;
    inline.always(addTo(bins4, load<u8>(words, 4), addend));
    inline.always(addTo(bins5, load<u8>(words, 5), addend));
    if (columns <= 6) continue;
    inline.always(addTo(bins6, load<u8>(words, 6), addend));
    inline.always(addTo(bins7, load<u8>(words, 7), addend));
  }
}

/**
 * Adds rows to a histogram, whose first bin is their total. `cells` holds the bins of `columns` columns row by row,
 * and `offsets` says where each column's bins start.
 */
export function accumulate(
  rows: usize,
  count: u32,
  pairs: usize,
  cells: usize,
  columns: i32,
  offsets: usize,
  histogram: usize,
  scratch: usize,
): void {
  const words = scratch + BLOCK_ROWS * 16;
  const rowBytes = (columns + 7) & ~7;
  for (let start: u32 = 0; start < count; start += BLOCK_ROWS, rows += BLOCK_ROWS * 2) {
    const size = min(BLOCK_ROWS, count - start);
    quantize(rows, size, pairs, scratch, histogram);
    for (let column = 0; column < columns; column += 8) {
      const list = (column >> 3) & 3;
      if (list === 0) gatherWords(rows, size, cells + column, rowBytes, words);
      addWords(words + list * WORDS_BYTES, scratch, size, columns - column, offsets + (column << 2), histogram);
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
    quantize(rows, size, pairs, scratch, scratch + BLOCK_ROWS * 16);
    for (let at: u32 = 0; at < size; at++) {
      const bin = load<u32>(column + ((<usize>load<u16>(rows + (at << 1))) << 2));
      inline.always(addTo(bins, bin, v128.load(scratch + (at << 4))));
    }
  }
}

/** Over a range of bytes, sums the histograms listed at `parts` into `child`, and takes that from `parent`, if any. */
export function merge(parts: usize, partCount: u32, child: usize, parent: usize, start: usize, end: usize): void {
  const firstPart = <usize>load<u32>(parts);
  const partsEnd = parts + (partCount << 2);
  for (let at = start; at < end; at += 32) {
    let low = v128.load(firstPart + at);
    let high = v128.load(firstPart + at, 16);
    for (let part = parts + 4; part < partsEnd; part += 4) {
      const bins = load<u32>(part) + at;
      low = i64x2.add(low, v128.load(bins));
      high = i64x2.add(high, v128.load(bins, 16));
    }
    v128.store(child + at, low);
    v128.store(child + at, high, 16);
    if (parent === 0) continue;
    v128.store(parent + at, i64x2.sub(v128.load(parent + at), low));
    v128.store(parent + at, i64x2.sub(v128.load(parent + at, 16), high), 16);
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
