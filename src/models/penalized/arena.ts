import { FoldwiseError, formatCount } from "../../common/index.ts";
import { activeSetKernel, instantiate, kernelMemory } from "../../kernels/index.ts";
import type { DenseRoutines } from "../../math/index.ts";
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
  readonly values: Float64Array;
  /** The same memory, for lists: position i starts at entry 2i. */
  readonly integers: Int32Array;
}

const MOST_DOUBLES = 500_000_000;
const LEAST_DOUBLES = 2 ** 16;
/** Fresh memory costs more than a small fit, so the last arenas are kept until the collector wants them. */
const spares: WeakRef<Arena>[] = [];

/** The next multiple of 8, which is how long the kernel's columns are. */
export function padded(length: number): number {
  return 8 * Math.ceil(length / 8);
}

/** An arena with one region for each of the given lengths, and where each starts. */
export function takeArena<Region extends string>(lengths: Record<Region, number>): [Arena, Record<Region, number>] {
  const starts = { ...lengths };
  let length = 0;
  for (const region in lengths) {
    starts[region] = length;
    length += padded(lengths[region]);
  }
  if (length > MOST_DOUBLES) {
    throw new FoldwiseError(
      "limit-exceeded",
      `This fit needs room for ${formatCount(length)} numbers, and the limit is ${formatCount(MOST_DOUBLES)}. Use fewer rows, columns or levels.`,
    );
  }
  const spare = spares.pop()?.deref();
  if (spare !== undefined && spare.values.length >= length) return [spare, starts];
  // Some slack lets the next fold, which may be a few rows longer, use the same memory.
  const room = Math.min(MOST_DOUBLES, Math.max(LEAST_DOUBLES, 1.25 * length));
  const memory = kernelMemory(activeSetKernel, room * Float64Array.BYTES_PER_ELEMENT);
  const views = { values: new Float64Array(memory.buffer), integers: new Int32Array(memory.buffer) };
  return [{ ...instantiate<Routines>(activeSetKernel, memory), ...views }, starts];
}

export function releaseArena(arena: Arena): void {
  spares.push(new WeakRef(arena));
}
