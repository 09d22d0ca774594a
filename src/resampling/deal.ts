import { allocate } from "../common/index.ts";
import { drawDistinct, type Random } from "../math/index.ts";
import { membersOf, type Sets } from "./units.ts";

/** Deals rows into `k` folds whose sizes differ by at most one, overall and within each stratum. */
export function dealRows(rowCount: number, k: number, strata: Sets | undefined, stream: Random): Int32Array {
  const shuffled = drawDistinct(stream, rowCount);
  const foldOfRow = allocate<Int32Array>(Int32Array, rowCount);
  if (!strata) {
    // R's sample(rep_len(1:k, n)).
    for (let position = 0; position < rowCount; position++) foldOfRow[position] = shuffled[position] % k;
    return foldOfRow;
  }
  const { positions } = membersOf({ of: shuffled.map((position) => strata.of[position]), count: strata.count });
  for (let turn = 0; turn < rowCount; turn++) foldOfRow[shuffled[positions[turn]]] = turn % k;
  return foldOfRow;
}

/** Deals each stratum by itself, giving its odd rows to folds drawn at random, as caret does. */
export function dealLikeCaret(k: number, strata: Sets, stream: Random): Int32Array {
  const { positions, starts } = membersOf(strata);
  const foldOfRow = allocate<Int32Array>(Int32Array, positions.length);
  for (let stratum = 0; stratum < strata.count; stratum++) {
    const members = positions.subarray(starts[stratum], starts[stratum + 1]);
    const evenCount = members.length - (members.length % k);
    const odd = drawDistinct(stream, k, members.length - evenCount);
    const order = evenCount > 0 ? drawDistinct(stream, members.length) : members.map((_, turn) => turn);
    for (const [index, turn] of order.entries()) {
      foldOfRow[members[index]] = turn < evenCount ? turn % k : odd[turn - evenCount];
    }
  }
  return foldOfRow;
}

/** Deals whole groups, the large ones first, each to the fold that has least of the group's own strata. */
export function dealGroups(groups: Sets, k: number, strata: Sets | undefined, stream: Random): Int32Array {
  const { positions, starts } = membersOf(groups);
  // Sorting by the size's power of two alone leaves the shuffle room to differ between repeats.
  const smallness = (group: number): number => Math.clz32(starts[group + 1] - starts[group]);
  const order = Array.from(drawDistinct(stream, groups.count)).sort((a, b) => smallness(a) - smallness(b));
  const stratumSizes = new Float64Array(strata?.count ?? 1);
  for (let position = 0; position < positions.length; position++) stratumSizes[strata?.of[position] ?? 0]++;
  const shares = new Float64Array(k * stratumSizes.length);
  const foldSizes = new Int32Array(k);
  const foldOfRow = allocate<Int32Array>(Int32Array, positions.length);
  for (const group of order) {
    const members = positions.subarray(starts[group], starts[group + 1]);
    const mix = new Map<number, number>();
    for (const position of members) {
      const stratum = strata?.of[position] ?? 0;
      mix.set(stratum, (mix.get(stratum) ?? 0) + 1 / stratumSizes[stratum]);
    }
    const fold = neediestFold(mix, shares, foldSizes);
    for (const [stratum, share] of mix) shares[stratum * k + fold] += share;
    for (const position of members) foldOfRow[position] = fold;
    foldSizes[fold] += members.length;
  }
  return foldOfRow;
}

/** The fold where adding `mix` least raises the sum of squared shares. Of equals, the smallest. */
function neediestFold(mix: ReadonlyMap<number, number>, shares: Float64Array, foldSizes: Int32Array): number {
  const k = foldSizes.length;
  let neediest = 0;
  let least = Infinity;
  for (let fold = 0; fold < k; fold++) {
    let overlap = 0;
    for (const [stratum, share] of mix) overlap += share * shares[stratum * k + fold];
    if (overlap < least || (overlap === least && foldSizes[fold] < foldSizes[neediest])) {
      neediest = fold;
      least = overlap;
    }
  }
  return neediest;
}
