import type { Context } from "../../execution/index.ts";
import type { Training } from "../../learner/index.ts";
import { FIRST, LEAF, NEITHER, SECOND, SIDE_MASK, type Side, type Surrogates } from "./flat/trees.ts";
import { devianceOf } from "./grow/class-criteria.ts";
import { type Division, Grower, type Policy } from "./grow/grower.ts";
import type { Sample } from "./grow/items.ts";
import { type RankedColumn, rankColumns } from "./grow/ranks.ts";
import { cpOf, growthRules, measureFor, type PruneOptions, type PruningMeasure, type TreeOptions } from "./options.ts";
import type { Grown } from "./state.ts";
import { type Surrogate, SurrogateSearch } from "./surrogates.ts";

interface NodeRecord {
  readonly count: number;
  readonly weight: number;
  readonly outputs: number[];
  readonly deviance: number;
  readonly loss: number;
  gain: number;
  flip: number;
  surrogates: readonly Surrogate[];
}

export interface TreePlan {
  readonly options: TreeOptions;
  /** The ways in which the tree will be pruned. It grows as far as the mildest needs. */
  readonly prunings: readonly PruneOptions[];
  /** It will only predict rows of its own frame, so a split on a complete numeric column needs no surrogates. */
  readonly staysInFrame: boolean;
}

/** Tries every feature at each node, and records what rpart reports of it. */
class TreePolicy implements Policy {
  readonly records: NodeRecord[] = [];
  /** For each node: the most error that its branch could still remove, after paying for the splits above. */
  private readonly budgets: number[] = [Infinity];
  private readonly features: Int32Array;
  private readonly search: SurrogateSearch;
  private readonly grower: Grower;
  private readonly columns: readonly RankedColumn[];
  private readonly plan: TreePlan;
  private readonly measure: PruningMeasure;
  private leafCost = 0;

  constructor(grower: Grower, training: Training, columns: readonly RankedColumn[], plan: TreePlan) {
    this.grower = grower;
    this.columns = columns;
    this.plan = plan;
    this.measure = measureFor(plan.options, training.target);
    this.features = Int32Array.from(columns.keys());
    this.search = new SurrogateSearch(grower, training.frame.values, columns);
  }

  admit(node: number, count: number): boolean {
    const { weight, impurity, prediction, classWeights } = this.grower.criterion;
    const isRegression = classWeights.length === 0;
    const outputs = isRegression ? [prediction] : Array.from(classWeights, (part) => Math.max(0, part / weight));
    const deviance = isRegression ? impurity : devianceOf(classWeights);
    const loss = isRegression ? impurity : weight - classWeights[prediction];
    this.records[node] = { count, weight, outputs, deviance, loss, gain: 0, flip: 0, surrogates: [] };
    const error = this.measure === "deviance" ? deviance : loss;
    if (node === 0) {
      const mildest = this.plan.prunings.reduce((cp, limits) => Math.min(cp, cpOf(limits, error, weight)), Infinity);
      this.leafCost = error * mildest;
    }
    this.budgets[node] = Math.min(this.budgets[node], error);
    return this.budgets[node] > this.leafCost;
  }

  drawFeatures(): Int32Array {
    return this.features;
  }

  settle(division: Division): Side {
    const { node, feature, sideWeights } = division;
    const { surrogates = 5, missing } = this.plan.options;
    const record = this.records[node];
    const budget = this.budgets[node] - this.leafCost;
    this.budgets.push(budget, budget);
    record.gain = this.grower.criterion.gain;
    record.flip = +!firstHasLowerMean(division);
    const { isCategorical, hasMissing } = this.columns[feature];
    if (surrogates > 0 && (isCategorical || hasMissing || !this.plan.staysInFrame)) {
      record.surrogates = this.search.find(division, surrogates);
      if (hasMissing) this.search.place(division, record.surrogates);
    }
    const isEven = Math.abs(sideWeights[FIRST] - sideWeights[SECOND]) <= 1e-12 * record.weight;
    // Without surrogates, rpart leaves the training rows that lack the value at the node.
    return missing === "stop" || surrogates === 0 || isEven ? NEITHER : division.heavierSide();
  }
}

