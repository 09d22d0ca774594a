// The search for a node's best split, in the fixed-point units of its histogram.
import { countBits, countOf } from "./histograms";

/** A split must raise the node's score by this share, which rounding alone never does. */
const LEAST_GAIN: f64 = 1e-10;

let penalty: f64 = 0;
let leastHessian: f64 = 0;
let leastCount: f64 = 0;

let nodeGradient: f64 = 0;
let nodeHessian: f64 = 0;
let nodeCount: f64 = 0;
let lowest: f64 = 0;
let highest: f64 = 0;
let nodeScore: f64 = 0;
let bestScore: f64 = 0;
/** Seven doubles: gain, feature, first bin of the second side, side of missing values, and the first side's sums. */
let best: usize = 0;

// With penalised hessians a and b, and m = G / (a + b), a split scores at most m G + (a + b) (g − m a)² / (a b).
// A screen rules most splits out by that bound, four at a time and without dividing. It sees only the upper 32 bits of
// each sum, in single precision, and has slack for every digit that it drops.
let screenPenalty = f32x4.splat(0);
let screenMean = f32x4.splat(0);
let screenSlack = f32x4.splat(0);
let screenTotal = f32x4.splat(0);
let screenBar = f32x4.splat(0);
let baseScore: f64 = 0;
let barFactor: f64 = 0;

export function setRules(l2: f64, minHessian: f64, minLeaf: f64): void {
  penalty = l2;
  leastHessian = minHessian;
  leastCount = minLeaf;
}

/** The Newton step, kept within the bounds that monotone splits above have set. */
function stepOf(gradient: f64, hessian: f64): f64 {
  const value = -gradient / (hessian + penalty);
  return value < lowest ? lowest : value > highest ? highest : value;
}

/** Twice the fall in the loss's quadratic model from giving the rows this value. */
function scoreOf(gradient: f64, hessian: f64, value: f64): f64 {
  return -value * (2 * gradient + (hessian + penalty) * value);
}

function setBestScore(score: f64): void {
  bestScore = score;
  screenBar = f32x4.splat(<f32>((score - baseScore) * barFactor));
}

function prepareScreen(): void {
  const total = nodeHessian + 2 * penalty;
  const mean = nodeGradient / total;
  const unit = <f64>(1 << (32 - countBits));
  screenPenalty = f32x4.splat(<f32>(penalty / unit));
  screenMean = f32x4.splat(<f32>mean);
  screenSlack = f32x4.splat(<f32>(1 + abs(mean) * (1 + (1e-6 * total) / unit)));
  screenTotal = f32x4.splat(<f32>(((1 - 1e-6) * total) / unit - 1));
  baseScore = mean * nodeGradient;
  barFactor = 0.9999 / total;
}

/**
 * Starts on a node, given as gradient, hessian, count and two bounds. Its best split is kept at `candidate`, unless
 * that clearly falls short of `knownGain`, which other features have reached.
 */
export function beginSearch(node: usize, candidate: usize, knownGain: f64): void {
  nodeGradient = load<f64>(node);
  nodeHessian = load<f64>(node, 8);
  nodeCount = load<f64>(node, 16);
  lowest = load<f64>(node, 24);
  highest = load<f64>(node, 32);
  nodeScore = scoreOf(nodeGradient, nodeHessian, stepOf(nodeGradient, nodeHessian));
  prepareScreen();
  setBestScore(nodeScore + max(LEAST_GAIN * abs(nodeScore), 0.999 * knownGain));
  best = candidate;
  store<f64>(best, 0);
}

/** Keeps the split whose first side has these sums if it is allowed and, less `handicap`, the best so far. */
export function offerSplit(feature: i32, gradient: f64, hessian: f64, count: f64, direction: f64, handicap: f64): bool {
  const otherGradient = nodeGradient - gradient;
  const otherHessian = nodeHessian - hessian;
  if (count < leastCount || nodeCount - count < leastCount) return false;
  if (hessian < leastHessian || otherHessian < leastHessian) return false;
  const value = stepOf(gradient, hessian);
  const otherValue = stepOf(otherGradient, otherHessian);
  const score = scoreOf(gradient, hessian, value) + scoreOf(otherGradient, otherHessian, otherValue) - handicap;
  if (!(score > bestScore) || (otherValue - value) * direction < 0) return false;
  setBestScore(score);
  store<f64>(best, score - nodeScore);
  store<f64>(best, feature, 8);
  store<f64>(best, gradient, 32);
  store<f64>(best, hessian, 40);
  store<f64>(best, count, 48);
  return true;
}

