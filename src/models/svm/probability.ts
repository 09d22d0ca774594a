import { cholesky, solveCholesky, zeroMatrix } from "../../math/index.ts";
import { links } from "../linear-predictor/index.ts";

/** The log-odds of a machine's second class, as a line in its decision value. */
export interface Sigmoid {
  readonly slope: number;
  readonly shift: number;
}

interface Observation {
  readonly decision: number;
  readonly target: number;
  readonly weight: number;
}

const MOST_ITERATIONS = 100;
const RIDGE = 1e-12;
const LEAST_STEP = 1e-10;
/** Keeps every pair's say in the coupling. */
const LEAST_CHANCE = 1e-7;

function lossOf(observations: readonly Observation[], { slope, shift }: Sigmoid): number {
  let loss = 0;
  for (const { decision, target, weight } of observations) {
    const odds = slope * decision + shift;
    loss += weight * (Math.log1p(Math.exp(-Math.abs(odds))) + Math.max(odds, 0) - target * odds);
  }
  return loss;
}

/** Newton's step, and the fall in the loss that its slope promises. */
function newtonStep(observations: readonly Observation[], { slope, shift }: Sigmoid): [Sigmoid, number] {
  let [bySlope, byShift, slopeCurve, shiftCurve, crossCurve] = [0, 0, RIDGE, RIDGE, 0];
  for (const { decision, target, weight } of observations) {
    const chance = links.logit.mean(slope * decision + shift);
    const variance = weight * chance * (1 - chance);
    bySlope += weight * (target - chance) * decision;
    byShift += weight * (target - chance);
    slopeCurve += variance * decision * decision;
    crossCurve += variance * decision;
    shiftCurve += variance;
  }
  const determinant = slopeCurve * shiftCurve - crossCurve * crossCurve;
  const step = {
    slope: (shiftCurve * bySlope - crossCurve * byShift) / determinant,
    shift: (slopeCurve * byShift - crossCurve * bySlope) / determinant,
  };
  return [step, step.slope * bySlope + step.shift * byShift];
}

/** Newton's method with backtracking. */
function minimize(observations: readonly Observation[], start: Sigmoid): Sigmoid {
  let sigmoid = start;
  let loss = lossOf(observations, sigmoid);
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    const [step, promised] = newtonStep(observations, sigmoid);
    if (!(promised > 1e-12 * loss)) break;
    for (let size = 1; ; size /= 2) {
      if (size < LEAST_STEP) return sigmoid;
      const next = { slope: sigmoid.slope + size * step.slope, shift: sigmoid.shift + size * step.shift };
      const nextLoss = lossOf(observations, next);
      if (!(nextLoss < loss - 1e-4 * size * promised)) continue;
      [sigmoid, loss] = [next, nextLoss];
      break;
    }
  }
  return sigmoid;
}

/** Platt's scaling, as Lin, Lin and Weng (2007) solve it. Points whose decision is NaN take no part. */
export function fitSigmoid(decisions: Float64Array, signs: Float64Array, weights: Float64Array): Sigmoid {
  const points = [...decisions.keys()].filter((point) => !Number.isNaN(decisions[point]));
  const above = points.filter((point) => signs[point] > 0).length;
  const below = points.length - above;
  const observations = points.map((point) => ({
    decision: decisions[point],
    target: signs[point] > 0 ? (above + 1) / (above + 2) : 1 / (below + 2),
    weight: weights[point],
  }));
  const total = observations.reduce((sum, { weight }) => sum + weight, 0);
  const share = observations.reduce((sum, { target, weight }) => sum + (target * weight) / total, 0);
  const flat = { slope: 0, shift: links.logit.link(share) };
  const fitted = minimize(observations, flat);
  // A falling sigmoid would rank rows against the machine, on no more evidence than the noise of the folds.
  return fitted.slope > 0 ? fitted : flat;
}

/**
 * The classes' probabilities that agree best with each pair's chance of its second class, by the second method of Wu,
 * Lin and Weng (2004): minimise pᵀQp where Σp = 1. Adding 1 to all of Q makes it definite and moves no minimum.
 */
export function couple(pairs: readonly (readonly number[])[], chances: Float64Array, count: number): Float64Array {
  const matrix = zeroMatrix(count, count);
  const values = matrix.values.fill(1);
  for (let pair = 0; pair < pairs.length; pair++) {
    const [first, second] = pairs[pair];
    const chance = Math.min(1 - LEAST_CHANCE, Math.max(LEAST_CHANCE, chances[pair]));
    values[first * count + first] += chance * chance;
    values[second * count + second] += (1 - chance) * (1 - chance);
    values[second * count + first] -= chance * (1 - chance);
  }
  const factor = cholesky(matrix);
  const ones = new Float64Array(count).fill(1);
  if (factor === undefined) return ones.fill(Number.NaN);
  const shares = solveCholesky(factor, ones).map((share) => Math.max(0, share));
  const total = shares.reduce((sum, share) => sum + share);
  return shares.map((share) => share / total);
}
