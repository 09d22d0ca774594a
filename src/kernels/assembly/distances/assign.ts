// The assignment step of k-means. Bounds from the triangle inequality spare most distances: one margin for each point
// (Hamerly, 2010), and behind it one lower bound for each point and group of centres (Elkan, 2003; Ding et al., 2015).
// A bound is stored net of how far its centres had travelled by then, so it needs no update when they move on.
// It only writes each point's choice of centre, so that threads can share the points in any way.
import {
  at,
  block,
  centers,
  choices,
  clusters,
  groupSize,
  groups,
  groupTravels,
  integerAt,
  k,
  lesser,
  list,
  lowers,
  margins,
  panels,
  put,
  putInteger,
  squares,
  squareTo,
  travels,
  uppers,
  width,
} from "./clusters";
import { gatherPanels, squaredDistances } from "./panels";

/** Keeps rounding from making a point's own centre look nearer than it is. */
const CAUTION: f64 = 1 + 1e-9;
/** A distance on its own costs about as much as this many in panels. */
const LONE_COST: usize = 5;

/** No centre but the point's own is nearer than this. */
function leastLower(point: usize): f64 {
  let least = f64x2.splat(Infinity);
  let lower = (lowers + point * groups) << 3;
  for (let travel = groupTravels << 3, end = (groupTravels + groups) << 3; travel < end; travel += 16, lower += 16) {
    least = f64x2.pmin(least, f64x2.sub(v128.load(lower), v128.load(travel)));
  }
  return lesser(f64x2.extract_lane(least, 0), f64x2.extract_lane(least, 1));
}

/** A bit for each group that the bounds leave within `reach` of a point. */
function openGroups(point: usize, reach: f64): u64 {
  const reaches = f64x2.splat(reach);
  let open: u64 = 0;
  let lower = (lowers + (point + 1) * groups) << 3;
  for (let travel = (groupTravels + groups) << 3, first = groupTravels << 3; travel > first; ) {
    travel -= 16;
    lower -= 16;
    open = (open << 2) | <u64>i64x2.bitmask(f64x2.le(f64x2.sub(v128.load(lower), v128.load(travel)), reaches));
  }
  return open;
}

/** Gives a point the first of its nearest centres, from one at a known squared distance, and renews its bounds. */
function settle(point: usize, best: usize, least: f64, open: u64): void {
  const row = lowers + point * groups;
  for (; open !== 0; open &= open - 1) {
    const group = <usize>ctz(open);
    let others: f64 = Infinity;
    for (let center = group * groupSize, end = min(k, center + groupSize); center < end; center++) {
      if (center === best) continue;
      let square = inline.always(squareTo(point, center));
      if (square < least || (square === least && center < best)) {
        const home = best / groupSize;
        put(row + home, lesser(at(row + home), sqrt(least) + at(groupTravels + home)));
        const beaten = home === group ? least : Infinity;
        least = square;
        best = center;
        square = beaten;
      }
      others = lesser(others, square);
    }
    put(row + group, sqrt(others) + at(groupTravels + group));
  }
  const upper = CAUTION * sqrt(least);
  put(uppers + point, upper - at(travels + best));
  put(margins + point, inline.always(leastLower(point)) - upper);
  putInteger(choices, point, best);
}

/** Panels add in another order, so a near tie is left to `settle`, which always decides it the same way. */
function accept(point: usize, best: usize, lower: f64, upper: f64): void {
  if (!(lower > upper)) {
    settle(point, best, squareTo(point, best), openGroups(point, upper));
    return;
  }
  put(uppers + point, upper - at(travels + best));
  put(margins + point, lower - upper);
  putInteger(choices, point, best);
}

/** Sets two points' lower bounds from their squares, and returns the least of each. */
function renewLowers(pair: usize, first: usize, second: usize): v128 {
  const far = f64x2.splat(Infinity);
  const step = block << 3;
  const span = groupSize * step;
  const end = (pair << 3) + k * step;
  const firstRow = (lowers + first * groups) << 3;
  const secondRow = (lowers + second * groups) << 3;
  const travel = groupTravels << 3;
  let least = far;
  for (let group: usize = 0, last = groups << 3, from = pair << 3; group < last; group += 8) {
    let square = far;
    for (const stop = min(end, from + span); from < stop; from += step) square = f64x2.pmin(square, v128.load(from));
    const distance = f64x2.sqrt(square);
    const stored = f64x2.add(distance, v128.load64_splat(travel + group));
    v128.store64_lane(firstRow + group, stored, 0);
    v128.store64_lane(secondRow + group, stored, 1);
    least = f64x2.pmin(least, distance);
  }
  return least;
}

