import { FIRST, NEITHER, SECOND, type Side } from "../flat/trees.ts";
import type { Arranger } from "./arranger.ts";
import type { Criterion, Variance } from "./criterion.ts";
import type { Lineup, Sample } from "./items.ts";
import { LevelSearch } from "./levels.ts";
import type { RankedColumn } from "./ranks.ts";
import type { SplitRules } from "./rules.ts";
import { Cut } from "./tallies.ts";

/** Finds the best split of a node among the features that it is shown. */
export class Splitter {
  /** The best split's feature, or −1. */
  feature = -1;
  /** The cut, if the feature is numeric, and in any case the side that the search found for missing values. */
  readonly cut = new Cut();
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

  /** Whether a split of the node gains more than `leastGain`. Of tied splits, the one tried first stays. */
  search(features: Int32Array, sample: Sample, start: number, end: number, leastGain: number): boolean {
    const { tallies } = this.arranger;
    this.feature = -1;
    this.criterion.raiseBar(leastGain);
    for (let from = 0, to = 0; from < features.length; from = to) {
      while (to < features.length && tallies.addresses[features[to]] !== 0) to++;
      if (to === from) this.tryFeature(features[to++], sample, start, end);
      else {
        const feature = tallies.search(features, from, to, this.criterion as Variance, sample, start, end, this.cut);
        if (feature !== -1) this.feature = feature;
      }
    }
    return this.feature !== -1;
  }

  private tryFeature(feature: number, sample: Sample, start: number, end: number): void {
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
      this.cut.missing = this.levels.missing;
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
    this.cut.lowerRow = lineup.rowAt(cut);
    this.cut.upperRow = lineup.rowAt(cut + 1);
    this.cut.missing = missing;
  }
}
