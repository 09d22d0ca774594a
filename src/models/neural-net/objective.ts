import type { Context } from "../../execution/index.ts";
import type { Team } from "./team.ts";

/** What a solver minimises: the rows' total loss, plus `ridge` times half the sum of the squared weights. */
export interface Objective {
  readonly team: Team;
  /** Every training row. */
  readonly rows: Int32Array;
  readonly ridge: number;
}

/** How a solver ended. */
export interface Course {
  /** Steps of L-BFGS, or passes of Adam up to the one that was kept. */
  readonly iterations: number;
  /** False when the limit on iterations ended it. */
  readonly converged: boolean;
}

/** The objective at the network's weights. Its gradient replaces the network's. */
export async function penalizedLoss({ team, rows, ridge }: Objective, context: Context): Promise<number> {
  const { workspace, at, length } = team.network;
  const loss = await team.sweep(rows, true, context);
  workspace.axpy(ridge, at.weights, at.gradient, length);
  return loss + (ridge * workspace.dot(at.weights, at.weights, length)) / 2;
}
