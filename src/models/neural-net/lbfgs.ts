// Limited-memory BFGS (Liu and Nocedal, 1989), with a line search for the weak Wolfe conditions.
import type { Context } from "../../execution/index.ts";
import type { Network } from "./network.ts";
import { type Course, type Objective, penalizedLoss } from "./objective.ts";

const MEMORY = 20;
/** The direction, then a step and a change of gradient for each remembered iteration and for the current one. */
export const LBFGS_VECTORS = 1 + 2 * (MEMORY + 1);
const SUFFICIENT_FALL = 1e-4;
const SUFFICIENT_FLATTENING = 0.9;
const MOST_TRIALS = 30;
/** It has converged when so many steps together lower the objective by less than this share. */
const WINDOW = 10;
const TOLERANCE = 1e-5;

/** The positions of a step and of the change that it made to the gradient, and their dot product. */
interface Pair {
  readonly step: number;
  readonly change: number;
  readonly curvature: number;
}

/**
 * Logistic units average about a half, which ties each weight that reads one to its unit's bias. Measuring from that
 * half is a change of variables T that unties them, and this multiplies a vector by TTᵀ, the first guess at H.
 */
function precondition({ shape, workspace: { values } }: Network, vector: number): void {
  if (shape.activation !== "logistic") return;
  for (const { inputs, units, start } of shape.layers.slice(1)) {
    for (let unit = 0, bias = vector + start; unit < units; unit++, bias += inputs + 1) {
      let sum = 0;
      for (let weight = bias + 1; weight <= bias + inputs; weight++) {
        values[weight] -= values[bias] / 2;
        sum += values[weight];
      }
      values[bias] -= sum / 2;
    }
  }
}

/** The size of the first guess at H: the latest step's inverse curvature, or at first, what makes a step of about 1. */
function scaleOf(network: Network, latest: Pair | undefined): number {
  const { workspace, at, length } = network;
  const vector = latest?.change ?? at.gradient;
  workspace.values.copyWithin(at.spare, vector, vector + length);
  precondition(network, at.spare);
  const squares = workspace.dot(vector, at.spare, length);
  return latest ? latest.curvature / squares : 1 / Math.sqrt(squares);
}

/** The two-loop recursion, which leaves −H·gradient in the first spare vector. */
function findDirection(network: Network, pairs: readonly Pair[]): void {
  const { workspace, at, length } = network;
  const scale = scaleOf(network, pairs.at(-1));
  const { values, dot, axpy, standardize } = workspace;
  const direction = at.spare;
  values.copyWithin(direction, at.gradient, at.gradient + length);
  const shares = new Array<number>(pairs.length);
  for (let index = pairs.length - 1; index >= 0; index--) {
    const { step, change, curvature } = pairs[index];
    shares[index] = dot(step, direction, length) / curvature;
    axpy(-shares[index], change, direction, length);
  }
  precondition(network, direction);
  standardize(direction, 0, -scale, length);
  for (const [index, { step, change, curvature }] of pairs.entries()) {
    axpy(-shares[index] - dot(change, direction, length) / curvature, step, direction, length);
  }
}

/** Moves along the direction from the weights kept at `origin`. Returns the new objective, or `loss` if it found none lower. */
async function searchLine(
  network: Network,
  origin: number,
  loss: number,
  evaluate: () => Promise<number>,
): Promise<number> {
  const { at, length } = network;
  const { values, dot, axpy } = network.workspace;
  const tryStep = (size: number): Promise<number> => {
    values.copyWithin(at.weights, origin, origin + length);
    if (size > 0) axpy(size, at.spare, at.weights, length);
    return evaluate();
  };
  const slope = dot(at.gradient, at.spare, length);
  let [short, long, size] = [0, Infinity, 1];
  for (let trial = 0; trial < MOST_TRIALS && slope < 0; trial++) {
    const reached = await tryStep(size);
    if (!(reached <= loss + SUFFICIENT_FALL * size * slope)) long = size;
    else if (dot(at.gradient, at.spare, length) < SUFFICIENT_FLATTENING * slope) short = size;
    else return reached;
    if (long === Infinity) size *= 3;
    else if (short > 0) size = (short + long) / 2;
    // The least point of the parabola through what is known, kept from collapsing.
    else size *= Math.max(0.1, (-size * slope) / (2 * (reached - loss - size * slope)) || 0);
  }
  return tryStep(short);
}

export async function runLbfgs(objective: Objective, mostIterations: number, context: Context): Promise<Course> {
  const { network } = objective.team;
  const { at, length } = network;
  const { values, dot, axpy } = network.workspace;
  const evaluate = (): Promise<number> => penalizedLoss(objective, context);
  const pairs: Pair[] = [];
  const losses = [await evaluate()];
  for (let iterations = 1, slot = 0; ; iterations++) {
    const step = at.spare + (1 + 2 * slot) * length;
    const change = step + length;
    findDirection(network, pairs);
    values.copyWithin(step, at.weights, at.weights + length);
    values.copyWithin(change, at.gradient, at.gradient + length);
    const loss = await searchLine(network, step, losses[losses.length - 1], evaluate);
    const isStuck = !(loss < losses[losses.length - 1]);
    losses.push(loss);
    // The 1 ends a fit without decay whose loss only creeps towards 0.
    const isFlat = losses.length > WINDOW && (losses.shift() as number) - loss < TOLERANCE * (loss + 1);
    if (isStuck || isFlat || iterations === mostIterations) return { iterations, converged: isStuck || isFlat };

    // Both differences are old less new. The recursion is the same when both change sign.
    axpy(-1, at.weights, step, length);
    axpy(-1, at.gradient, change, length);
    const curvature = dot(step, change, length);
    if (!(curvature > 0)) continue;
    if (pairs.push({ step, change, curvature }) > MEMORY) pairs.shift();
    slot = (slot + 1) % (MEMORY + 1);
  }
}
