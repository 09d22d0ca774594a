// Keeps the rows of a tree's nodes in order: a stable sort by 32-bit keys, and stable partitions.

/** Up to here, each key's place is found by counting the smaller ones, which never branches. */
const MOST_TO_COUNT = 28;
/** Up to here, one pass into buckets leaves little for an insertion sort to do. */
const MOST_TO_BUCKET = 96;
const MOST_DIGIT_BITS = 11;
const NEITHER = 2;

function get(array: usize, index: i32): i32 {
  return load<i32>(array + ((index as usize) << 2));
}

function set(array: usize, index: i32, value: i32): void {
  store<i32>(array + ((index as usize) << 2), value);
}

/** Reads and writes up to three entries past `end`, of `keys` and `places`. */
function placeByCounting(keys: usize, order: usize, places: usize, taken: usize, start: i32, end: i32): void {
  for (let at = start; at < end; at += 4) {
    const four = v128.load(keys + ((at as usize) << 2));
    let smaller = i32x4.splat(0);
    for (let other = start; other < end; other++) {
      smaller = i32x4.sub(smaller, i32x4.lt_s(v128.load32_splat(keys + ((other as usize) << 2)), four));
    }
    v128.store(places + ((at as usize) << 2), smaller);
    v128.store(taken + (((at - start) as usize) << 2), i32x4.splat(start));
  }
  for (let at = start; at < end; at++) {
    const place = get(places, at);
    const ties = get(taken, place);
    set(order, place + ties, at);
    set(taken, place, ties + 1);
  }
}

/** For each value of a digit: where the first position with that digit goes. */
function findStarts(keys: usize, tallies: usize, start: i32, end: i32, least: i32, shift: i32, mask: i32): void {
  for (let digit = 0; digit <= mask; digit += 4) v128.store(tallies + ((digit as usize) << 2), i32x4.splat(0));
  for (let at = start; at < end; at++) {
    const digit = ((get(keys, at) - least) >>> shift) & mask;
    set(tallies, digit, get(tallies, digit) + 1);
  }
  const zero = i32x4.splat(0);
  let before = i32x4.splat(start);
  for (let digit = 0; digit <= mask; digit += 4) {
    const four = v128.load(tallies + ((digit as usize) << 2));
    const pairs = i32x4.add(four, i32x4.shuffle(zero, four, 3, 4, 5, 6));
    const running = i32x4.add(pairs, i32x4.shuffle(zero, pairs, 2, 3, 4, 5));
    v128.store(tallies + ((digit as usize) << 2), i32x4.add(before, i32x4.sub(running, four)));
    before = i32x4.add(before, i32x4.shuffle(running, running, 3, 3, 3, 3));
  }
}

/** One counting-sort pass on a digit. A `source` of 0 takes the positions in order. */
function distribute(
  keys: usize,
  source: usize,
  target: usize,
  tallies: usize,
  start: i32,
  end: i32,
  least: i32,
  shift: i32,
  bits: i32,
): void {
  const mask = (1 << bits) - 1;
  findStarts(keys, tallies, start, end, least, shift, mask);
  for (let index = start; index < end; index++) {
    let at = index;
    if (source !== 0) at = get(source, index);
    const digit = ((get(keys, at) - least) >>> shift) & mask;
    const place = get(tallies, digit);
    set(target, place, at);
    set(tallies, digit, place + 1);
  }
}

function insert(keys: usize, order: usize, start: i32, end: i32): void {
  let largest = get(keys, get(order, start));
  for (let index = start + 1; index < end; index++) {
    const at = get(order, index);
    const key = get(keys, at);
    if (key >= largest) {
      largest = key;
      continue;
    }
    let place = index;
    for (; place > start && get(keys, get(order, place - 1)) > key; place--) set(order, place, get(order, place - 1));
    set(order, place, at);
  }
}

/** Writes the positions from `start` to `end` into that range of `order`, by rising key and then by position. */
export function sort(keys: usize, order: usize, spare: usize, tallies: usize, start: i32, end: i32): void {
  if (end - start <= MOST_TO_COUNT) {
    placeByCounting(keys, order, spare, tallies, start, end);
    return;
  }
  let low = v128.load(keys + (((end - 4) as usize) << 2));
  let high = low;
  for (let at = start; at < end - 4; at += 4) {
    low = i32x4.min_s(low, v128.load(keys + ((at as usize) << 2)));
    high = i32x4.max_s(high, v128.load(keys + ((at as usize) << 2)));
  }
  low = i32x4.min_s(low, i32x4.shuffle(low, low, 2, 3, 0, 1));
  high = i32x4.max_s(high, i32x4.shuffle(high, high, 2, 3, 0, 1));
  const least = min(i32x4.extract_lane(low, 0), i32x4.extract_lane(low, 1));
  const keyBits = 32 - clz(max(i32x4.extract_lane(high, 0), i32x4.extract_lane(high, 1)) - least);
  if (end - start <= MOST_TO_BUCKET) {
    const bits = min(keyBits, 34 - clz(end - start));
    distribute(keys, 0, order, tallies, start, end, least, keyBits - bits, bits);
    if (bits < keyBits) insert(keys, order, start, end);
    return;
  }
  const passes = max(1, (keyBits + MOST_DIGIT_BITS - 1) / MOST_DIGIT_BITS);
  const bits = (keyBits + passes - 1) / passes;
  let source: usize = 0;
  for (let pass = 0; pass < passes; pass++) {
    const target = (passes - pass) & 1 ? order : spare;
    distribute(keys, source, target, tallies, start, end, least, pass * bits, bits);
    source = target;
  }
}

/** Gives `missing` to the rows without a side, and returns how many then have `side`. */
export function countSide(sides: usize, start: i32, end: i32, missing: i32, side: i32): i32 {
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
 * from `rest`. Each side is replaced by the row's new position. A sample is rows and counts, then weights and responses.
 */
export function moveRows(
  source: usize,
  target: usize,
  stride: usize,
  sides: usize,
  start: i32,
  middle: i32,
  rest: i32,
  end: i32,
): void {
  let first = start;
  let second = middle;
  let third = rest;
  for (let at = start; at < end; at++) {
    const side = get(sides, at);
    let place = first + ((second - first) & -side);
    if (side === NEITHER) place = third++;
    else {
      first += 1 - side;
      second += side;
    }
    set(sides, at, place);
    set(target, place, get(source, at));
    set(target + stride, place, get(source + stride, at));
    const from = source + 2 * stride + ((at as usize) << 3);
    const to = target + 2 * stride + ((place as usize) << 3);
    store<f64>(to, load<f64>(from));
    store<f64>(to + 2 * stride, load<f64>(from + 2 * stride));
  }
}

/**
 * Splits `count` sorted lists of `length` positions each, `stride` bytes apart, into those before `boundary` and the
 * others, keeping their order. Positions are first renumbered by `moved`, unless that is 0.
 */
export function splitLists(
  lists: usize,
  count: i32,
  stride: usize,
  length: i32,
  moved: usize,
  boundary: i32,
  spare: usize,
): void {
  for (let list = lists, left = count; left > 0; list += stride, left--) {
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
