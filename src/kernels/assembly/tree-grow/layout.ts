// A sample is four arrays, one after another: rows of the frame, counts, and then weights and responses as doubles.

export const FIRST = 0;
export const SECOND = 1;
export const NEITHER = 2;

/** Doubles pass to and from the caller at this address. */
export const FIGURES: usize = 16;
/** Room for a sort's or a search's own use, up to the arena's first array. A search leaves its part zeroed. */
export const SORT_ROOM: usize = 64;
export const SEARCH_ROOM: usize = SORT_ROOM + 4 * 2048;

/** The bytes in an array with an integer for each row. */
export let stride: usize = 0;
/** For each position in a sample: its weighted residual, and its side. */
export let residuals: usize = 0;
export let sides: usize = 0;
/** The distance between rows in the table of 16-bit ranks. */
export let rowBytes: usize = 0;
export let minLeaf = 1;

export function layOut(arrayBytes: usize, residualsAt: usize, sidesAt: usize, bytesInRow: usize, leaf: i32): void {
  stride = arrayBytes;
  residuals = residualsAt;
  sides = sidesAt;
  rowBytes = bytesInRow;
  minLeaf = leaf;
}

export function get(array: usize, index: i32): i32 {
  return load<i32>(array + ((index as usize) << 2));
}

export function set(array: usize, index: i32, value: i32): void {
  store<i32>(array + ((index as usize) << 2), value);
}

export function getDouble(array: usize, index: i32): f64 {
  return load<f64>(array + ((index as usize) << 3));
}

export function setDouble(array: usize, index: i32, value: f64): void {
  store<f64>(array + ((index as usize) << 3), value);
}
