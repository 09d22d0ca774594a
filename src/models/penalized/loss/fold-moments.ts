import { type Context, type Job, runTasks } from "../../../execution/index.ts";
import { type Moments, mergeMoments, momentsOf } from "./moments.ts";
import { type Sample, takeSample } from "./sample.ts";

/** A binary tree: node i merges nodes 2i and 2i + 1, and the folds are its second half. Nodes 0 and 1 are unused. */
export type MomentTree = readonly Moments[];

/** The folds' moments may always take this many numbers, and beyond it twice as many as the design has. */
const FREE_ROOM = 2 ** 24;

/** The moments of the given entries of a sample. */
export const momentsJob: Job<Sample, Int32Array, Moments> = {
  name: "penalized.moments",
  local: true,
  start: (sample) => (entries) => momentsOf(takeSample(sample, entries)),
};

export function entriesByFold(foldOfRow: Int32Array): Int32Array[] {
  const folds: number[][] = [];
  for (let entry = 0; entry < foldOfRow.length; entry++) {
    folds[foldOfRow[entry]] ??= [];
    folds[foldOfRow[entry]].push(entry);
  }
  return folds.filter(Boolean).map((entries) => Int32Array.from(entries));
}

/** There is none for one fold, or if it would take too much memory. */
export async function momentTree(
  sample: Sample,
  folds: readonly Int32Array[],
  context: Context,
): Promise<MomentTree | undefined> {
  const { rows, width } = sample;
  if (folds.length < 2 || 2 * folds.length * (width + 1) ** 2 > Math.max(FREE_ROOM, 2 * rows.length * width))
    return undefined;
  const leaves = await runTasks(momentsJob, sample, folds, context);
  const tree = [...leaves, ...leaves];
  for (let node = folds.length - 1; node > 1; node--) tree[node] = mergeMoments([tree[2 * node], tree[2 * node + 1]]);
  return tree;
}

export function momentsOfAll(tree: MomentTree): Moments {
  return mergeMoments([tree[2], tree[3]]);
}

/** Merging the other folds, where subtracting this one would do, leaves no trace of it even in the last digit. */
export function momentsWithout(tree: MomentTree, fold: number): Moments {
  const siblings: Moments[] = [];
  for (let node = tree.length / 2 + fold; node > 1; node >>= 1) siblings.push(tree[node ^ 1]);
  return mergeMoments(siblings);
}
