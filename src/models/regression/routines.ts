import { instantiate, sweepKernel } from "../../kernels/index.ts";
import type { Workspace } from "../../math/index.ts";

/** The functions of the sweep kernel, which describes them. */
export interface SweepRoutines {
  /** The workspace's memory, two to each double. */
  readonly integers: Int32Array;
  weighColumns(x: number, columns: number, stride: number, count: number, weights: number, out: number): void;
  addColumns(x: number, columns: number, stride: number, count: number, coefficients: number, eta: number): void;
  addEffects(levels: number, factors: number, count: number, effects: number, eta: number): void;
  addByLevel(levels: number, factors: number, count: number, values: number, sums: number): void;
  addLevelProducts(
    levels: number,
    factors: number,
    count: number,
    weighted: number,
    columns: number,
    stride: number,
    row: number,
    square: number,
    slots: number,
  ): void;
  logistic(eta: number, score: number, curvature: number, count: number): number;
}

const instances = new WeakMap<Workspace, SweepRoutines>();

export function sweepRoutines(workspace: Workspace): SweepRoutines {
  let routines = instances.get(workspace);
  if (routines === undefined) {
    const { memory } = workspace;
    routines = { ...instantiate<SweepRoutines>(sweepKernel, memory), integers: new Int32Array(memory.buffer) };
    instances.set(workspace, routines);
  }
  return routines;
}
