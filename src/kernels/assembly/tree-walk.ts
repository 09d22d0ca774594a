// Sends rows down one tree of src/models/tree/flat, whose constants these are.

const LEAF = -1;
const CATEGORICAL = 4;
const SIDE_MASK = 3;
const NEITHER = 2;
/** Rows that go down together: enough to overlap their loads, few enough to stay in the nearest cache. */
const GROUP = 128;

function sideOfLevel(list: usize, level: i32): i32 {
  let entry = list + 4;
  for (let count = load<i32>(list); count > 1; count -= count >> 1) {
    const step = (count >> 1) << 2;
    entry += step & ((load<i32>(entry + step) - 2 * level - 2) >> 31);
  }
  return load<i32>(list) > 0 && load<i32>(entry) >> 1 === level ? load<i32>(entry) & 1 : NEITHER;
}

/**
 * Writes to `ends` the node at which each of `count` rows ends. `rows` holds the address of each row's cells, one
 * double a feature. All rows of a group take one step at a time, and those that reach a leaf drop out without a
 * branch. Surrogate splits are not used.
 */
export function walk(
  splits: usize,
  children: usize,
  values: usize,
  levelLists: usize,
  root: i32,
  rows: usize,
  count: i32,
  ends: usize,
  active: usize,
): void {
  for (let start = 0; start < count; start += GROUP) {
    let last = active;
    for (let place = (start as usize) << 2; place < (min(count, start + GROUP) as usize) << 2; place += 4) {
      store<i32>(ends + place, root);
      store<usize>(last, place);
      last += 4;
    }
    if (load<i32>(splits + ((root as usize) << 2)) === LEAF) continue;
    while (last > active) {
      let kept = active;
      for (let entry = active; entry < last; entry += 4) {
        const place = load<usize>(entry);
        const node = load<usize>(ends + place) << 2;
        const split = load<i32>(splits + node);
        const cell = load<f64>(load<usize>(rows + place) + (split & ~7));
        const value = load<f64>(values + (node << 1));
        let side = i32(cell >= value);
        if (split & CATEGORICAL || Number.isNaN(cell)) {
          side = split & CATEGORICAL ? sideOfLevel(levelLists + ((value as usize) << 2), cell as i32) : NEITHER;
          if (side === NEITHER) side = split & SIDE_MASK;
          if (side === NEITHER) continue;
        }
        const next = load<i32>(children + node) + side;
        store<i32>(ends + place, next);
        store<usize>(kept, place);
        kept += (~load<i32>(splits + ((next as usize) << 2)) >>> 31) << 2;
      }
      last = kept;
    }
  }
}
