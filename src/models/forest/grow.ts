import { type Context, type Job, runTasks } from "../../execution/index.ts";
import type { Training } from "../../learner/index.ts";
import type { FastRandom } from "../../math/index.ts";
import {
  type Division,
  type FlatTrees,
  Grower,
  NEITHER,
  type Policy,
  type RankedColumn,
  rankColumns,
  type Side,
} from "../tree/index.ts";
import { Bag } from "./bag.ts";
import { DEFAULT_TREES, type ForestOptions, forestRules } from "./options.ts";
import type { ForestState } from "./state.ts";

interface Plan {
  readonly training: Training;
  readonly columns: readonly RankedColumn[];
  readonly options: ForestOptions;
  readonly seed: number;
}

/** The trees from `first` up to `last`. */
type Span = readonly [first: number, last: number];

interface Grove {
  readonly trees: FlatTrees;
  readonly gains: Float64Array;
}

/** Small tables get several trees in a task, so that a task is worth sending to a thread. */
const ROWS_PER_TASK = 6000;

/** Grows each tree in full on its own bag, trying a fresh draw of the features at each node. */
class Planter implements Policy {
  private readonly training: Training;
  private readonly grower: Grower;
  private readonly bag: Bag;
  private readonly features: Int32Array;
  private readonly drawn: Int32Array;
  private readonly gains: Float64Array;
  private random?: FastRandom;

  constructor({ training, columns, options, seed }: Plan) {
    const { frame, rows, target } = training;
    this.training = training;
    const rules = forestRules(options, target, columns.length);
    this.grower = new Grower(frame.values, columns, rules, rows.length);
    this.bag = new Bag(rows.length, options, seed);
    this.features = new Int32Array(columns.length);
    this.drawn = this.features.subarray(0, rules.mtry);
    this.gains = new Float64Array(columns.length);
  }

  async plant([first, last]: Span, context: Context): Promise<Grove> {
    const { grower, features, gains } = this;
    gains.fill(0);
    for (let tree = first; tree < last; tree++) {
      this.random = this.bag.draw(tree);
      for (let feature = 0; feature < features.length; feature++) features[feature] = feature;
      await grower.grow(this.fillSample(), this, context);
    }
    return { trees: grower.builder.finish(), gains: gains.slice() };
  }

  admit(): boolean {
    return true;
  }

  drawFeatures(): Int32Array {
    const { features, drawn } = this;
    for (let place = 0; place < drawn.length; place++) {
      const other = place + (this.random as FastRandom).below(features.length - place);
      const feature = features[other];
      features[other] = features[place];
      features[place] = feature;
    }
    return drawn;
  }

  settle(division: Division, found: Side): Side {
    this.gains[division.feature] += this.grower.criterion.gain;
    return found === NEITHER ? division.heavierSide() : found;
  }

  private fillSample(): number {
    const { rows, response, weights } = this.training;
    const { counts } = this.bag;
    const { sample } = this.grower;
    let size = 0;
    for (let index = 0; index < rows.length; index++) {
      sample.rows[size] = rows[index];
      sample.counts[size] = counts[index];
      sample.weights[size] = weights === undefined ? counts[index] : counts[index] * weights[index];
      sample.responses[size] = response[index];
      size += +(counts[index] > 0);
    }
    return size;
  }
}

export const forestJob: Job<Plan, Span, Grove> = {
  name: "forest",
  local: true,
  start(plan: Plan): (span: Span, context: Context) => Promise<Grove> {
    const planter = new Planter(plan);
    return (span: Span, context: Context): Promise<Grove> => planter.plant(span, context);
  },
};

/** Tree `t` depends on the seed and `t` alone, so a smaller forest is the start of a larger one. */
export async function growForest(training: Training, options: ForestOptions, context: Context): Promise<ForestState> {
  const { trees = DEFAULT_TREES } = options;
  const { seed } = context;
  const columns = await rankColumns(training.frame, context);
  const size = Math.ceil(ROWS_PER_TASK / training.rows.length);
  const spans = Array.from(
    { length: Math.ceil(trees / size) },
    (_span, task): Span => [task * size, Math.min(trees, (task + 1) * size)],
  );
  const gains = new Float64Array(columns.length);
  const plan = { training, columns, options, seed };
  const groves = await runTasks(forestJob, plan, spans, context, { stage: "Growing trees" });
  for (const grove of groves) {
    for (let feature = 0; feature < gains.length; feature++) gains[feature] += grove.gains[feature] / trees;
  }
  return { groves: groves.map((grove) => grove.trees), gains, seed };
}
