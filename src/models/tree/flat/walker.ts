import type { Frame } from "../../../formula/index.ts";
import { instantiate, kernelMemory, treeWalkKernel } from "../../../kernels/index.ts";
import { type FlatTrees, treeEnd } from "./trees.ts";

interface WalkKernel {
  walk(
    splits: number,
    children: number,
    values: number,
    levelLists: number,
    root: number,
    rows: number,
    count: number,
    ends: number,
    active: number,
  ): void;
}

interface Engine {
  readonly buffer: ArrayBuffer;
  readonly kernel: WalkKernel;
}

const ACTIVE_BYTES = 1024;
/** Memory up to this size is kept for the next batch. */
const MOST_KEPT_BYTES = 1 << 23;
let kept: Engine | undefined;

function engineWith(bytes: number): Engine {
  if (kept !== undefined && kept.buffer.byteLength >= bytes) return kept;
  const memory = kernelMemory(treeWalkKernel, bytes);
  const engine = { buffer: memory.buffer, kernel: instantiate<WalkKernel>(treeWalkKernel, memory) };
  if (bytes <= MOST_KEPT_BYTES) kept = engine;
  return engine;
}

export function largestTree(groves: readonly FlatTrees[]): number {
  let most = 0;
  for (const trees of groves) {
    for (let tree = 0; tree < trees.roots.length; tree++)
      most = Math.max(most, treeEnd(trees, tree) - trees.roots[tree]);
  }
  return most;
}

/** Sends a block of rows down trees without surrogates. Walkers share their memory, so only the newest may be used. */
export class Walker {
  private readonly frame: Frame;
  private readonly kernel: WalkKernel;
  private readonly cells: Float64Array;
  private readonly values: Float64Array;
  private readonly splits: Int32Array;
  private readonly children: Int32Array;
  private readonly levelLists: Int32Array;
  private readonly addresses: Int32Array;
  private readonly ends: Int32Array;
  private listsOf?: FlatTrees;

  constructor(groves: readonly FlatTrees[], frame: Frame, mostRows: number) {
    const nodes = largestTree(groves);
    const lists = groves.reduce((most, trees) => Math.max(most, trees.levelLists.length), 0);
    const cellCount = mostRows * frame.values.length;
    const { buffer, kernel } = engineWith(ACTIVE_BYTES + 8 * cellCount + 16 * nodes + 4 * lists + 8 * mostRows);
    const after = (array: ArrayBufferView): number => array.byteOffset + array.byteLength;
    this.frame = frame;
    this.kernel = kernel;
    this.cells = new Float64Array(buffer, ACTIVE_BYTES, cellCount);
    this.values = new Float64Array(buffer, after(this.cells), nodes);
    this.splits = new Int32Array(buffer, after(this.values), nodes);
    this.children = new Int32Array(buffer, after(this.splits), nodes);
    this.levelLists = new Int32Array(buffer, after(this.children), lists);
    this.addresses = new Int32Array(buffer, after(this.levelLists), mostRows);
    this.ends = new Int32Array(buffer, after(this.addresses), mostRows);
  }

  /** Copies in a block of the frame's rows, each row's cells together, and selects them all. */
  load(rows: Int32Array): void {
    const { cells, addresses } = this;
    const columns = this.frame.values;
    const width = columns.length;
    for (let start = 0; start < rows.length; start += 256) {
      const end = Math.min(rows.length, start + 256);
      for (let feature = 0; feature < width; feature++) {
        const column = columns[feature];
        for (let place = start; place < end; place++) cells[place * width + feature] = column[rows[place]];
      }
    }
    for (let place = 0; place < rows.length; place++) addresses[place] = ACTIVE_BYTES + 8 * width * place;
  }

  /** Selects some places of the block instead. */
  select(places: Int32Array): void {
    const { addresses } = this;
    const width = this.frame.values.length;
    for (let index = 0; index < places.length; index++) addresses[index] = ACTIVE_BYTES + 8 * width * places[index];
  }

  /** The node at which each of the first `count` selected rows ends. The next call overwrites it. */
  find(trees: FlatTrees, tree: number, count: number): Int32Array {
    const { splits, children, values, levelLists, addresses, ends } = this;
    const root = trees.roots[tree];
    const end = treeEnd(trees, tree);
    splits.set(trees.splits.subarray(root, end));
    children.set(trees.children.subarray(root, end));
    values.set(trees.values.subarray(root, end));
    if (this.listsOf !== trees) levelLists.set(trees.levelLists);
    this.listsOf = trees;
    // The addresses are those that node 0 would have; the kernel's arithmetic wraps around.
    this.kernel.walk(
      splits.byteOffset - 4 * root,
      children.byteOffset - 4 * root,
      values.byteOffset - 8 * root,
      levelLists.byteOffset,
      root,
      addresses.byteOffset,
      count,
      ends.byteOffset,
      0,
    );
    return ends;
  }
}

const MOST_CELLS = 1 << 22;
const CELLS_IN_CACHE = 1 << 15;

/** Rows in a block: enough to pay for copying in each tree, and otherwise few enough to stay in cache. */
export function blockSize(groves: readonly FlatTrees[], frame: Frame, rowCount: number, leastRows = 256): number {
  const width = Math.max(4, frame.values.length);
  const wanted = Math.max(leastRows, 2 * largestTree(groves), CELLS_IN_CACHE / width);
  return Math.ceil(Math.min(rowCount, wanted, MOST_CELLS / width));
}
