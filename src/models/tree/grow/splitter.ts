import { FIRST, NEITHER, SECOND, type Side } from "../flat/trees.ts";
import type { Arranger } from "./arranger.ts";
import type { Criterion } from "./criterion.ts";
import type { Lineup, Sample } from "./items.ts";
import { LevelSearch } from "./levels.ts";
import type { RankedColumn } from "./ranks.ts";

export interface SplitRules {
  readonly minLeaf: number;
  /** Whether a split tries missing values on each side. Otherwise it is judged on the rows that have a value. */
  readonly placesMissing: boolean;
  /** With three classes or more, every division of up to this many levels is tried. */
  readonly mostLevelsToEnumerate: number;
  /** A feature with more levels than this competes with its gain less what chance would give it. */
  readonly mostLevelsToTrust: number;
}

/** Finds the best split of a node among the features that it is shown. */
export class Splitter {
  /** The best split's feature, or −1. */
  feature = -1;
  /** For a numeric feature: rows with the nearest values on either side. */
  lowerRow = 0;
  upperRow = 0;
  /** The side that the search found for missing values, or `NEITHER`. */
  missing: Side = NEITHER;
  readonly levels: LevelSearch;
  private readonly arranger: Arranger;
  private readonly columns: readonly RankedColumn[];
  private readonly criterion: Criterion;
  private readonly rules: SplitRules;

  constructor(columns: readonly RankedColumn[], criterion: Criterion, rules: SplitRules, arranger: Arranger) {
    this.columns = columns;
    this.criterion = criterion;
    this.rules = rules;
    this.arranger = arranger;
    this.levels = new LevelSearch(criterion, rules);
  }

  /** Forgets the last node. A split of the next must gain more than `leastGain`. */
  reset(leastGain: number): void {
    this.feature = -1;
    this.criterion.raiseBar(leastGain);
  }

  /** Of tied splits, the one tried first stays. */
  tryFeature(feature: number, sample: Sample, start: number, end: number): void {
    const column = this.columns[feature];
    const lineup = this.arranger.arrange(sample, start, end, feature, this.criterion.classCount);
    // Looking up ranks misses the cache, so only a column with many ties is checked for being constant here.
    const mayBeConstant = 2 * column.rankCount < column.ranks.length;
    if (lineup.known === lineup.end) return;
    if (mayBeConstant && lineup.rankAt(lineup.start) === lineup.rankAt(lineup.end - 1)) return;
    if (column.isCategorical) {
      const isMany = column.rankCount - 1 > this.rules.mostLevelsToTrust;
      if (!(isMany ? this.levels.searchWarily(lineup) : this.levels.search(lineup))) return;
      this.feature = feature;
      this.missing = this.levels.missing;
    } else if (this.rules.placesMissing && lineup.known > lineup.start) {
      this.tryThresholds(feature, lineup, FIRST);
      this.tryThresholds(feature, lineup, SECOND);
    } else this.tryThresholds(feature, lineup, NEITHER);
  }

  private tryThresholds(feature: number, lineup: Lineup, missing: Side): void {
    const { minLeaf } = this.rules;
    const from = missing === FIRST ? lineup.start : lineup.known;
    let needed = minLeaf;
    if (missing === SECOND) {
      for (let index = lineup.start; index < from; index++) needed -= lineup.items.counts[lineup.order[index]];
    }
    const first = lineup.firstCut(from, minLeaf);
    const cut = this.criterion.scan(lineup, from, first, lineup.lastCut(Math.max(1, needed)), missing === NEITHER);
    if (cut === -1) return;
    this.feature = feature;
    this.lowerRow = lineup.rowAt(cut);
    this.upperRow = lineup.rowAt(cut + 1);
    this.missing = missing;
  }
}
