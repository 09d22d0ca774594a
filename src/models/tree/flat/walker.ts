import { allRows } from "../../../common/index.ts";
import type { Frame } from "../../../formula/index.ts";
import { instantiate, kernelMemory, treeWalkKernel } from "../../../kernels/index.ts";
import { type FlatTrees, treeEnd } from "./trees.ts";

interface WalkKernel {
  pack(splits: number, children: number, values: number, root: number, count: number, records: number): void;
  walk(
    records: number,
    levelLists: number,
    root: number,
    rows: number,
    count: number,
    ends: number,
    isPlain: number,
    starts: number,
    shifts: number,
    rowBytes: number,
    notes: number,
  ): void;
  mergeTurns(turns: number, count: number, note: number, rowBytes: number): void;
  listTurns(turns: number, count: number, places: number, rows: number, cells: number, rowBytes: number): number;
  packLevels(records: number, count: number, levelLists: number, levelCounts: number): void;
}

interface Engine {
  readonly buffer: ArrayBuffer;
  readonly kernel: WalkKernel;
}

/** The kernel keeps its group of rows below this address, and the tree's records from it on. */
const RECORDS = 1024;
const ROWS_IN_CACHE = 128;
/** Memory up to this size is kept for the next batch. */
const MOST_KEPT_BYTES = 1 << 23;
let kept: Engine | undefined;

function engineWith(bytes: number): Engine {
  if (kept !== undefined && kept.buffer.byteLength >= bytes) return kept;
  const memory = kernelMemory(treeWalkKernel, bytes);
  const engine = { buffer: memory.buffer, kernel: { ...instantiate<WalkKernel>(treeWalkKernel, memory) } };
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

/** Sends a block of rows down trees that take every row to a leaf without surrogates. Walkers share their memory, so only the newest may be used. */
export class Walker {
  protected readonly rowBytes: number;
  /** Integers in the kernel's memory for a subclass to use. */
  protected readonly room: Int32Array;
  private readonly frame: Frame;
  protected readonly kernel: WalkKernel;
  protected readonly cells: Float64Array;
  /** The cells again, as pairs of integers. */
  private readonly codes: Int32Array;
  private readonly everyPlace: Int32Array;
  private readonly values: Float64Array;
  private readonly splits: Int32Array;
  private readonly children: Int32Array;
  private readonly levelLists: Int32Array;
  protected readonly addresses: Int32Array;
  private readonly ends: Int32Array;
  private readonly levelCounts: Int32Array;
  /** Whether the block holds only numbers, none of them missing. */
  private isPlain = true;
  /** The tree that the kernel holds. */
  private heldTrees?: FlatTrees;
  private heldTree = 0;

  constructor(groves: readonly FlatTrees[], frame: Frame, mostRows: number, room = 0) {
    const nodes = largestTree(groves);
    const lists = groves.reduce((most, trees) => Math.max(most, trees.levelLists.length), 0);
    const cellCount = mostRows * frame.values.length;
    const { buffer, kernel } = engineWith(
      RECORDS + 8 * cellCount + 32 * nodes + 4 * (lists + frame.values.length + room) + 8 * mostRows,
    );
    const after = (array: ArrayBufferView): number => array.byteOffset + array.byteLength;
    this.frame = frame;
    this.kernel = kernel;
    this.cells = new Float64Array(buffer, RECORDS + 16 * nodes, cellCount);
    this.codes = new Int32Array(buffer, this.cells.byteOffset, 2 * cellCount);
    this.everyPlace = allRows(mostRows);
    this.values = new Float64Array(buffer, after(this.cells), nodes);
    this.splits = new Int32Array(buffer, after(this.values), nodes);
    this.children = new Int32Array(buffer, after(this.splits), nodes);
    this.levelLists = new Int32Array(buffer, after(this.children), lists);
    this.addresses = new Int32Array(buffer, after(this.levelLists), mostRows);
    this.ends = new Int32Array(buffer, after(this.addresses), mostRows);
    this.levelCounts = new Int32Array(buffer, after(this.ends), frame.values.length);
    this.room = new Int32Array(buffer, after(this.levelCounts), room);
    this.rowBytes = 8 * frame.values.length;
    this.levelCounts.set(
      frame.layout.features.map((feature) => (feature.kind === "numeric" ? 0 : feature.levels.length)),
    );
  }

  /** Copies in a block of the frame's rows, each row's cells together at its entry of `places`, and selects them all. */
  load(rows: Int32Array, places: Int32Array = this.everyPlace): void {
    this.isPlain = true;
    for (let start = 0; start < rows.length; start += ROWS_IN_CACHE) {
      const end = Math.min(rows.length, start + ROWS_IN_CACHE);
      for (let feature = 0; feature < this.frame.values.length; feature++) this.put(feature, places, rows, start, end);
    }
    this.select(this.everyPlace.subarray(0, rows.length));
  }

  private put(feature: number, places: Int32Array, rows: Int32Array, start: number, end: number): void {
    const { cells, codes } = this;
    const width = this.frame.values.length;
    const column = this.frame.values[feature];
    if (column instanceof Int32Array) {
      this.isPlain = false;
      for (let index = start; index < end; index++) {
        codes[2 * (places[index] * width + feature)] = column[rows[index]];
        // With a high word of 0, a level reads as a small number at the leaves, which look at the first feature.
        codes[2 * (places[index] * width + feature) + 1] = 0;
      }
      return;
    }
    for (let index = start; index < end; index++) {
      const cell = column[rows[index]];
      cells[places[index] * width + feature] = cell;
      if (Number.isNaN(cell)) this.isPlain = false;
    }
  }

  /** Selects some places of the block instead. */
  select(places: Int32Array): void {
    const { addresses } = this;
    const width = this.frame.values.length;
    const first = this.cells.byteOffset;
    for (let index = 0; index < places.length; index++) addresses[index] = first + 8 * width * places[index];
  }

  /** The node at which each of the first `count` selected rows ends. The next call overwrites it. */
  find(trees: FlatTrees, tree: number, count: number): Int32Array {
    return this.walk(trees, tree, count, 0, 0, 0);
  }

  protected walk(
    trees: FlatTrees,
    tree: number,
    count: number,
    starts: number,
    shifts: number,
    notes: number,
  ): Int32Array {
    const { levelLists, addresses, ends } = this;
    if (this.heldTrees !== trees || this.heldTree !== tree) this.hold(trees, tree);
    this.kernel.walk(
      RECORDS,
      levelLists.byteOffset,
      trees.roots[tree],
      addresses.byteOffset,
      count,
      ends.byteOffset,
      +this.isPlain,
      starts,
      shifts,
      this.rowBytes,
      notes,
    );
    return ends;
  }

  private hold(trees: FlatTrees, tree: number): void {
    const { splits, children, values, levelLists, kernel } = this;
    const root = trees.roots[tree];
    const end = treeEnd(trees, tree);
    splits.set(trees.splits.subarray(root, end));
    children.set(trees.children.subarray(root, end));
    values.set(trees.values.subarray(root, end));
    if (this.heldTrees !== trees) levelLists.set(trees.levelLists);
    this.heldTrees = trees;
    this.heldTree = tree;
    kernel.pack(splits.byteOffset, children.byteOffset, values.byteOffset, root, end - root, RECORDS);
    if (trees.levelLists.length > 0)
      kernel.packLevels(RECORDS, end - root, levelLists.byteOffset, this.levelCounts.byteOffset);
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
