import { allRows, counted, FoldwiseError } from "../common/index.ts";
import { drawDistinct, type Random } from "../math/index.ts";
import { type Members, membersOf, rowsOfUnits, type Sets, strataOfUnits } from "./units.ts";

/** What is drawn from: rows of a table, the units that keep them together, and their strata. */
export interface Population {
  readonly rows: Int32Array;
  readonly units: Sets;
  readonly strata?: Sets;
}

/** A share of the rows, rounded down, forgiving the rounding error that makes 0.7 × 90 less than 63. */
export function countOfShare(share: number, rowCount: number): number {
  return Math.floor(share * rowCount * (1 + 1e-14));
}

/** The units in random order, with every stratum spread evenly along it, so that any cut is stratified. */
export function shuffledUnits({ units, strata }: Population, members: Members, stream: Random): Int32Array {
  const shuffled = drawDistinct(stream, units.count);
  if (!strata) return shuffled;
  const { of, count } = strataOfUnits(strata, members);
  const filled = new Float64Array(count);
  const middles = new Float64Array(units.count);
  for (const unit of shuffled) {
    const size = members.starts[unit + 1] - members.starts[unit];
    middles[unit] = filled[of[unit]] + size / 2;
    filled[of[unit]] += size;
  }
  const places = middles.map((middle, unit) => middle / filled[of[unit]]);
  return shuffled.sort((first, second) => places[first] - places[second]);
}

/**
 * Parts as near to the given sizes as whole units allow, and then the rest, in the table's order.
 * Without a stream the units keep their order, which is that of time.
 */
export function divide(population: Population, sizes: readonly number[], stream: Random | undefined): Int32Array[] {
  const { rows, units } = population;
  checkSizes(population, sizes);
  const members = membersOf(units);
  const order = stream ? shuffledUnits(population, members, stream) : allRows(units.count);
  const sizeAt = (index: number): number => members.starts[order[index] + 1] - members.starts[order[index]];
  let end = 0;
  let shortfall = 0;
  const parts = sizes.map((size, part) => {
    const start = end;
    const latestEnd = units.count - (sizes.length - part);
    shortfall += size;
    do shortfall -= sizeAt(end++);
    while (end < latestEnd && sizeAt(end) / 2 < shortfall);
    return rowsOfUnits(order.subarray(start, end), members, rows);
  });
  return [...parts, rowsOfUnits(order.subarray(end), members, rows).sort()];
}

function checkSizes({ rows, units }: Population, sizes: readonly number[]): void {
  const all = [...sizes, Math.max(0, rows.length - sizes.reduce((sum, size) => sum + size))];
  if (all.includes(0)) {
    const problem = `Dividing ${counted(rows.length, "row")} into parts of ${all.join(" and ")} leaves one empty.`;
    throw new FoldwiseError("too-little-data", `${problem} Change the sizes, or use more rows.`);
  }
  if (units.count < all.length) {
    const found = counted(units.count, "distinct group or time", "distinct groups or times");
    throw new FoldwiseError("too-little-data", `The rows have ${found}, too few to make ${all.length} parts.`);
  }
}

/** Units drawn with replacement within each stratum, and then the rows that the draw missed. */
export function drawWithReplacement({ rows, units, strata }: Population, stream: Random): Int32Array[] {
  const members = membersOf(units);
  const pools = membersOf(strataOfUnits(strata, members));
  const drawn = new Int32Array(units.count);
  const isDrawn = new Uint8Array(units.count);
  for (let stratum = 0; stratum + 1 < pools.starts.length; stratum++) {
    const [start, end] = pools.starts.subarray(stratum);
    for (let index = start; index < end; index++) {
      drawn[index] = pools.positions[start + stream.below(end - start)];
      isDrawn[drawn[index]] = 1;
    }
  }
  return [rowsOfUnits(drawn, members, rows), rows.filter((_, position) => isDrawn[units.of[position]] === 0)];
}
