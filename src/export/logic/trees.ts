import type { CategoricalFeature } from "../../formula/index.ts";
import {
  CATEGORICAL,
  FEATURE_SHIFT,
  type FlatTrees,
  LEAF,
  levelsOnSide,
  NEITHER,
  SIDE_MASK,
  treeEnd,
} from "../../models/tree/index.ts";
import { among, type Branch, type Code, choice, constant, missing, operation } from "../code.ts";
import type { Features } from "./features.ts";
import { levelText } from "./levels.ts";

/** One split, or one surrogate, as conditions on a row. */
interface Test {
  /** The row's value tells nothing: it is missing, or a level that the split did not see. */
  readonly isSilent: Code;
  readonly tells: Code;
  sendsTo(side: number): Code;
  /** The same, or silent. */
  allows(side: number): Code;
}

function testOf({ layout, values }: Features, { levelLists }: FlatTrees, split: number, stored: number): Test {
  const subject = values[split >> FEATURE_SHIFT];
  if ((split & CATEGORICAL) === 0) {
    const sendsTo = (side: number): Code => operation(subject, side === 0 ? "<" : ">=", stored);
    const allows = (side: number): Code => operation(sendsTo(side), "or", missing(subject));
    return { isSilent: missing(subject), tells: { op: "present", subject }, sendsTo, allows };
  }
  const feature = layout.features[split >> FEATURE_SHIFT] as CategoricalFeature;
  const sides = [0, 1].map((side) => levelsOnSide(levelLists, stored, side).map((level) => levelText(feature, level)));
  const outside = (keys: string[]): Code => (keys.length > 0 ? { op: "outside", subject, keys } : constant(true));
  return {
    isSilent: outside(sides.flat()),
    tells: among(subject, sides.flat()),
    sendsTo: (side) => among(subject, sides[side]),
    allows: (side) => outside(sides[1 - side]),
  };
}

/** A node's own test, then its surrogates', each with 1 where its sides are the other way round. */
function testsAt(features: Features, trees: FlatTrees, node: number): [test: Test, flip: number][] {
  const tests: [Test, number][] = [[testOf(features, trees, trees.splits[node], trees.values[node]), 0]];
  if (!trees.surrogates) return tests;
  const { starts, splits, values } = trees.surrogates;
  for (let at = starts[node]; at < starts[node + 1]; at++) {
    tests.push([testOf(features, trees, splits[at], values[at]), splits[at] & SIDE_MASK]);
  }
  return tests;
}

/** Whether a row takes a side: by the first test that can tell, else by default. */
function takes(tests: readonly [Test, number][], side: number, isDefault: boolean): Code {
  const [last, flip] = tests[tests.length - 1];
  return choice(
    tests.slice(0, -1).map(([test, flip]) => [test.tells, test.sendsTo(side ^ flip)]),
    isDefault ? last.allows(side ^ flip) : last.sendsTo(side ^ flip),
  );
}

/** For each node of a tree, counting from its root: how deeply choices nest in its code. */
function nestingOf({ splits, children }: FlatTrees, root: number, end: number): Uint8Array {
  const nesting = new Uint8Array(end - root);
  for (let node = end - 1; node >= root; node--) {
    if (splits[node] === LEAF) continue;
    const [first, second] = nesting.subarray(children[node] - root);
    nesting[node - root] = first === second ? first + 1 : Math.max(first, second);
  }
  return nesting;
}

/**
 * A tree as choices, with `resultAt` the node where a row ends. The simpler side of a split nests and the other
 * continues the list of branches, so a tree of any depth nests at most log₂(leaves) deep.
 */
export function treeCode(features: Features, trees: FlatTrees, tree: number, resultAt: (node: number) => Code): Code {
  const { splits, children } = trees;
  const root = trees.roots[tree];
  const nesting = nestingOf(trees, root, treeEnd(trees, tree));
  const codeFrom = (start: number): Code => {
    const branches: Branch[] = [];
    let node = start;
    while (splits[node] !== LEAF) {
      const tests = testsAt(features, trees, node);
      const fallback = splits[node] & SIDE_MASK;
      const side = nesting[children[node] + 1 - root] < nesting[children[node] - root] ? 1 : 0;
      if (fallback === NEITHER) {
        const stays = choice(
          tests.slice(1).map(([test]) => [test.tells, constant(false)]),
          tests[0][0].isSilent,
        );
        branches.push([stays, resultAt(node)]);
      }
      branches.push([takes(tests, side, fallback === side), codeFrom(children[node] + side)]);
      node = children[node] + 1 - side;
    }
    return choice(branches, resultAt(node));
  };
  return codeFrom(root);
}
