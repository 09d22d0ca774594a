import { allocate, allRows, FoldwiseError, quote } from "../../common/index.ts";
import { drawDistinct, fastRandom, hashSeed, type Random, random, type Sampler } from "../../math/index.ts";
import {
  distinctSets,
  type Members,
  membersOf,
  rowsOfUnits,
  type Sets,
  sortKeys,
  strataOfUnits,
  unitsOf,
} from "../../resampling/index.ts";
import type { Table } from "../../table/index.ts";

/** What is resampled: units, which are rows or whole groups of rows, in strata. */
export interface Population {
  readonly unitCount: number;
  /** The units of each stratum. */
  readonly strata: Members;
  readonly groups?: Members & { readonly rows: Int32Array };
}

/** Samples drawn with replacement. */
export interface Draws {
  readonly kind: "draws";
  readonly population: Population;
  readonly count: number;
  readonly seed: number;
  /** The unit that takes each unit's place, at `pickPlace`. Without it, samples are drawn on demand. */
  readonly picks?: Uint16Array | Int32Array;
}

/** The jackknife's samples, each of which lacks one block of units. */
export interface Deletions {
  readonly kind: "deletions";
  readonly population: Population;
  readonly count: number;
  readonly blockOfUnit: Int32Array;
}

/** A series of samples, as plain data. */
export type Samples = Draws | Deletions;

/** With fewer groups, bootstrap intervals cover less often than they claim. */
export const LEAST_GROUPS = 30;
/** boot's order of drawing needs all samples in memory at once. Past this many units in all, we give it up. */
const MOST_PICKS = 50_000_000;

/** The units among `rows`, which they number from 0. */
export function populationOf(
  table: Table,
  rows: Int32Array,
  { strata, group }: { readonly strata?: string; readonly group?: string },
): Population {
  const units: Sets =
    group === undefined ? { of: allRows(rows.length), count: rows.length } : unitsOf(table, rows, { group });
  const members = membersOf(units);
  const ofRows = strata === undefined ? undefined : distinctSets(sortKeys(table.stored(strata), rows));
  const ofUnits = strataOfUnits(ofRows, members);
  if (ofRows?.of.some((stratum, row) => stratum !== ofUnits.of[units.of[row]])) {
    const problem = `Some groups of ${quote(group)} have rows in several strata of ${quote(strata)}.`;
    throw new FoldwiseError("bad-data", `${problem} A group is drawn whole, so it must lie in one stratum.`);
  }
  const groups = group === undefined ? undefined : { ...members, rows: allRows(rows.length) };
  return { unitCount: units.count, strata: membersOf(ofUnits), groups };
}

/** Picks are drawn unit by unit and read sample by sample. Storing a few samples side by side suits both. */
const TILE = 16;

function pickPlace(unitCount: number, unit: number, sample: number): number {
  return (sample & -TILE) * unitCount + unit * TILE + (sample & (TILE - 1));
}

/** Fills `out` as repeated calls of `stream.below(size)` would. */
function drawBelow(stream: Random, size: number, sampler: Sampler, out: Int32Array): void {
  // The rejection sampler redraws from the next power of two. Done here, that needs no unpredictable branch.
  const range = sampler === "rejection" ? 2 ** (32 - Math.clz32(size - 1)) : size;
  for (let filled = 0; filled < out.length; ) {
    const index = stream.below(range);
    out[filled] = index;
    filled += (index - size) >>> 31;
  }
}

function storePicks(
  picks: Uint16Array | Int32Array,
  unitCount: number,
  unit: number,
  pool: Int32Array,
  drawn: Int32Array,
): void {
  for (let sample = 0; sample < drawn.length; sample++) picks[pickPlace(unitCount, unit, sample)] = pool[drawn[sample]];
}

/** The samples that R's `boot` draws after `set.seed(seed)`: by stratum, then by unit, then by sample. */
export function drawSamples(
  population: Population,
  count: number,
  seed: number,
  sampler: Sampler = "rejection",
): Draws {
  const { unitCount, strata } = population;
  if (unitCount * count > MOST_PICKS) return { kind: "draws", population, count, seed };
  const stream = random(seed, { sampler });
  const length = unitCount * TILE * Math.ceil(count / TILE);
  const picks = allocate<Uint16Array | Int32Array>(unitCount <= 2 ** 16 ? Uint16Array : Int32Array, length);
  const drawn = new Int32Array(count);
  for (const pool of eachStratum(strata)) {
    for (const unit of pool) {
      if (pool.length > 1) drawBelow(stream, pool.length, sampler, drawn);
      else drawn.fill(0);
      storePicks(picks, unitCount, unit, pool, drawn);
    }
  }
  return { kind: "draws", population, count, seed, picks };
}

export function eachStratum({ positions, starts }: Members): Int32Array[] {
  return Array.from(starts.subarray(1), (end, stratum) => positions.subarray(starts[stratum], end));
}

/** Deals the units into at most `mostBlocks` blocks, at random but with every stratum spread evenly. */
export function deleteBlocks(population: Population, mostBlocks: number, seed: number): Deletions {
  const { unitCount, strata } = population;
  const count = Math.min(unitCount, mostBlocks);
  const stream = fastRandom(seed);
  const blockOfUnit = allocate<Int32Array>(Int32Array, unitCount);
  for (let stratum = 0; stratum + 1 < strata.starts.length; stratum++) {
    const start = strata.starts[stratum];
    const order = drawDistinct(stream, strata.starts[stratum + 1] - start);
    for (let place = 0; place < order.length; place++) {
      blockOfUnit[strata.positions[start + order[place]]] = (start + place) % count;
    }
  }
  return { kind: "deletions", population, count, blockOfUnit };
}

/** Writes the units of one sample into `units`. */
export function drawnUnits({ population, seed, picks }: Draws, sample: number, units: Int32Array): Int32Array {
  if (picks) {
    const first = pickPlace(units.length, 0, sample);
    for (let unit = 0; unit < units.length; unit++) units[unit] = picks[first + unit * TILE];
    return units;
  }
  const { positions, starts } = population.strata;
  const stream = fastRandom(hashSeed(seed, sample));
  for (let stratum = 0; stratum + 1 < starts.length; stratum++) {
    const [start, end] = [starts[stratum], starts[stratum + 1]];
    for (let at = start; at < end; at++) units[positions[at]] = positions[start + stream.below(end - start)];
  }
  return units;
}

function keptUnits({ blockOfUnit }: Deletions, block: number, units: Int32Array): Int32Array {
  let count = 0;
  for (let unit = 0; unit < units.length; unit++) if (blockOfUnit[unit] !== block) units[count++] = unit;
  return units.subarray(0, count);
}

/** The rows of one sample. They may lie in `room`, which has a place for each unit. */
export function sampleRows(
  samples: Samples,
  index: number,
  room: Int32Array = new Int32Array(samples.population.unitCount),
): Int32Array {
  const units = samples.kind === "draws" ? drawnUnits(samples, index, room) : keptUnits(samples, index, room);
  const { groups } = samples.population;
  return groups ? rowsOfUnits(units, groups, groups.rows) : units;
}