function rowsIn(sums: v128): f64 {
  return countOf(i64x2.extract_lane(sums, 1));
}

/** Offers the splits after those of four bins that `mask` names, given the sums before them. Returns the last kept. */
function offerFour(feature: i32, bin: usize, mask: i32, sums: v128, direction: f64): usize {
  let kept: usize = 0;
  for (; mask !== 0; mask >>= 1, bin += 16) {
    sums = i64x2.add(sums, v128.load(bin));
    if ((mask & 1) === 0 || load<i64>(bin, 8) === 0) continue;
    const packed = i64x2.extract_lane(sums, 1);
    const gradient = <f64>(i64x2.extract_lane(sums, 0) >> countBits);
    if (inline.always(offerSplit(feature, gradient, <f64>(packed >> countBits), countOf(packed), direction, 0)))
      kept = bin;
  }
  return kept;
}

/** Offers the split after each bin that passes the screen, starting from `sums`. Returns the last bin kept, or 0. */
function scan(feature: i32, bins: usize, end: usize, sums: v128, direction: f64): usize {
  let kept: usize = 0;
  let bin = bins;
  for (; bin < end; bin += 64) {
    const four = i64x2.add(
      i64x2.add(v128.load(bin), v128.load(bin, 16)),
      i64x2.add(v128.load(bin, 32), v128.load(bin, 48)),
    );
    if (rowsIn(i64x2.add(sums, four)) >= leastCount) break;
    sums = i64x2.add(sums, four);
  }
  for (; bin < end; bin += 64) {
    let before = sums;
    let mask = 0;
    const l2 = screenPenalty;
    const means = screenMean;
    const slack = screenSlack;
    const both = screenTotal;
    const bar = screenBar;
    // Calls stay out of this loop, so that its values stay in registers.
    for (; bin < end; bin += 64) {
      before = sums;
      const sums0 = i64x2.add(sums, v128.load(bin));
      const sums1 = i64x2.add(sums0, v128.load(bin, 16));
      const sums2 = i64x2.add(sums1, v128.load(bin, 32));
      sums = i64x2.add(sums2, v128.load(bin, 48));
      const low = v128.shuffle<i32>(sums0, sums1, 1, 3, 5, 7);
      const high = v128.shuffle<i32>(sums2, sums, 1, 3, 5, 7);
      const gradients = f32x4.convert_i32x4_s(v128.shuffle<i32>(low, high, 0, 2, 4, 6));
      const first = f32x4.add(f32x4.convert_i32x4_s(v128.shuffle<i32>(low, high, 1, 3, 5, 7)), l2);
      const excess = f32x4.add(f32x4.abs(f32x4.sub(gradients, f32x4.mul(means, first))), slack);
      mask = i32x4.bitmask(
        f32x4.gt(f32x4.mul(excess, excess), f32x4.mul(f32x4.mul(bar, first), f32x4.sub(both, first))),
      );
      if (mask !== 0) break;
    }
    const found = offerFour(feature, bin, bin === bins ? mask & ~1 : mask, before, direction);
    if (found !== 0) kept = found;
    if (nodeCount - rowsIn(sums) < leastCount) break;
  }
  return kept;
}

/** Notes the cut halfway through the empty bins after `kept`, or past every bin when no number goes second. */
function keepCut(bins: usize, kept: usize, end: usize, isMissingSecond: bool): void {
  let next = kept + 16;
  while (next < end && load<i64>(next, 8) === 0) next += 16;
  const cut = next === end ? end - bins : (kept + 16 - bins + (next - bins)) >> 1;
  store<f64>(best, <f64>(cut >> 4), 16);
  store<f64>(best, isMissingSecond ? 1 : 0, 24);
}

/** Tries every threshold of a numeric feature, with its missing values, which are in bin 0, on either side. */
export function searchThresholds(feature: i32, bins: usize, binCount: u32, direction: f64): void {
  const end = bins + (binCount << 4);
  const missing = load<i64>(bins, 8);
  let kept = scan(feature, bins, end, i64x2.neg(v128.load(bins)), direction);
  // A node that met no missing value sends one to its larger side.
  if (kept) keepCut(bins, kept, end, missing !== 0 || 2 * load<f64>(best, 48) < nodeCount);
  if (missing === 0) return;
  kept = scan(feature, bins, end, i64x2.splat(0), direction);
  if (kept) keepCut(bins, kept, end, false);
}
