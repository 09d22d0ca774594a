import { FoldwiseError, formatCount } from "../../../common/index.ts";
import { instantiate, kernelMemory, releaseMemory, treeOrderKernel } from "../../../kernels/index.ts";

interface OrderKernel {
  sort(keys: number, order: number, spare: number, tallies: number, start: number, end: number): void;
  countSide(sides: number, start: number, end: number, missing: number, side: number): number;
  moveRows(
    source: number,
    target: number,
    stride: number,
    sides: number,
    start: number,
    middle: number,
    rest: number,
    end: number,
  ): void;
  splitLists(
    lists: number,
    count: number,
    stride: number,
    length: number,
    moved: number,
    boundary: number,
    spare: number,
  ): void;
}

/** The kernel's memory ends at 4 GB. */
export const MOST_ROWS = 40_000_000;
/** The kernel takes address 0 for none, and keeps its tallies right after. */
const TALLIES = 16;
const FIRST_FREE = TALLIES + 4 * 2048;

export function checkRowCount(count: number): void {
  if (count <= MOST_ROWS) return;
  const sizes = `at most ${formatCount(MOST_ROWS)} rows, and this table has ${formatCount(count)}`;
  throw new FoldwiseError("limit-exceeded", `Trees take ${sizes}. Fit on a sample of it.`);
}

/** The kernel's memory, handed out as arrays with one entry for each row, and a sort of such positions by key. */
export class Arena {
  readonly kernel: OrderKernel;
  /** The length of each array: the rows, and some room for the kernel's last vector. */
  readonly length: number;
  readonly keys: Int32Array;
  readonly spare: Int32Array;
  private readonly memory: WebAssembly.Memory;
  private readonly buffer: ArrayBuffer;
  private used = FIRST_FREE;

  /** Has room for `integers` more integers for each row, and `extra` besides. A double counts as two. */
  constructor(rows: number, integers: number, extra = 0) {
    this.length = (rows + 7) & ~3;
    const memory = kernelMemory(treeOrderKernel, FIRST_FREE + 4 * ((2 + integers) * this.length + extra));
    this.memory = memory;
    this.buffer = memory.buffer;
    this.kernel = instantiate(treeOrderKernel, memory);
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
    releaseMemory(treeOrderKernel, this.memory);
  }

  /** Writes the positions from `start` to `end` to `order`, each `shift` further on, by key and then by position. */
  sort(order: Int32Array, start: number, end: number, shift = 0): void {
    this.kernel.sort(this.keys.byteOffset, order.byteOffset + 4 * shift, this.spare.byteOffset, TALLIES, start, end);
  }
}
