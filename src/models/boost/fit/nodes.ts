import { CANDIDATE } from "./kernel.ts";

const NO_SPLIT = [0, 0, 0, 0, 0, 0, 0, 0];

/** A node of the tree being grown. Its sums and bounds are in the units of the tree's histograms. */
export class GrowingNode {
  /** Its place in the stored trees, and the slot of its histogram. */
  id = 0;
  slot = 0;
  depth = 0;
  gradient = 0;
  hessian = 0;
  count = 0;
  lowest = -Infinity;
  highest = Infinity;
  /** Its best split, as the kernel describes one. A gain of 0 means none. */
  readonly split: number[] = NO_SPLIT.slice();
  direction = 0;
  children: readonly [GrowingNode, GrowingNode] | undefined = undefined;
  value = 0;

  /** The Newton step, within the node's bounds. */
  step(l2: number): number {
    return Math.max(this.lowest, Math.min(this.highest, -this.gradient / (this.hessian + l2)));
  }

  /** Makes the children of its best split. */
  divide(direction: number, l2: number): readonly [GrowingNode, GrowingNode] {
    const { split } = this;
    const first = this.child(split[CANDIDATE.gradient], split[CANDIDATE.hessian], split[CANDIDATE.count]);
    const second = this.child(this.gradient - first.gradient, this.hessian - first.hessian, this.count - first.count);
    this.direction = direction;
    this.children = [first, second];
    this.passBounds((first.step(l2) + second.step(l2)) / 2);
    return this.children;
  }

  /** Below a monotone split, every leaf on one side stays at or under `middle`, and every other at or over it. */
  passBounds(middle: number): void {
    const bound = Math.max(this.lowest, Math.min(this.highest, middle));
    this.children?.forEach((child, side) => {
      const position = side === 0 ? -this.direction : this.direction;
      child.lowest = position > 0 ? bound : this.lowest;
      child.highest = position < 0 ? bound : this.highest;
    });
  }

  private child(gradient: number, hessian: number, count: number): GrowingNode {
    const child = new GrowingNode();
    child.depth = this.depth + 1;
    child.gradient = gradient;
    child.hessian = hessian;
    child.count = count;
    return child;
  }
}

/** Moves leaf values that were solved without regard to monotone splits into order. Parents come before children. */
export function restoreOrder(nodes: readonly GrowingNode[]): void {
  for (const node of nodes.toReversed()) {
    if (node.children === undefined) continue;
    const [first, second] = node.children;
    node.value = (first.value * first.count + second.value * second.count) / node.count;
  }
  for (const node of nodes) {
    if (node.children === undefined) node.value = Math.max(node.lowest, Math.min(node.highest, node.value));
    else node.passBounds((node.children[0].value + node.children[1].value) / 2);
  }
}