/** Classes count as their positions. */
function firstHasLowerMean({ start, end, sides, sample, sideWeights }: Division): boolean {
  const { weights, responses } = sample;
  let first = 0;
  let second = 0;
  for (let at = start; at < end; at++) {
    const value = weights[at] * (responses[at] - responses[start]);
    first += +(sides[at] === FIRST) * value;
    second += +(sides[at] === SECOND) * value;
  }
  return first * sideWeights[SECOND] < second * sideWeights[FIRST];
}

/** Fills the sample, and returns its size. As in rpart, a row with no predictor and no weight stays out. */
function fillSample(sample: Sample, training: Training, columns: readonly RankedColumn[]): number {
  const { rows, response, weights } = training;
  const isBlank = (row: number): boolean => columns.every((column) => column.ranks[row] === 0);
  const dropsBlank = !weights && columns.every((column) => column.hasMissing) && !rows.every(isBlank);
  let size = 0;
  for (let index = 0; index < rows.length; index++) {
    if (dropsBlank && isBlank(rows[index])) continue;
    sample.rows[size] = rows[index];
    sample.counts[size] = 1;
    sample.weights[size] = weights === undefined ? 1 : weights[index];
    sample.responses[size++] = response[index];
  }
  return size;
}

function storeSurrogates(grower: Grower, records: readonly NodeRecord[], all: readonly Surrogate[]): Surrogates {
  const starts = new Int32Array(records.length + 1);
  for (let node = 0; node < records.length; node++) starts[node + 1] = starts[node] + records[node].surrogates.length;
  const values = all.map(({ rule }) =>
    typeof rule === "number" ? rule : grower.builder.addLevelList(rule.subarray(1)),
  );
  return { starts, splits: new Int32Array(all.map(({ split }) => split)), values: new Float64Array(values) };
}

/** When predicting, rpart's majority is the child that ended with more rows. */
function followLargerChildren({ trees, counts }: Grown): void {
  for (let node = 0; node < counts.length; node++) {
    if (trees.splits[node] === LEAF) continue;
    const lead = counts[trees.children[node]] - counts[trees.children[node] + 1];
    trees.splits[node] = (trees.splits[node] & ~SIDE_MASK) | (lead === 0 ? NEITHER : +(lead < 0));
  }
}

/** A tree before pruning. */
export async function growTree(training: Training, plan: TreePlan, context: Context): Promise<Grown> {
  const { frame, rows, target } = training;
  const rules = growthRules(plan.options, target, frame.values.length);
  const columns = await rankColumns(frame, context);
  const grower = new Grower(frame.values, columns, rules, rows.length);
  const policy = new TreePolicy(grower, training, columns, plan);
  await grower.grow(fillSample(grower.sample, training, columns), policy, context);
  const { records } = policy;
  const all: Surrogate[] = [];
  const width = records[0].outputs.length;
  const outputs = new Float64Array(records.length * width);
  for (const [node, record] of records.entries()) {
    all.push(...record.surrogates);
    for (let output = 0; output < width; output++) outputs[node * width + output] = record.outputs[output];
  }
  const surrogates = storeSurrogates(grower, records, all);
  const grown = {
    trees: { ...grower.builder.finish(), surrogates },
    counts: new Int32Array(records.map((record) => record.count)),
    weights: new Float64Array(records.map((record) => record.weight)),
    outputs,
    deviances: new Float64Array(records.map((record) => record.deviance)),
    losses: new Float64Array(records.map((record) => record.loss)),
    gains: new Float64Array(records.map((record) => record.gain)),
    flips: new Int32Array(records.map((record) => record.flip)),
    agreements: new Float64Array(all.map((surrogate) => surrogate.agreement)),
  };
  grower.arranger.arena.release();
  if (plan.options.missing !== "stop") followLargerChildren(grown);
  return grown;
}
