// Rounded distances for nearest neighbours. Positions count 32-bit words, each of which holds two 16-bit columns.
// Points lie in panels of eight and queries in panels of four: a panel has its rows' first words, then their second.

function lowestLane(lanes: v128): i32 {
  return min(
    min(i32x4.extract_lane(lanes, 0), i32x4.extract_lane(lanes, 1)),
    min(i32x4.extract_lane(lanes, 2), i32x4.extract_lane(lanes, 3)),
  );
}

/** One panel of points against one of queries. Its 32 sums stay in registers. Addresses are in bytes. */
function scoreTile(points: usize, norms: usize, pairs: usize, queries: usize, out: usize, outStride: usize): void {
  let low0 = v128.load(norms);
  let high0 = v128.load(norms, 16);
  let low1 = low0;
  let high1 = high0;
  let low2 = low0;
  let high2 = high0;
  let low3 = low0;
  let high3 = high0;
  const end = points + (pairs << 5);
  do {
    const low = v128.load(points);
    const high = v128.load(points, 16);
    let query = v128.load32_splat(queries);
    low0 = i32x4.sub(low0, i32x4.dot_i16x8_s(low, query));
    high0 = i32x4.sub(high0, i32x4.dot_i16x8_s(high, query));
    query = v128.load32_splat(queries, 4);
    low1 = i32x4.sub(low1, i32x4.dot_i16x8_s(low, query));
    high1 = i32x4.sub(high1, i32x4.dot_i16x8_s(high, query));
    query = v128.load32_splat(queries, 8);
    low2 = i32x4.sub(low2, i32x4.dot_i16x8_s(low, query));
    high2 = i32x4.sub(high2, i32x4.dot_i16x8_s(high, query));
    query = v128.load32_splat(queries, 12);
    low3 = i32x4.sub(low3, i32x4.dot_i16x8_s(low, query));
    high3 = i32x4.sub(high3, i32x4.dot_i16x8_s(high, query));
    points += 32;
    queries += 16;
  } while (points < end);
  v128.store(out, low0);
  v128.store(out, high0, 16);
  v128.store(out + outStride, low1);
  v128.store(out + outStride, high1, 16);
  v128.store(out + 2 * outStride, low2);
  v128.store(out + 2 * outStride, high2, 16);
  v128.store(out + 3 * outStride, low3);
  v128.store(out + 3 * outStride, high3, 16);
}

/** For each query q, a row of `count` scores ‖x‖²/2 − x·q, which order the points x as their distances do. */
export function score(
  points: usize,
  norms: usize,
  count: usize,
  pairs: usize,
  queries: usize,
  queryCount: usize,
  scores: usize,
): void {
  for (let point: usize = 0; point < count; point += 8) {
    for (let query: usize = 0; query < queryCount; query += 4) {
      const panel = (points + point * pairs) << 2;
      const out = (scores + query * count + point) << 2;
      scoreTile(panel, (norms + point) << 2, pairs, (queries + query * pairs) << 2, out, count << 2);
    }
  }
}

function countUpTo(start: usize, end: usize, limit: i32): usize {
  const limits = i32x4.splat(limit);
  let tally = i32x4.splat(0);
  for (let place = start; place < end; place += 16) tally = i32x4.sub(tally, i32x4.le_s(v128.load(place), limits));
  return (
    i32x4.extract_lane(tally, 0) +
    i32x4.extract_lane(tally, 1) +
    i32x4.extract_lane(tally, 2) +
    i32x4.extract_lane(tally, 3)
  );
}

/**
 * A score that at least `wanted` points do not pass, and seldom many more: the points are dealt into groups, and the
 * groups' least scores are bisected. `count` is a multiple of 16.
 */
export function lowScore(scores: usize, count: usize, wanted: usize, scratch: usize): i32 {
  const groupBytes = min(count, (4 * wanted + 31) & ~15) << 2;
  const end = (scores + count) << 2;
  const minima = scratch << 2;
  let least = i32x4.splat(i32.MAX_VALUE);
  let most = i32x4.splat(i32.MIN_VALUE);
  for (let group: usize = 0; group < groupBytes; group += 32) {
    let first = i32x4.splat(i32.MAX_VALUE);
    let second = first;
    for (let place = (scores << 2) + group; place < end; place += groupBytes) {
      first = i32x4.min_s(first, v128.load(place));
      second = i32x4.min_s(second, v128.load(place, 16));
    }
    v128.store(minima + group, first);
    v128.store(minima + group, second, 16);
    least = i32x4.min_s(least, i32x4.min_s(first, second));
    most = i32x4.max_s(most, i32x4.max_s(first, second));
  }
  let low = lowestLane(least);
  let high = ~lowestLane(v128.not(most));
  while (low < high) {
    const middle = i32((i64(low) + i64(high)) >> 1);
    const reached = countUpTo(minima, minima + groupBytes, middle);
    if (reached < wanted) low = middle + 1;
    else if (reached <= wanted + 1 + (wanted >> 3)) return middle;
    else high = middle;
  }
  return high;
}

/** Lists at `out` the points whose score is over `above` and no more than `upTo`, and returns how many there are. */
export function collect(scores: usize, count: usize, above: i32, upTo: i32, out: usize): usize {
  const limits = i32x4.splat(upTo + 1);
  let found: usize = 0;
  for (let first: usize = 0; first < count; first += 16) {
    const place = (scores + first) << 2;
    const front = i16x8.narrow_i32x4_s(i32x4.gt_s(limits, v128.load(place)), i32x4.gt_s(limits, v128.load(place, 16)));
    const back = i16x8.narrow_i32x4_s(
      i32x4.gt_s(limits, v128.load(place, 32)),
      i32x4.gt_s(limits, v128.load(place, 48)),
    );
    for (let hits = i8x16.bitmask(i8x16.narrow_i16x8_s(front, back)); hits !== 0; hits &= hits - 1) {
      const point = first + ctz(hits);
      store<u32>((out + found) << 2, point);
      found += usize(load<i32>((scores + point) << 2) > above);
    }
  }
  return found;
}
