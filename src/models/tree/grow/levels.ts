import { withRoom } from "../flat/builder.ts";
import { FIRST, NEITHER, SECOND, type Side } from "../flat/trees.ts";
import { ClassCriterion } from "./class-criteria.ts";
import type { Criterion } from "./criterion.ts";
import { createItems, Lineup } from "./items.ts";
import type { SplitRules } from "./rules.ts";

/** With too many levels to enumerate, they are ordered by the share of each of this many of the heaviest classes. */
const MOST_ORDERINGS = 8;
const SLIVER = 1e-3;
const MOST_TO_INSERT = 32;

/** Searches the divisions of a categorical feature. A run is the items of one level, or of missing values. */
export class LevelSearch {
  /** The best division, as `2 * level + side` for the levels that the node has. */
  entries: number[] = [];
  missing: Side = NEITHER;
  private readonly criterion: Criterion;
  private readonly rules: SplitRules;
  private readonly reordered = new Lineup(createItems(0), new Int32Array(0));
  private runCount = 0;
  private runStarts = new Int32Array(16);
  private runOrder = new Int32Array(16);
  private runSides = new Int32Array(16);
  private table = new Float64Array(16);
  private scores = new Float64Array(16);

  constructor(criterion: Criterion, rules: SplitRules) {
    this.criterion = criterion;
    this.rules = rules;
  }

  /** Whether some division clears the criterion's bar. */
  search(lineup: Lineup): boolean {
    const { criterion } = this;
    this.findRuns(lineup, this.rules.placesMissing ? lineup.start : lineup.known);
    if (this.runCount < 2) return false;
    let isFound = false;
    // For a mean or two classes, the best division keeps the levels in order of their means (Breiman et al. 1984).
    if (!(criterion instanceof ClassCriterion) || criterion.classCount === 2) isFound = this.tryOrder(lineup, 1);
    else if (this.runCount <= this.rules.mostLevelsToEnumerate) isFound = this.tryAll(lineup, criterion);
    else for (const label of heaviestClasses(criterion.classWeights)) isFound = this.tryOrder(lineup, label) || isFound;
    if (isFound) this.keepDivision(lineup);
    return isFound;
  }

  /**
   * As `search`, with the gain less what so many levels explain by chance: a share (levels − 1) / rows of the impurity,
   * doubled for a bootstrap's repeats. A sliver always remains, so that the feature splits when no other can.
   */
  searchWarily(lineup: Lineup): boolean {
    const { criterion } = this;
    const { gain, impurity, count } = criterion;
    this.findRuns(lineup, lineup.start);
    const chance = (2 * (this.runCount - 1) * impurity) / count;
    criterion.raiseBar(Math.min(gain + chance, gain / SLIVER));
    const isFound = this.search(lineup);
    criterion.raiseBar(isFound ? Math.max(criterion.gain - chance, criterion.gain * SLIVER) : gain);
    return isFound;
  }

  private findRuns(lineup: Lineup, from: number): void {
    const room = lineup.end - from + 1;
    if (room > this.runStarts.length) {
      this.runStarts = withRoom(this.runStarts, room);
      this.runOrder = withRoom(this.runOrder, room);
      this.runSides = withRoom(this.runSides, room);
      this.scores = withRoom(this.scores, room);
    }
    let count = 0;
    for (let index = from, previous = -1; index < lineup.end; index++) {
      const rank = lineup.rankAt(index);
      this.runStarts[count] = index;
      count += +(rank !== previous);
      previous = rank;
    }
    this.runStarts[count] = lineup.end;
    this.runCount = count;
  }

  /** Orders the runs by their mean, or their share of one class, and tries each cut of that order. */
  private tryOrder(lineup: Lineup, label: number): boolean {
    const { reordered, runStarts, runOrder, runCount } = this;
    this.scoreRuns(lineup, label);
    sortByScore(runOrder, this.scores, runCount);
    reordered.items = lineup.items;
    reordered.ranks = lineup.ranks;
    reordered.order = withRoom(reordered.order, lineup.end - lineup.start);
    const { order } = reordered;
    let end = 0;
    for (let index = lineup.start; index < runStarts[0]; index++) order[end++] = lineup.order[index];
    const from = end;
    for (let place = 0; place < runCount; place++) {
      const run = runOrder[place];
      for (let index = runStarts[run]; index < runStarts[run + 1]; index++) order[end++] = lineup.order[index];
    }
    reordered.end = end;
    const { minLeaf } = this.rules;
    const cut = this.criterion.scan(
      reordered,
      from,
      reordered.firstCut(from, minLeaf),
      reordered.lastCut(minLeaf),
      true,
    );
    if (cut === -1) return false;
    for (let place = 0, index = from; place < runCount; place++) {
      const run = runOrder[place];
      this.runSides[run] = index <= cut ? FIRST : SECOND;
      index += runStarts[run + 1] - runStarts[run];
    }
    return true;
  }

