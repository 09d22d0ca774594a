// A stable sort by 32-bit keys.
import { get, SORT_ROOM, set } from "./layout";

/** Up to here, each key's place is found by counting the smaller ones, which never branches. */
const MOST_TO_COUNT = 28;
/** Up to here, one pass into buckets leaves little for an insertion sort to do. */
const MOST_TO_BUCKET = 96;
const MOST_DIGIT_BITS = 11;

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
export function sort(keys: usize, order: usize, spare: usize, start: i32, end: i32): void {
  const tallies = SORT_ROOM;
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
