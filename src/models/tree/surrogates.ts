import { type Columns, sideByValue } from "./flat/route.ts";
import { FIRST, NEITHER, packSplit, SECOND, sideOfLevel, thresholdBetween } from "./flat/trees.ts";
import type { Division, Grower } from "./grow/grower.ts";
import { createItems, type Items, type Lineup } from "./grow/items.ts";
import type { RankedColumn } from "./grow/ranks.ts";

export interface Surrogate {
  readonly split: number;
  /** A threshold, or a list of levels as `FlatTrees` holds one. */
  readonly rule: number | Int32Array;
  /** The weight that it sends the same way as the split. */
  readonly agreed: number;
  /** The share of the majority rule's mistakes that it avoids. */
  readonly agreement: number;
}

/** A surrogate sends at least this many rows each way, or trimming one end would often beat the majority by chance. */
const FEWEST_ROWS = 2;
const TIE = 1e-10;
const NO_LEVELS = new Int32Array(0);

/** Finds the splits on other features that best imitate a node's own (Breiman et al. 1984, section 5.3). */
export class SurrogateSearch {
  private readonly grower: Grower;
  private readonly values: Columns;
  private readonly columns: readonly RankedColumn[];
  /** The node's rows, each valued at its weight: positive on the first side, negative on the second. */
  private readonly items: Items;
  private majority = Number.NaN;
  private total = Number.NaN;

  constructor(grower: Grower, values: Columns, columns: readonly RankedColumn[]) {
    this.grower = grower;
    this.values = values;
    this.columns = columns;
    this.items = createItems(grower.sample.rows.length);
  }

  /** The best `most` that beat following the majority, best first. */
  find(division: Division, most: number): Surrogate[] {
    this.takeUp(division);
    const found: Surrogate[] = [];
    for (let feature = 0; feature < this.columns.length; feature++) {
      if (feature === division.feature) continue;
      const lineup = this.grower.arranger.arrange(this.items, division.start, division.end, feature, 0);
      const bar = (found.length < most ? this.majority : found[most - 1].agreed) + TIE * this.total;
      const surrogate = this.columns[feature].isCategorical
        ? this.byLevels(feature, lineup, bar, division)
        : this.byThreshold(feature, lineup, bar);
      if (surrogate === undefined) continue;
      let place = Math.min(found.length, most - 1);
      for (; place > 0 && surrogate.agreed > found[place - 1].agreed + TIE * this.total; place--) {
        found[place] = found[place - 1];
      }
      found[place] = surrogate;
    }
    return found;
  }

  /** Gives each row that has no side the one from the first surrogate that can tell. */
  place(division: Division, surrogates: readonly Surrogate[]): void {
    const { start, end, sides, sample } = division;
    for (let at = start; at < end; at++) {
      for (let index = 0; sides[at] === NEITHER && index < surrogates.length; index++) {
        const { split, rule } = surrogates[index];
        const [levels, value] = typeof rule === "number" ? [NO_LEVELS, rule] : [rule, 0];
        const side = sideByValue(levels, split, value, this.values, sample.rows[at]);
        if (side !== NEITHER) sides[at] = side ^ (split & 1);
      }
    }
  }

  private takeUp({ start, end, sides, sample, sideWeights }: Division): void {
    const { rows, counts, weights, values } = this.items;
    for (let at = start; at < end; at++) {
      const isKnown = +(sides[at] !== NEITHER);
      rows[at] = sample.rows[at];
      counts[at] = isKnown;
      weights[at] = isKnown * sample.weights[at];
      values[at] = (1 - 2 * sides[at]) * weights[at];
    }
    this.majority = Math.max(sideWeights[FIRST], sideWeights[SECOND]);
    this.total = sideWeights[FIRST] + sideWeights[SECOND];
  }

  private surrogate(split: number, rule: number | Int32Array, agreed: number): Surrogate {
    return { split, rule, agreed, agreement: (agreed - this.majority) / (this.total - this.majority) };
  }

  /** With values summing to s before a cut and S in all, over weight W, the better way round agrees on W/2 + |s − S/2|. */
  private byThreshold(feature: number, lineup: Lineup, bar: number): Surrogate | undefined {
    const { order, known, end } = lineup;
    const { weights, values } = lineup.items;
    let weight = 0;
    let sum = 0;
    for (let index = known; index < end; index++) {
      weight += weights[order[index]];
      sum += values[order[index]];
    }
    const first = lineup.firstCut(known, FEWEST_ROWS);
    const last = lineup.lastCut(FEWEST_ROWS);
    let needed = bar - weight / 2;
    let best = -1;
    let bestLead = 0;
    let lead = -sum / 2;
    for (let index = known; index <= last; index++) {
      lead += values[order[index]];
      if (Math.abs(lead) > needed && index >= first && lineup.changesAfter(index)) {
        needed = Math.abs(lead) + TIE * this.total;
        best = index;
        bestLead = lead;
      }
    }
    if (best === -1) return undefined;
    const cells = this.values[feature];
    const threshold = thresholdBetween(cells[lineup.rowAt(best)], cells[lineup.rowAt(best + 1)]);
    const split = packSplit(feature, false, bestLead > 0 ? FIRST : SECOND);
    return this.surrogate(split, threshold, weight / 2 + Math.abs(bestLead));
  }

  /** Each level goes the way that most of its weight does. */
  private byLevels(feature: number, lineup: Lineup, bar: number, division: Division): Surrogate | undefined {
    const { order, end } = lineup;
    const { counts, weights, values } = lineup.items;
    const entries: number[] = [];
    let agreed = 0;
    for (let index = lineup.known; index < end; ) {
      const rank = lineup.rankAt(index);
      let count = 0;
      let weight = 0;
      let lead = 0;
      for (; index < end && lineup.rankAt(index) === rank; index++) {
        count += counts[order[index]];
        weight += weights[order[index]];
        lead += values[order[index]];
      }
      if (count === 0) continue;
      const side = Math.abs(lead) <= TIE * weight ? division.heavierSide() : +(lead < 0);
      entries.push(2 * (rank - 1) + side);
      agreed += (weight + Math.abs(lead)) / 2;
    }
    const list = Int32Array.from([entries.length, ...entries]);
    // rpart keeps a surrogate on levels only if it misplaces at least two rows.
    if (agreed <= bar || this.countMisplaced(feature, list, division) < FEWEST_ROWS) return undefined;
    return this.surrogate(packSplit(feature, true, FIRST), list, agreed);
  }

  private countMisplaced(feature: number, list: Int32Array, { start, end, sides, sample }: Division): number {
    let count = 0;
    for (let at = start; at < end && count < FEWEST_ROWS; at++) {
      const side = sideOfLevel(list, 0, this.values[feature][sample.rows[at]]);
      if (side !== NEITHER && sides[at] === 1 - side) count++;
    }
    return count;
  }
}