  private scoreRuns(lineup: Lineup, label: number): void {
    const { weights, values } = lineup.items;
    const areClasses = this.criterion.classCount > 0;
    // Equal means must tie, however their sums were rounded.
    const grain = 1e-10 * Math.sqrt(this.criterion.impurity / this.criterion.weight);
    for (let run = 0; run < this.runCount; run++) {
      let weight = 0;
      let sum = 0;
      for (let index = this.runStarts[run]; index < this.runStarts[run + 1]; index++) {
        const item = lineup.order[index];
        weight += weights[item];
        sum += areClasses ? weights[item] * +(values[item] === label) : values[item];
      }
      this.scores[run] = Math.round(sum / weight / grain);
    }
  }

  /** Visits every division in Gray-code order, which moves one level at a time. The last level stays put. */
  private tryAll(lineup: Lineup, criterion: ClassCriterion): boolean {
    const { firstSide, secondSide } = criterion;
    const { runCount } = this;
    const { classCount } = criterion;
    const table = this.tabulateRuns(lineup, classCount);
    criterion.startSides(lineup, this.runStarts[0]);
    const unsplit = criterion.impurityOf(secondSide);
    let total = 0;
    for (let run = 0; run < runCount; run++) total += table[run * (classCount + 1) + classCount];
    let best = 0;
    for (let step = 1, division = 0, count = 0; step < 1 << (runCount - 1); step++) {
      const run = 31 - Math.clz32(step & -step);
      division ^= 1 << run;
      const sign = division & (1 << run) ? 1 : -1;
      const row = run * (classCount + 1);
      for (let label = 0; label < classCount; label++) {
        firstSide[label] += sign * table[row + label];
        secondSide[label] -= sign * table[row + label];
      }
      count += sign * table[row + classCount];
      if (Math.min(count, total - count) < this.rules.minLeaf) continue;
      const gain = unsplit - criterion.impurityOf(firstSide) - criterion.impurityOf(secondSide);
      if (gain > criterion.bar) {
        criterion.raiseBar(gain);
        best = division;
      }
    }
    for (let run = 0; run < runCount; run++) this.runSides[run] = best & (1 << run) ? FIRST : SECOND;
    return best !== 0;
  }

  /** Run after run: its weight in each class, and then its count. */
  private tabulateRuns(lineup: Lineup, classCount: number): Float64Array {
    const { counts, weights, values } = lineup.items;
    const size = this.runCount * (classCount + 1);
    this.table = withRoom(this.table, size).fill(0, 0, size);
    for (let run = 0, row = 0; run < this.runCount; run++, row += classCount + 1) {
      for (let index = this.runStarts[run]; index < this.runStarts[run + 1]; index++) {
        const item = lineup.order[index];
        this.table[row + (values[item] | 0)] += weights[item];
        this.table[row + classCount] += counts[item];
      }
    }
    return this.table;
  }

  private keepDivision(lineup: Lineup): void {
    this.entries = [];
    this.missing = NEITHER;
    for (let run = 0; run < this.runCount; run++) {
      const rank = lineup.rankAt(this.runStarts[run]);
      if (rank === 0) this.missing = this.runSides[run] as Side;
      else this.entries.push(2 * (rank - 1) + this.runSides[run]);
    }
  }
}

function heaviestClasses(classWeights: Float64Array): number[] {
  const present = [...classWeights.keys()].filter((label) => classWeights[label] > 0);
  return present.sort((first, second) => classWeights[second] - classWeights[first]).slice(0, MOST_ORDERINGS);
}

/** Fills `order` with the first `count` positions, by rising score and then by position. */
function sortByScore(order: Int32Array, scores: Float64Array, count: number): void {
  if (count > MOST_TO_INSERT) {
    for (let run = 0; run < count; run++) order[run] = run;
    order.subarray(0, count).sort((first, second) => scores[first] - scores[second] || first - second);
    return;
  }
  for (let run = 0; run < count; run++) {
    let place = run;
    for (; place > 0 && scores[order[place - 1]] > scores[run]; place--) order[place] = order[place - 1];
    order[place] = run;
  }
}
