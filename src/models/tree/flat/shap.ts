import type { Frame } from "../../../formula/index.ts";
import { gaussLegendre, type Quadrature } from "./quadrature.ts";
import { type Columns, sideAt } from "./route.ts";
import { FEATURE_SHIFT, type FlatTrees, LEAF, NEITHER, treeEnd } from "./trees.ts";

/** Adds `share` times a node's prediction to the entries `place`, `place + stride`, …, one for each output. */
export type Credit = (
  tree: number,
  node: number,
  share: number,
  sums: Float64Array,
  place: number,
  stride: number,
) => void;

/** The credit of trees whose leaves hold their predictions, with tree `t` adding to output `t % outputs`. */
export function leafCredit(trees: FlatTrees, outputs = 1, scale = 1): Credit {
  return (tree: number, node: number, share: number, sums: Float64Array, place: number, stride: number): void => {
    sums[place + (tree % outputs) * stride] += share * scale * trees.values[node];
  };
}

/** The part of a split's training weight that took one side. */
function shareOfSide(trees: FlatTrees, node: number, side: number): number {
  const first = trees.children[node];
  const total = trees.weights[first] + trees.weights[first + 1];
  return total > 0 ? trees.weights[first + side] / total : 0.5;
}

/** Stands for a share of zero, so that a factor can always be divided out again. */
const LEAST_SHARE = 1e-150;

/**
 * Path-dependent TreeSHAP (Lundberg et al. 2020) in two sweeps over the nodes. On the way to a leaf, each feature has
 * a factor: `known` (0 or 1) if its value is given, and `unknown` if not. Its Shapley weight there is
 * (known − unknown) ∫₀¹ ∏ (t known + (1 − t) unknown) dt over the path's other features, which quadrature gives exactly.
 */
class Explainer {
  private readonly trees: FlatTrees;
  private readonly tree: number;
  private readonly root: number;
  private readonly credit: Credit;
  private readonly outputs: number;
  private readonly quadrature: Quadrature;
  // Nodes count from the root here. A node's factor is that of its parent's feature, and the root's is 1.
  /** For each split: the last node on its path that a split on the same feature led to, or else the root. */
  private readonly earlier: Int32Array;
  private readonly known: Float64Array;
  private readonly unknown: Float64Array;
  private readonly taken: Uint8Array;
  /** For each node and point of the quadrature: the product of the factors on its path. */
  private readonly products: Float64Array;
  /** For each node, output and point: the sum over the leaves below of their product times their prediction. */
  private readonly sums: Float64Array;

  constructor(trees: FlatTrees, tree: number, credit: Credit, outputs: number) {
    this.trees = trees;
    this.tree = tree;
    this.root = trees.roots[tree];
    this.credit = credit;
    this.outputs = outputs;
    const count = treeEnd(trees, tree) - this.root;
    this.earlier = new Int32Array(count);
    this.known = new Float64Array(count).fill(1);
    this.unknown = new Float64Array(count).fill(1);
    this.taken = new Uint8Array(count);
    this.quadrature = gaussLegendre(Math.ceil(this.tracePaths() / 2));
    const points = this.quadrature.points.length;
    this.products = new Float64Array(count * points).fill(1, 0, points);
    // One more node's worth, for a row that stays at a split.
    this.sums = new Float64Array((count + 1) * outputs * points);
  }

  addBaseline(baseline: Float64Array): void {
    const { trees, root } = this;
    const reach = new Float64Array(this.earlier.length).fill(1, 0, 1);
    for (let node = 0; node < reach.length; node++) {
      if (trees.splits[root + node] === LEAF) this.credit(this.tree, root + node, reach[node], baseline, 0, 1);
      else {
        const first = trees.children[root + node] - root;
        for (const side of [0, 1]) reach[first + side] = reach[node] * shareOfSide(trees, root + node, side);
      }
    }
  }

  /** Adds a row's values to `values` from `place` on, output after output. */
  explain(columns: Columns, row: number, values: Float64Array, place: number): void {
    const { trees, root, known, unknown, earlier, taken } = this;
    const stay = earlier.length;
    for (let node = 0; node < stay; node++) {
      if (trees.splits[root + node] === LEAF) continue;
      taken[node] = sideAt(trees, root + node, columns, row);
      for (let side = 0, child = trees.children[root + node] - root; side < 2; side++, child++) {
        known[child] = known[earlier[node]] * +(side === taken[node]);
        this.multiply(node, child);
      }
    }
    this.sums.fill(0);
    for (let node = stay - 1; node >= 0; node--) {
      const split = trees.splits[root + node];
      if (split === LEAF) {
        this.creditLeaf(node);
        continue;
      }
      const at = place + (split >> FEATURE_SHIFT);
      for (let side = 0, child = trees.children[root + node] - root; side < 2; side++, child++) {
        this.gather(node, child, known[child], unknown[child], values, at, columns.length);
      }
      if (taken[node] !== NEITHER || known[earlier[node]] === 0) continue;
      this.creditStay(node);
      this.gather(node, stay, 1, 0, values, at, columns.length);
    }
  }

