import { activeSetKernel } from "../../kernels/index.ts";
import { type DenseRoutines, releaseWorkspace, routinesOn, takeWorkspace, type Workspace } from "../../math/index.ts";
import type { PenalizedFamilyName } from "./loss/sample.ts";

type Likelihood = (rows: number, length: number, outputs: number) => number;

/** Positions count doubles. The kernel's source says what each routine does. */
interface Routines
  extends Pick<DenseRoutines, "axpy" | "dot" | "multiplyEach" | "rotate" | "standardize">,
    Record<PenalizedFamilyName, Likelihood> {
  dotListed(list: number, count: number, vector: number, length: number, out: number): void;
  addListed(list: number, count: number, factors: number, vector: number, length: number): void;
  solveLower(lower: number, stride: number, size: number, x: number): void;
  solveLowerTransposed(lower: number, stride: number, size: number, x: number): void;
  round(x: number, factor: number, length: number, out: number): void;
  dotRounded(columns: number, count: number, vector: number, length: number, least: number, out: number): number;
}

/** Kernel memory that one fit holds from start to end, across pauses. It is not zeroed. */
export interface Arena extends Routines {
  readonly workspace: Workspace;
  readonly values: Float64Array;
  /** The same memory, for lists: position i starts at entry 2i. */
  readonly integers: Int32Array;
}

export { padded } from "../../math/index.ts";

const arenas = new WeakMap<Workspace, Arena>();

/** An arena with one region for each of the given lengths, and where each starts. */
export function takeArena<Region extends string>(lengths: Record<Region, number>): [Arena, Record<Region, number>] {
  const [workspace, starts] = takeWorkspace(lengths);
  const { values } = workspace;
  const arena = arenas.get(workspace) ?? {
    ...routinesOn<Routines>(activeSetKernel, workspace),
    workspace,
    values,
    integers: new Int32Array(values.buffer),
  };
  arenas.set(workspace, arena);
  return [arena, starts];
}

export function releaseArena(arena: Arena): void {
  releaseWorkspace(arena.workspace);
}
