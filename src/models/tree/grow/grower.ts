import { FoldwiseError } from "../../../common/index.ts";
import type { Context } from "../../../execution/index.ts";
import { TreeBuilder } from "../flat/builder.ts";
import type { Columns } from "../flat/route.ts";
import { FIRST, NEITHER, packSplit, SECOND, type Side, thresholdBetween } from "../flat/trees.ts";
import { Arranger } from "./arranger.ts";
import { type CriterionName, classesKeptApart, createCriterion } from "./class-criteria.ts";
import type { Criterion } from "./criterion.ts";
import type { Sample } from "./items.ts";
import type { RankedColumn } from "./ranks.ts";
import type { SplitRules } from "./rules.ts";
import { Splitter } from "./splitter.ts";

export interface GrowthRules extends SplitRules {
  readonly criterion: CriterionName;
  /** 0 in regression. */
  readonly classCount: number;
  readonly minSplit: number;
  readonly maxDepth: number;
  /** The share of the root's impurity that a split must remove. */
  readonly minGain: number;
}

/** A node being split: its rows, the side that each takes, and the weight on each side. */
export class Division {
  node = 0;
  feature = 0;
  start = 0;
  end = 0;
  sample: Sample;
  readonly sides: Int32Array;
  readonly sideWeights = new Float64Array(3);

  constructor(sample: Sample, sides: Int32Array) {
    this.sample = sample;
    this.sides = sides;
  }

  heavierSide(): Side {
    return this.sideWeights[FIRST] >= this.sideWeights[SECOND] ? FIRST : SECOND;
  }
}

/** What a single tree and a forest do differently. */
export interface Policy {
  /** Sees each node while the criterion describes it, and says whether it may split. */
  admit(node: number, count: number): boolean;
  /** The features to try at the next node. */
  drawFeatures(): Int32Array;
  /** Sees each split, may give a side to rows that have none, and returns the side for those that remain. */
  settle(division: Division, found: Side): Side;
}

/** The rows to handle between looks at the clock. */
const WORK_PER_TURN = 1 << 17;
const MOST_NODES_AT_FIRST = 1 << 22;

/** Grows trees depth first, from a stack. */
export class Grower {
  readonly builder: TreeBuilder;
  readonly criterion: Criterion;
  readonly arranger: Arranger;
  /** Fill this before `grow`, which uses it up. */
  readonly sample: Sample;
  private readonly splitter: Splitter;
  private readonly division: Division;
  private readonly values: Columns;
  private readonly columns: readonly RankedColumn[];
  private readonly rules: GrowthRules;
  private readonly sideOfRank: Uint8Array;
  /** Node, start, end and depth of each node that waits. */
  private readonly pending: number[] = [];
  /** The rows that the latest threshold sent to the second side. */
  private secondCount = 0;
  private rootImpurity = Number.NaN;
  private rootWeight = Number.NaN;

  constructor(values: Columns, columns: readonly RankedColumn[], rules: GrowthRules, capacity: number) {
    this.values = values;
    this.columns = columns;
    this.rules = rules;
    this.builder = new TreeBuilder(Math.min(capacity, MOST_NODES_AT_FIRST));
    this.arranger = new Arranger(columns, capacity, classesKeptApart(rules.criterion, rules.classCount), rules);
    this.criterion = createCriterion(rules.criterion, rules.classCount, this.arranger.arena);
    this.splitter = new Splitter(columns, this.criterion, rules, this.arranger);
    this.sample = this.arranger.samples[0];
    this.division = new Division(this.sample, this.arranger.sides);
    this.sideOfRank = new Uint8Array(
      columns.reduce((most, column) => Math.max(most, column.isCategorical ? column.rankCount : 0), 0),
    );
  }

  /** Adds to the builder a tree for the first `size` rows of the sample. */
  async grow(size: number, policy: Policy, context: Context): Promise<void> {
    this.pending.push(this.builder.addTree(), 0, size, 0);
    while (this.pending.length > 0) {
      this.takeTurn(policy);
      if (context.due()) await context.pause();
    }
  }

