import type { Frame } from "../../../formula/index.ts";
import type { FlatTrees } from "./trees.ts";
import { Walker } from "./walker.ts";

const NO_TURN = -1;

/**
 * Finds where the rows of a block would end if each took some features from the row after it. The first walk notes
 * where each feature would first turn a row off its path, so only those rows walk again, and only from there.
 */
export class DetourWalker extends Walker {
  /** The places in the block of the rows that the latest detour turned. */
  readonly places: Int32Array;
  private readonly turns: Int32Array;
  /** For each feature: how many bytes further on its cell is read. */
  private readonly shifts: Int32Array;
  /** Laid out as the cells are. */
  private readonly notes: Int32Array;

  /** A block is loaded with one row more than `mostRows`, which only lends its features. */
  constructor(groves: readonly FlatTrees[], frame: Frame, mostRows: number) {
    const width = frame.values.length;
    // The leaves of a tree without features still look at a first one.
    const sizes = [mostRows, mostRows, width + 1, 2 * mostRows * width + 1];
    super(
      groves,
      frame,
      mostRows + 1,
      sizes.reduce((sum, size) => sum + size),
    );
    let used = 0;
    [this.places, this.turns, this.shifts, this.notes] = sizes.map((size) => {
      used += size;
      return this.room.subarray(used - size, used);
    });
    this.shifts.fill(0);
  }

  /** As `find`, for the first `count` rows of a block just loaded. Detours start from this walk. */
  survey(trees: FlatTrees, tree: number, count: number): Int32Array {
    this.notes.fill(NO_TURN, 0, (count * this.rowBytes) / 4);
    return this.walk(trees, tree, count, 0, 0, this.notes.byteOffset - this.cells.byteOffset);
  }

  /** The leaf of each surveyed row that the next row's `features` turn, in the order of `places`. */
  detour(trees: FlatTrees, tree: number, count: number, features: readonly number[]): Int32Array {
    const { kernel, rowBytes, places, addresses, cells, shifts } = this;
    const turns = this.turns.fill(NO_TURN, 0, count).byteOffset;
    for (const feature of features) kernel.mergeTurns(turns, count, this.notes.byteOffset + 8 * feature, rowBytes);
    const turned = kernel.listTurns(turns, count, places.byteOffset, addresses.byteOffset, cells.byteOffset, rowBytes);
    for (const feature of features) shifts[feature] = rowBytes;
    const ends = this.walk(trees, tree, turned, turns, shifts.byteOffset, 0);
    for (const feature of features) shifts[feature] = 0;
    return ends.subarray(0, turned);
  }
}
