import { FoldwiseError, formatCount } from "../../../common/index.ts";
import { instantiate, kernelMemory, releaseMemory, treeGrowKernel } from "../../../kernels/index.ts";

interface GrowKernel {
  layOut(arrayBytes: number, residuals: number, sides: number, rowBytes: number, minLeaf: number): void;
  sort(keys: number, order: number, spare: number, start: number, end: number): void;
  describe(sample: number, start: number, end: number): number;
  searchTallies(queue: number, count: number, sample: number, start: number, end: number): number;
  divide(sample: number, start: number, end: number, ranks: number, isInTable: number, lowerRank: number): number;
  countSide(start: number, end: number, missing: number, side: number): number;
  moveRows(source: number, target: number, start: number, middle: number, rest: number, end: number): void;
  splitLists(
    lists: number,
    count: number,
    listBytes: number,
    length: number,
    moved: number,
    boundary: number,
    spare: number,
  ): void;
}

/** The kernel's memory ends at 4 GB. */
export const MOST_ROWS = 40_000_000;
/** The kernel takes address 0 for none, then has its figures, and then room of its own. */
const FIGURES = 16;
const FIRST_FREE = 100 * 1024;

export function checkRowCount(count: number): void {
  if (count <= MOST_ROWS) return;
  const sizes = `at most ${formatCount(MOST_ROWS)} rows, and this table has ${formatCount(count)}`;
  throw new FoldwiseError("limit-exceeded", `Trees take ${sizes}. Fit on a sample of it.`);
}

/** The kernel's memory, handed out as arrays with one entry for each row, and a sort of such positions by key. */
export class Arena {
  readonly kernel: GrowKernel;
  /** The length of each array: the rows, and some room for the kernel's last vector. */
  readonly length: number;
  /** The doubles that pass to and from the kernel. As arguments, each would be allocated. */
  readonly figures: Float64Array;
  readonly keys: Int32Array;
  readonly spare: Int32Array;
  private readonly memory: WebAssembly.Memory;
  private readonly buffer: ArrayBuffer;
  private used = FIRST_FREE;

  /** Has room for `integers` more integers for each row, and `extra` besides. A double counts as two. */
  constructor(rows: number, integers: number, extra = 0) {
    this.length = (rows + 7) & ~3;
    const memory = kernelMemory(treeGrowKernel, FIRST_FREE + 4 * ((2 + integers) * this.length + extra));
    this.memory = memory;
    this.buffer = memory.buffer;
    // A plain object's functions are quicker to look up than a module's.
    this.kernel = { ...instantiate<GrowKernel>(treeGrowKernel, memory) };
    this.figures = new Float64Array(this.buffer, FIGURES, 4);
    this.keys = this.integers();
    this.spare = this.integers();
  }

  integers(length = this.length): Int32Array {
    this.used += 4 * length;
    return new Int32Array(this.buffer, this.used - 4 * length, length);
  }

  doubles(): Float64Array {
    this.used += 8 * this.length;
    return new Float64Array(this.buffer, this.used - 8 * this.length, this.length);
  }

  /** After this, none of its arrays may be used. */
  release(): void {
    releaseMemory(treeGrowKernel, this.memory);
  }

  /** Writes the positions from `start` to `end` to `order`, each `shift` further on, by key and then by position. */
  sort(order: Int32Array, start: number, end: number, shift = 0): void {
    this.kernel.sort(this.keys.byteOffset, order.byteOffset + 4 * shift, this.spare.byteOffset, start, end);
  }
}
