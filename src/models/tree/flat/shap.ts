import type { Frame } from "../../../formula/index.ts";
import { withRoom } from "./builder.ts";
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

function addBaseline(trees: FlatTrees, tree: number, credit: Credit, baseline: Float64Array): void {
  const root = trees.roots[tree];
  const reach = new Float64Array(treeEnd(trees, tree) - root);
  reach[0] = 1;
  for (let node = root; node < root + reach.length; node++) {
    if (trees.splits[node] === LEAF) credit(tree, node, reach[node - root], baseline, 0, 1);
    else {
      for (const side of [0, 1]) {
        reach[trees.children[node] + side - root] = reach[node - root] * shareOfSide(trees, node, side);
      }
    }
  }
}

/**
 * Path-dependent TreeSHAP (Lundberg et al. 2020). On the way to a node, each distinct feature multiplies the node's
 * reach by `known` (0 or 1) if its value is given and by `unknown` if not. Its Shapley weight at a leaf is
 * (known − unknown) ∫₀¹ ∏ (t known + (1 − t) unknown) dt over the path's other features.
 */
class Explainer {
  private readonly known: Float64Array;
  private readonly unknown: Float64Array;
  private readonly uses: Int32Array;
  private readonly path: number[] = [];
  /** Steps still to take, as node, feature, known and unknown. Node −1 restores the feature, and −2 − n stays at n. */
  private readonly pending: number[] = [];
  private coefficients = new Float64Array(32);
  private readonly trees: FlatTrees;
  private readonly columns: Columns;
  private readonly credit: Credit;
  private readonly sums: Float64Array;

  constructor(trees: FlatTrees, columns: Columns, credit: Credit, sums: Float64Array) {
    this.trees = trees;
    this.columns = columns;
    this.credit = credit;
    this.sums = sums;
    this.known = new Float64Array(columns.length).fill(1);
    this.unknown = new Float64Array(columns.length).fill(1);
    this.uses = new Int32Array(columns.length);
  }

  explain(tree: number, row: number, place: number): void {
    const { pending, known, unknown, uses, path, trees } = this;
    if (trees.splits[trees.roots[tree]] !== LEAF) this.branch(trees.roots[tree], row);
    while (pending.length > 0) {
      const nextUnknown = pending.pop() as number;
      const nextKnown = pending.pop() as number;
      const feature = pending.pop() as number;
      const node = pending.pop() as number;
      if (node !== -1) pending.push(-1, feature, known[feature], unknown[feature]);
      known[feature] = nextKnown;
      unknown[feature] = nextUnknown;
      if (node === -1) {
        if (--uses[feature] === 0) path.pop();
        continue;
      }
      if (uses[feature]++ === 0) path.push(feature);
      if (node < -1) this.creditPath(tree, -2 - node, place);
      else if (trees.splits[node] === LEAF) this.creditPath(tree, node, place);
      else this.branch(node, row);
    }
  }

  private branch(node: number, row: number): void {
    const { trees, pending } = this;
    const feature = trees.splits[node] >> FEATURE_SHIFT;
    const taken = sideAt(trees, node, this.columns, row);
    for (let side = 0; side <= NEITHER; side++) {
      const known = side === taken ? this.known[feature] : 0;
      const unknown = side === NEITHER ? 0 : this.unknown[feature] * shareOfSide(trees, node, side);
      const next = side === NEITHER ? -2 - node : trees.children[node] + side;
      if (known > 0 || unknown > 0) pending.push(next, feature, known, unknown);
    }
  }

  /** Multiplies out the factors of the path in the Bernstein basis, where an integral is a mean of coefficients. */
  private creditPath(tree: number, node: number, place: number): void {
    const { path, known, unknown } = this;
    this.coefficients = withRoom(this.coefficients, path.length + 1);
    const { coefficients } = this;
    coefficients[0] = 1;
    for (let degree = 1; degree <= path.length; degree++) {
      const feature = path[degree - 1];
      coefficients[degree] = 0;
      for (let power = degree; power >= 0; power--) {
        const raised = power > 0 ? coefficients[power - 1] * known[feature] * power : 0;
        coefficients[power] = (coefficients[power] * unknown[feature] * (degree - power) + raised) / degree;
      }
    }
    for (const feature of path) {
      const weight = integralWithout(coefficients, path.length, known[feature], unknown[feature]);
      const share = weight * (known[feature] - unknown[feature]);
      this.credit(tree, node, share, this.sums, place + feature, this.columns.length);
    }
  }
}

/** The integral of a Bernstein polynomial after dividing out one factor, t known + (1 − t) unknown. */
function integralWithout(coefficients: Float64Array, degree: number, known: number, unknown: number): number {
  // Each recurrence damps rounding errors on its own side of this power.
  const turn = known === 0 ? degree : Math.floor((degree * unknown) / (1 + unknown));
  let sum = 0;
  let quotient = 0;
  for (let power = 0; power < turn; power++) {
    quotient = (coefficients[power] * degree - quotient * known * power) / (unknown * (degree - power));
    sum += quotient;
  }
  quotient = 0;
  for (let power = degree; power > turn; power--) {
    quotient = (coefficients[power] * degree - quotient * unknown * (degree - power)) / power;
    sum += quotient;
  }
  return sum / degree;
}

/** Adds the trees' exact Shapley values to `values`, and their mean prediction to `baseline`, one for each output. */
export function addShapleyValues(
  trees: FlatTrees,
  frame: Frame,
  rows: Int32Array,
  credit: Credit,
  into: { readonly baseline: Float64Array; readonly values: Float64Array },
): void {
  const explainer = new Explainer(trees, frame.values, credit, into.values);
  const stride = into.baseline.length * frame.values.length;
  for (let tree = 0; tree < trees.roots.length; tree++) {
    addBaseline(trees, tree, credit, into.baseline);
    for (let index = 0; index < rows.length; index++) explainer.explain(tree, rows[index], index * stride);
  }
}
