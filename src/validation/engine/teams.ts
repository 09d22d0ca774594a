import { familyOf, type LearnerSpec } from "../../learner/index.ts";
import { preparationKey } from "./setting.ts";

/** The positions of the items that have the same key, in order of first appearance. */
export function groupPositions<Item>(
  items: readonly Item[],
  keyOf: (item: Item, index: number) => unknown,
): number[][] {
  const groups = new Map<unknown, number[]>();
  for (const [index, item] of items.entries()) {
    const key = keyOf(item, index);
    if (!groups.get(key)?.push(index)) groups.set(key, [index]);
  }
  return [...groups.values()];
}

/** Sorts candidates into teams that differ only along their family's path, so that one fit scores a team. */
export function teamsOf(specs: readonly LearnerSpec[]): number[][] {
  return groupPositions(specs, (spec, index) => {
    const { path } = familyOf(spec);
    if (path === undefined || spec.tuning) return index;
    const fixed = Object.entries(spec.options).filter(([name]) => !path.options.includes(name));
    return preparationKey(spec) + JSON.stringify(fixed.sort(([first], [second]) => (first < second ? -1 : 1)));
  });
}
