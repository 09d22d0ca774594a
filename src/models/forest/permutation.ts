import { gather } from "../../common/index.ts";
import type { Training } from "../../learner/index.ts";
import { drawDistinct, type FastRandom } from "../../math/index.ts";
import { blockSize, FEATURE_SHIFT, type FlatTrees, LEAF, sourceColumns, treeEnd, Walker } from "../tree/index.ts";
import { Bag } from "./bag.ts";
import type { ForestOptions } from "./options.ts";
import { eachTree, type ForestState, type PermutationRecord } from "./state.ts";

/** For each node of a tree, counting from its root: a bit for each feature on its path, in `words` integers. */
function pathMasks(trees: FlatTrees, tree: number, words: number): Int32Array {
  const root = trees.roots[tree];
  const count = treeEnd(trees, tree) - root;
  const masks = new Int32Array(count * words);
  for (let node = 0; node < count; node++) {
    if (trees.splits[root + node] === LEAF) continue;
    const feature = trees.splits[root + node] >> FEATURE_SHIFT;
    const first = (trees.children[root + node] - root) * words;
    for (let word = 0; word < words; word++) {
      const mask = masks[node * words + word] | (+(word === feature >> 5) << feature);
      masks[first + word] = mask;
      masks[first + words + word] = mask;
    }
  }
  return masks;
}

/** Some of a tree's out-of-bag rows: as training rows, as rows of the frame, and the leaf of each. */
interface Block {
  readonly indices: Int32Array;
  readonly rows: Int32Array;
  readonly leaves: Int32Array;
}

/**
 * Breiman's importance: how a tree's out-of-bag error rises when one column is shuffled among those rows. Only rows
 * whose path meets the column go down the tree again.
 */
class Shuffler {
  /** For each column: the rise in the latest tree. */
  readonly rises: Float64Array;
  private readonly training: Training;
  private readonly featuresOf: readonly number[][];
  private readonly words: number;
  private readonly walker: Walker;
  private readonly places: Int32Array;
  private readonly sources: Int32Array;

  constructor(training: Training, groves: readonly FlatTrees[]) {
    const { frame, rows } = training;
    const featuresOf = new Map(sourceColumns(frame.layout).map((name): [string, number[]] => [name, []]));
    for (const [feature, { sources }] of frame.layout.features.entries()) {
      for (const name of sources) featuresOf.get(name)?.push(feature);
    }
    const size = blockSize(groves, frame, rows.length);
    this.training = training;
    this.featuresOf = [...featuresOf.values()];
    this.words = Math.ceil(frame.values.length / 32);
    this.rises = new Float64Array(featuresOf.size);
    this.walker = new Walker(groves, frame, size);
    this.places = new Int32Array(size);
    this.sources = new Int32Array(size);
  }

  measure(trees: FlatTrees, tree: number, leftOut: Int32Array, random: FastRandom): void {
    const { rises, walker, training, featuresOf } = this;
    const rows = gather(training.rows, leftOut);
    // Each column takes its donors from one shuffled order, at an offset of its own.
    const donors = gather(rows, drawDistinct(random, rows.length));
    const offsets = featuresOf.map(() => random.below(rows.length));
    const masks = pathMasks(trees, tree, this.words);
    const total = training.weights
      ? gather(training.weights, leftOut).reduce((sum, weight) => sum + weight)
      : rows.length;
    rises.fill(0);
    for (let start = 0; start < rows.length; start += this.places.length) {
      const end = Math.min(rows.length, start + this.places.length);
      walker.load(rows.subarray(start, end));
      const leaves = walker.find(trees, tree, end - start).slice(0, end - start);
      const block = { indices: leftOut.subarray(start, end), rows: rows.subarray(start, end), leaves };
      for (const [column, features] of featuresOf.entries()) {
        const places = this.listMeeting(features, leaves, masks, trees.roots[tree]);
        if (places.length === 0) continue;
        const ends = this.walkShuffled(trees, tree, features, places, block, donors, start + offsets[column]);
        rises[column] += this.rise(trees.values, places, block, ends) / total;
      }
    }
  }

  /** The places in the block of the rows whose path has one of the features. */
  private listMeeting(features: readonly number[], leaves: Int32Array, masks: Int32Array, root: number): Int32Array {
    const { places, words } = this;
    let count = 0;
    for (let place = 0; place < leaves.length; place++) {
      let meets = 0;
      for (let index = 0; index < features.length; index++) {
        meets |= masks[(leaves[place] - root) * words + (features[index] >> 5)] >> features[index];
      }
      places[count] = place;
      count += meets & 1;
    }
    return places.subarray(0, count);
  }

  private walkShuffled(
    trees: FlatTrees,
    tree: number,
    features: readonly number[],
    places: Int32Array,
    block: Block,
    donors: Int32Array,
    offset: number,
  ): Int32Array {
    const { walker, sources } = this;
    for (let index = 0; index < places.length; index++)
      sources[index] = donors[(places[index] + offset) % donors.length];
    for (const feature of features) walker.put(feature, places, sources, 0, places.length);
    walker.select(places);
    const ends = walker.find(trees, tree, places.length);
    for (let index = 0; index < places.length; index++) sources[index] = block.rows[places[index]];
    for (const feature of features) walker.put(feature, places, sources, 0, places.length);
    return ends;
  }

  private rise(values: Float64Array, places: Int32Array, { indices, leaves }: Block, ends: Int32Array): number {
    const { response, weights, target } = this.training;
    const isRegression = target.classes.length === 0;
    let sum = 0;
    for (let index = 0; index < places.length; index++) {
      const row = indices[places[index]];
      const before = response[row] - values[leaves[places[index]]];
      const after = response[row] - values[ends[index]];
      const rise = isRegression ? after * after - before * before : +(after !== 0) - +(before !== 0);
      sum += weights === undefined ? rise : weights[row] * rise;
    }
    return sum;
  }
}

export function permuteOutOfBag(state: ForestState, options: ForestOptions, training: Training): PermutationRecord {
  const bag = new Bag(training.rows.length, options, state.seed);
  const room = new Int32Array(training.rows.length);
  const shuffler = new Shuffler(training, state.groves);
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
