import type { Context } from "../../execution/index.ts";
import type { Standardized } from "../standardized/index.ts";
import { BLOCK_ROWS, type Network } from "./network.ts";

/** What a solver minimises: the rows' total loss, plus `ridge` times half the sum of the squared weights. */
export interface Objective {
  readonly network: Network;
  readonly data: Standardized;
  readonly ridge: number;
}

/** How a solver ended. */
export interface Course {
  /** Steps of L-BFGS, or passes of Adam up to the one that was kept. */
  readonly iterations: number;
  /** False when the limit on iterations ended it. */
  readonly converged: boolean;
}

/** The total loss of some rows. On request, its gradient replaces the network's. */
export async function sweep(
  { network, data }: Objective,
  rows: Int32Array,
  wantsGradient: boolean,
  context: Context,
): Promise<number> {
  let loss = 0;
  if (wantsGradient) network.gradient.fill(0);
  for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
    loss += network.loss(data, rows.subarray(start, start + BLOCK_ROWS));
    if (wantsGradient) network.backward();
    if (context.due()) await context.pause();
  }
  return loss;
}

/** The objective at the network's weights. Its gradient replaces the network's. */
export async function penalizedLoss(objective: Objective, rows: Int32Array, context: Context): Promise<number> {
  const { workspace, at, length } = objective.network;
  const loss = await sweep(objective, rows, true, context);
  workspace.axpy(objective.ridge, at.weights, at.gradient, length);
  return loss + (objective.ridge * workspace.dot(at.weights, at.weights, length)) / 2;
}