  /** Sets what does not depend on the row, and returns the most features on any path. */
  private tracePaths(): number {
    const { trees, root, earlier, unknown } = this;
    const parents = new Int32Array(earlier.length);
    const featureCounts = new Int32Array(earlier.length);
    const featureOf = (node: number): number => trees.splits[root + node] >> FEATURE_SHIFT;
    for (let node = 0; node < earlier.length; node++) {
      if (trees.splits[root + node] === LEAF) continue;
      let above = node;
      while (above > 0 && featureOf(parents[above]) !== featureOf(node)) above = parents[above];
      earlier[node] = above;
      for (let side = 0, child = trees.children[root + node] - root; side < 2; side++, child++) {
        parents[child] = node;
        featureCounts[child] = featureCounts[node] + +(above === 0);
        unknown[child] = Math.max(LEAST_SHARE, unknown[above] * shareOfSide(trees, root + node, side));
      }
    }
    return featureCounts.reduce((most, count) => Math.max(most, count));
  }

  /** Replaces the feature's earlier factor by the child's. */
  private multiply(node: number, child: number): void {
    const { products, known, unknown } = this;
    const { points } = this.quadrature;
    const before = this.earlier[node];
    for (let point = 0; point < points.length; point++) {
      const ratio =
        factor(points[point], known[child], unknown[child]) / factor(points[point], known[before], unknown[before]);
      products[child * points.length + point] = products[node * points.length + point] * ratio;
    }
  }

  private creditLeaf(node: number): void {
    const count = this.quadrature.points.length;
    for (let point = 0; point < count; point++) {
      const product = this.products[node * count + point];
      this.credit(this.tree, this.root + node, product, this.sums, node * this.outputs * count + point, count);
    }
  }

  /** A row that stays at a split acts as if sent to a third leaf, which has the node's prediction and no weight. */
  private creditStay(node: number): void {
    const { points } = this.quadrature;
    const start = this.earlier.length * this.outputs * points.length;
    this.sums.fill(0, start);
    for (const [point, t] of points.entries()) {
      const product =
        (this.products[node * points.length + point] * t) / factor(t, 1, this.unknown[this.earlier[node]]);
      this.credit(this.tree, this.root + node, product, this.sums, start + point, points.length);
    }
  }

  /** Passes a child's sums up, and credits the feature with how far this split moves its weight from the earlier one. */
  private gather(
    node: number,
    child: number,
    known: number,
    unknown: number,
    values: Float64Array,
    at: number,
    stride: number,
  ): void {
    const { sums, outputs } = this;
    const { points, weights } = this.quadrature;
    const wasKnown = this.known[this.earlier[node]];
    const wasUnknown = this.unknown[this.earlier[node]];
    for (let point = 0; point < points.length; point++) {
      const t = points[point];
      const change =
        (known - unknown) / factor(t, known, unknown) - (wasKnown - wasUnknown) / factor(t, wasKnown, wasUnknown);
      for (let output = 0; output < outputs; output++) {
        const sum = sums[(child * outputs + output) * points.length + point];
        sums[(node * outputs + output) * points.length + point] += sum;
        values[at + output * stride] += weights[point] * change * sum;
      }
    }
  }
}

function factor(t: number, known: number, unknown: number): number {
  return t * known + (1 - t) * unknown;
}

/** Adds the trees' exact Shapley values to `values`, and their mean prediction to `baseline`, one for each output. */
export function addShapleyValues(
  trees: FlatTrees,
  frame: Frame,
  rows: Int32Array,
  credit: Credit,
  into: { readonly baseline: Float64Array; readonly values: Float64Array },
): void {
  const outputs = into.baseline.length;
  for (let tree = 0; tree < trees.roots.length; tree++) {
    const explainer = new Explainer(trees, tree, credit, outputs);
    explainer.addBaseline(into.baseline);
    for (let index = 0; index < rows.length; index++) {
      explainer.explain(frame.values, rows[index], into.values, index * outputs * frame.values.length);
    }
  }
}