  private takeTurn(policy: Policy): void {
    const { pending, splitter } = this;
    for (let work = 0; work < WORK_PER_TURN && pending.length > 0; ) {
      const depth = pending.pop() as number;
      const end = pending.pop() as number;
      const start = pending.pop() as number;
      const node = pending.pop() as number;
      const sample = this.arranger.samples[depth & 1];
      if (!this.open(node, sample, start, end, depth, policy)) continue;
      this.arranger.enter(sample, start, end, depth === 0);
      const features = policy.drawFeatures();
      const leastGain = this.rules.minGain * this.rootImpurity;
      if (splitter.search(features, sample, start, end, leastGain)) this.split(node, sample, start, end, depth, policy);
      work += (end - start) * features.length;
    }
  }

  /** Describes a node, and says whether to look for a split. */
  private open(node: number, sample: Sample, start: number, end: number, depth: number, policy: Policy): boolean {
    const { criterion, rules } = this;
    criterion.describe(sample, start, end);
    if (depth === 0) {
      this.rootImpurity = criterion.impurity;
      this.rootWeight = criterion.weight;
      if (!Number.isFinite(criterion.impurity * criterion.weight ** 2)) {
        throw new FoldwiseError("bad-data", "The response or the weights are too large to square. Rescale them.");
      }
    }
    this.builder.setNode(node, criterion.prediction, criterion.weight / this.rootWeight);
    const { count } = criterion;
    return (
      policy.admit(node, count) &&
      count >= rules.minSplit &&
      depth < rules.maxDepth &&
      criterion.impurity > rules.minGain * this.rootImpurity
    );
  }

  private split(node: number, sample: Sample, start: number, end: number, depth: number, policy: Policy): void {
    const { division, splitter } = this;
    const { feature } = splitter;
    division.node = node;
    division.feature = feature;
    division.sample = sample;
    division.start = start;
    division.end = end;
    const { isCategorical, hasMissing } = this.columns[feature];
    const value = isCategorical ? this.divideByLevels() : this.divideAtThreshold();
    const missing = policy.settle(division, splitter.cut.missing);
    const first = this.builder.split(node, packSplit(feature, isCategorical, missing), value);
    const isCounted = !isCategorical && !hasMissing;
    const middle = isCounted ? end - this.secondCount : start + this.arranger.countSide(start, end, missing, FIRST);
    const rest =
      !isCounted && missing === NEITHER ? middle + this.arranger.countSide(start, end, missing, SECOND) : end;
    const goesOn = Math.max(middle - start, rest - middle) > 1 && depth + 1 < this.rules.maxDepth;
    this.arranger.partition(depth, start, middle, rest, end, goesOn);
    this.pending.push(first + 1, middle, rest, depth + 1, first, start, middle, depth + 1);
  }

  private divideAtThreshold(): number {
    const { feature, sample, start, end, sideWeights } = this.division;
    const { lowerRow, upperRow } = this.splitter.cut;
    const lowerRank = this.columns[feature].ranks[lowerRow];
    const { figures } = this.arranger.arena;
    this.secondCount = this.arranger.divide(sample, start, end, feature, lowerRank);
    sideWeights[FIRST] = figures[FIRST];
    sideWeights[SECOND] = figures[SECOND];
    const cells = this.values[feature];
    // With only missing values before the cut, no number may be below the threshold.
    return lowerRank === 0 ? -Number.MAX_VALUE : thresholdBetween(cells[lowerRow], cells[upperRow]);
  }

  private divideByLevels(): number {
    const { feature, start, end, sides, sideWeights } = this.division;
    const { rows, weights } = this.division.sample;
    const { ranks } = this.columns[feature];
    const { sideOfRank } = this;
    const { entries } = this.splitter.levels;
    sideOfRank[0] = NEITHER;
    for (const entry of entries) sideOfRank[(entry >> 1) + 1] = entry & 1;
    sideWeights[FIRST] = 0;
    sideWeights[SECOND] = 0;
    for (let at = start; at < end; at++) {
      sides[at] = sideOfRank[ranks[rows[at]]];
      sideWeights[sides[at]] += weights[at];
    }
    return this.builder.addLevelList(entries);
  }
}
