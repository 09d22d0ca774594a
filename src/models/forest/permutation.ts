import type { Training } from "../../learner/index.ts";
import { drawDistinct, type FastRandom } from "../../math/index.ts";
import { FEATURE_SHIFT, type FlatTrees, LEAF, sideAt, sourceColumns } from "../tree/index.ts";
import { Bag } from "./bag.ts";
import type { ForestOptions } from "./options.ts";
import { eachTree, type ForestState, type PermutationRecord } from "./state.ts";

/**
 * Breiman's importance: how a tree's out-of-bag error rises when one column is shuffled among those rows. A shuffle
 * changes a row's leaf only from the first split on its path that the donor's value decides otherwise, so only
 * those detours are walked.
 */
class Shuffler {
  /** For each column: the rise in the latest tree. */
  readonly rises: Float64Array;
  private readonly training: Training;
  private readonly columnsOf: readonly number[][];
  /** Each column takes its donors from one shuffled order, at an offset of its own. */
  private readonly offsets: Int32Array;
  /** For each column: the place of the last row whose detour it caused. */
  private readonly lastDetour: Int32Array;
  private readonly detourColumns: Int32Array;
  private readonly detourValues: Float64Array;

  constructor(training: Training) {
    const { layout } = training.frame;
    const positions = new Map(sourceColumns(layout).map((name, column) => [name, column]));
    this.training = training;
    this.columnsOf = layout.features.map(({ sources }) => sources.map((name) => positions.get(name) as number));
    this.rises = new Float64Array(positions.size);
    this.offsets = new Int32Array(positions.size);
    this.lastDetour = new Int32Array(positions.size);
    this.detourColumns = new Int32Array(positions.size);
    this.detourValues = new Float64Array(positions.size);
  }

  measure(trees: FlatTrees, tree: number, leftOut: Int32Array, random: FastRandom): void {
    const { rises, offsets, training } = this;
    const donors = drawDistinct(random, leftOut.length).map((place) => training.rows[leftOut[place]]);
    for (let column = 0; column < offsets.length; column++) offsets[column] = random.below(leftOut.length);
    rises.fill(0);
    this.lastDetour.fill(-1);
    let total = 0;
    for (let place = 0; place < leftOut.length; place++) {
      this.addRow(trees, trees.roots[tree], leftOut[place], place, donors);
      total += training.weights?.[leftOut[place]] ?? 1;
    }
    for (let column = 0; column < rises.length; column++) rises[column] /= total;
  }

  private addRow(trees: FlatTrees, root: number, index: number, place: number, donors: Int32Array): void {
    const { rises, lastDetour, detourColumns, detourValues } = this;
    const { frame, rows, weights } = this.training;
    const row = rows[index];
    let detours = 0;
    let node = root;
    while (trees.splits[node] !== LEAF) {
      const side = sideAt(trees, node, frame.values, row);
      for (const column of this.columnsOf[trees.splits[node] >> FEATURE_SHIFT]) {
        if (lastDetour[column] === place) continue;
        const donor = donors[(place + this.offsets[column]) % donors.length];
        if (sideAt(trees, node, frame.values, donor) === side) continue;
        lastDetour[column] = place;
        detourColumns[detours] = column;
        detourValues[detours++] = this.finish(trees, trees.children[node] + 1 - side, row, column, donor);
      }
      node = trees.children[node] + side;
    }
    const loss = this.loss(index, trees.values[node]);
    for (let detour = 0; detour < detours; detour++) {
      rises[detourColumns[detour]] += (weights?.[index] ?? 1) * (this.loss(index, detourValues[detour]) - loss);
    }
  }

  /** The leaf's value for a row that has one column from a donor. */
  private finish(trees: FlatTrees, start: number, row: number, column: number, donor: number): number {
    let node = start;
    while (trees.splits[node] !== LEAF) {
      const sources = this.columnsOf[trees.splits[node] >> FEATURE_SHIFT];
      const isShuffled = sources.length === 1 ? sources[0] === column : sources.includes(column);
      node = trees.children[node] + sideAt(trees, node, this.training.frame.values, isShuffled ? donor : row);
    }
    return trees.values[node];
  }

  private loss(index: number, predicted: number): number {
    const miss = this.training.response[index] - predicted;
    return this.training.target.classes.length === 0 ? miss * miss : +(miss !== 0);
  }
}

export function permuteOutOfBag(state: ForestState, options: ForestOptions, training: Training): PermutationRecord {
  const bag = new Bag(training.rows.length, options, state.seed);
  const room = new Int32Array(training.rows.length);
  const shuffler = new Shuffler(training);
  const means = new Float64Array(shuffler.rises.length);
  const squares = new Float64Array(means.length);
  let count = 0;
  for (const [trees, tree, position] of eachTree(state)) {
    const random = bag.draw(position);
    const leftOut = bag.listLeftOut(room);
    if (leftOut.length === 0) continue;
    shuffler.measure(trees, tree, leftOut, random);
    count++;
    for (let column = 0; column < means.length; column++) {
      const step = shuffler.rises[column] - means[column];
      means[column] += step / count;
      squares[column] += step * (shuffler.rises[column] - means[column]);
    }
  }
  return { means, errors: squares.map((sum) => Math.sqrt(sum) / Math.max(1, count)) };
}
