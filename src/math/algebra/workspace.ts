import { FoldwiseError, formatCount } from "../../common/index.ts";
import { denseKernel, instantiate, kernelMemory } from "../../kernels/index.ts";

/** SIMD routines on a workspace's `values`. Vectors and matrices are given by their first position in it. */
export interface DenseRoutines {
  /** Σ x·y */
  dot(x: number, y: number, length: number): number;
  /** y += factor·x */
  axpy(factor: number, x: number, y: number, length: number): void;
  /** x = (x − centre)·factor */
  standardize(x: number, centre: number, factor: number, length: number): void;
  /** out = x·y, entry by entry. `out` may be `x`. */
  multiplyEach(x: number, y: number, out: number, length: number): void;
  /** (x, y) = (cosine·x − sine·y, sine·x + cosine·y) */
  rotate(x: number, y: number, cosine: number, sine: number, length: number): void;
  /** out += AᵀB, for columns of `length` entries that lie `stride` apart. `upper` may skip entries below the diagonal. */
  addDots(
    a: number,
    aColumns: number,
    b: number,
    bColumns: number,
    length: number,
    stride: number,
    out: number,
    outStride: number,
    upper: boolean,
  ): void;
  /** out += AB, where B's entry (k, j) is at `b + k·bRowStep + j·bColumnStep`, so that it may be a transpose. */
  addProduct(
    a: number,
    aStride: number,
    b: number,
    bRowStep: number,
    bColumnStep: number,
    out: number,
    outStride: number,
    rows: number,
    inner: number,
    columns: number,
  ): void;
  /** Merges a block of rows B into the upper triangle R, keeping RᵀR + BᵀB. Spoils the block. */
  absorbRows(triangle: number, width: number, block: number, stride: number, count: number): void;
}

/** Memory that the SIMD routines work on. Its user lays it out. */
export interface Workspace extends DenseRoutines {
  readonly values: Float64Array;
  /** For running other kernels on the same values. */
  readonly memory: WebAssembly.Memory;
}

/** Just under WebAssembly's 4 GB. */
const MOST_DOUBLES = 2 ** 29 - 2 ** 13;
const LEAST_BORROWED_DOUBLES = 2 ** 17;
const MOST_IDLE_DOUBLES = 2 ** 22;
const idle: Workspace[] = [];

/** A zeroed workspace of at least `length` doubles, to keep. For short work, borrowing one is much cheaper. */
export function createWorkspace(length: number): Workspace {
  if (length > MOST_DOUBLES) {
    throw new FoldwiseError(
      "limit-exceeded",
      `This needs a matrix of ${formatCount(length)} numbers, and the limit is ${formatCount(MOST_DOUBLES)}. Use fewer columns or levels.`,
    );
  }
  const memory = kernelMemory(denseKernel, length * Float64Array.BYTES_PER_ELEMENT);
  return { ...instantiate<DenseRoutines>(denseKernel, memory), memory, values: new Float64Array(memory.buffer) };
}

/** Lends a workspace of at least `length` doubles, not zeroed, until `use` returns. Calls may nest. */
export function borrowWorkspace<Result>(length: number, use: (workspace: Workspace) => Result): Result {
  let workspace = idle.pop();
  if (workspace === undefined || workspace.values.length < length) {
    workspace = createWorkspace(Math.max(length, LEAST_BORROWED_DOUBLES));
  }
  const result = use(workspace);
  if (workspace.values.length <= MOST_IDLE_DOUBLES) idle.push(workspace);
  return result;
}
