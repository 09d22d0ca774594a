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

/** Starts on a node, given as gradient, hessian, count and two bounds. Its best split is kept at `candidate`. */
export function beginSearch(node: usize, candidate: usize): void {
  nodeGradient = load<f64>(node);
  nodeHessian = load<f64>(node, 8);
  nodeCount = load<f64>(node, 16);
  lowest = load<f64>(node, 24);
  highest = load<f64>(node, 32);
  nodeScore = scoreOf(nodeGradient, nodeHessian, stepOf(nodeGradient, nodeHessian));
  bestScore = nodeScore + LEAST_GAIN * abs(nodeScore);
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
  bestScore = score;
  store<f64>(best, score - nodeScore);
  store<f64>(best, feature, 8);
  store<f64>(best, gradient, 32);
  store<f64>(best, hessian, 40);
  store<f64>(best, count, 48);
  return true;
}

/**
 * Offers the splits after each bin, starting from the given sums, and returns the last bin kept, or 0.
 * With penalised hessians a and b, and m = G / (a + b), a split scores at most m G + (a + b) (g − m a)² / (a b),
 * so most are ruled out without a division.
 */
function scan(feature: i32, bin: usize, end: usize, gradients: i64, hessians: i64, direction: f64): usize {
  const bits = <i64>countBits;
  const l2 = penalty;
  const total = nodeHessian + 2 * l2;
  const mean = nodeGradient / total;
  const base = mean * nodeGradient;
  let bar = (bestScore - base) / total;
  let kept: usize = 0;
  for (; bin < end; bin += 16) {
    gradients += load<i64>(bin);
    hessians += load<i64>(bin, 8);
    const gradient = <f64>(gradients >> bits);
    const hessian = <f64>(hessians >> bits);
    const first = hessian + l2;
    const excess = gradient - mean * first;
    if (excess * excess <= bar * first * (total - first) || load<i64>(bin, 8) === 0) continue;
    if (!inline.always(offerSplit(feature, gradient, hessian, countOf(hessians), direction, 0))) continue;
    kept = bin;
    bar = (bestScore - base) / total;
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
  let kept = scan(feature, bins + 16, end, 0, 0, direction);
  // A node that met no missing value sends one to its larger side.
  if (kept) keepCut(bins, kept, end, missing !== 0 || 2 * load<f64>(best, 48) < nodeCount);
  if (missing === 0) return;
  kept = scan(feature, bins + 16, end, load<i64>(bins), missing, direction);
  if (kept) keepCut(bins, kept, end, false);
}