/** Assigns two points, whose squared distances to each centre lie side by side, a block apart from `pair` on. */
function settlePair(pair: usize, first: usize, second: usize): void {
  const step = block << 3;
  const one = f64x2.splat(1);
  const far = f64x2.splat(Infinity);
  let least = far;
  let best = f64x2.splat(0);
  let center = best;
  const end = (pair << 3) + k * step;
  for (let from = pair << 3; from < end; from += step, center = f64x2.add(center, one)) {
    const square = v128.load(from);
    best = f64x2.pmax(best, v128.and(center, f64x2.lt(square, least)));
    least = f64x2.pmin(least, square);
  }
  const firstBest = <usize>i32x4.extract_lane(i32x4.trunc_sat_f64x2_s_zero(best), 0);
  const secondBest = <usize>i32x4.extract_lane(i32x4.trunc_sat_f64x2_s_zero(best), 1);
  put(pair + firstBest * block, Infinity);
  put(pair + secondBest * block + 1, Infinity);
  const lower = inline.always(renewLowers(pair, first, second));
  const upper = f64x2.mul(f64x2.splat(CAUTION), f64x2.sqrt(least));
  inline.always(accept(first, firstBest, f64x2.extract_lane(lower, 0), f64x2.extract_lane(upper, 0)));
  inline.always(accept(second, secondBest, f64x2.extract_lane(lower, 1), f64x2.extract_lane(upper, 1)));
}

/** Assigns the first `count` points of the list by their distances to all centres. */
function settleAll(count: usize): void {
  for (let start: usize = 0; start < count; start += block) {
    const size = min(block, count - start);
    gatherPanels(0, width, list + start / 2, size, panels);
    for (let center: usize = 0; center < k; center++) {
      squaredDistances(centers + center * width, panels, width, size, squares + center * block);
    }
    for (let index: usize = 0; index < size; index += 2) {
      const next = min(index + 1, size - 1);
      settlePair(squares + index, integerAt(list, start + index), integerAt(list, start + next));
    }
  }
}

/** Assigns the points `first` … `end − 1` without trusting any bound. */
export function assignAfresh(first: usize, end: usize): void {
  for (let point = first; point < end; point++) putInteger(list, point - first, point);
  settleAll(end - first);
}

/**
 * Assigns the points `first` … `end − 1` once the centres have moved, which costs each cluster's margins its entry of
 * `losses`. Ever dearer tests shorten the list of doubtful points without a branch, so that their reads overlap.
 */
export function assignDoubtful(first: usize, end: usize, losses: usize): void {
  let count = keepByMargin(first, end, losses);
  if (groupSize === k) {
    settleAll(count);
    return;
  }
  count = keepByOwnDistance(keepByBounds(count));
  let kept: usize = 0;
  for (let index: usize = 0; index < count; index++) {
    const point = integerAt(list, index);
    const open = inline.always(openGroups(point, CAUTION * sqrt(at(squares + index))));
    if (<usize>popcnt(open) * groupSize * LONE_COST > k) putInteger(list, kept++, point);
    else settle(point, integerAt(clusters, point), at(squares + index), open);
  }
  settleAll(kept);
}

function keepByMargin(first: usize, end: usize, losses: usize): usize {
  let to = list << 3;
  let margin = (margins + first) << 3;
  let cluster = (clusters << 3) + (first << 2);
  for (let point = first; point < end; point++, margin += 8, cluster += 4) {
    const left = load<f64>(margin) - at(losses + load<u32>(cluster));
    store<f64>(margin, left);
    store<u32>(to, point);
    to += (<usize>(left <= 0)) << 2;
  }
  return (to >> 2) - 2 * list;
}

function upperOf(point: usize): f64 {
  return at(uppers + point) + at(travels + integerAt(clusters, point));
}

function keepByBounds(count: usize): usize {
  let kept: usize = 0;
  for (let index: usize = 0; index < count; index++) {
    const point = integerAt(list, index);
    const margin = inline.always(leastLower(point)) - inline.always(upperOf(point));
    put(margins + point, margin);
    putInteger(list, kept, point);
    kept += <usize>(margin <= 0);
  }
  return kept;
}

function keepByOwnDistance(count: usize): usize {
  let kept: usize = 0;
  for (let index: usize = 0; index < count; index++) {
    const point = integerAt(list, index);
    put(squares + index, inline.always(squareTo(point, integerAt(clusters, point))));
  }
  for (let index: usize = 0; index < count; index++) {
    const point = integerAt(list, index);
    const square = at(squares + index);
    const upper = CAUTION * sqrt(square);
    const margin = at(margins + point) + inline.always(upperOf(point)) - upper;
    put(uppers + point, upper - at(travels + integerAt(clusters, point)));
    put(margins + point, margin);
    put(squares + kept, square);
    putInteger(list, kept, point);
    kept += <usize>(margin <= 0);
  }
  return kept;
}
