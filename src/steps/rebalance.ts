import { allocate, counted, FoldwiseError, gather, oneOf, positiveNumber } from "../common/index.ts";
import { levelTotals, presentLevels, UNSEEN } from "../formula/index.ts";
import type { Training } from "../learner/index.ts";
import { drawDistinct, fastRandom, hashSeed } from "../math/index.ts";
import { type Derived, kept, type Learned, type StepKind } from "./kind.ts";

/** The options of `rebalance`. */
export interface RebalanceOptions {
  /** Weigh the rare classes up (the default), sample the common ones "down", or repeat rows of the rare ones "up". */
  readonly method?: "weights" | "down" | "up";
  /** Afterwards no class is smaller than this share of the largest. Default 1. */
  readonly ratio?: number;
}

type Sample = NonNullable<Learned["sample"]>;

/** Keeps these draws apart from those that a family makes with the same seed. */
const STREAM = 0x62616c;

/** The total weight stays as it was. */
function reweighted({ rows, response, weights, target }: Training, ratio: number): Sample {
  const totals = new Float64Array(target.classes.length);
  for (let index = 0; index < rows.length; index++) totals[response[index]] += weights?.[index] ?? 1;
  const least = ratio * Math.max(...totals);
  const wanted = totals.map((total) => Math.max(total, least));
  const shrinkage = totals.reduce((sum, total) => sum + total) / wanted.reduce((sum, total) => sum + total);
  const factors = wanted.map((total, label) => (shrinkage * total) / totals[label]);
  const balanced = allocate<Float64Array>(Float64Array, rows.length);
  for (let index = 0; index < rows.length; index++)
    balanced[index] = (weights?.[index] ?? 1) * factors[response[index]];
  return { rows, response, weights: balanced };
}

/** Each row of a class appears equally often, but for a random remainder that appears once more. */
function resampled({ rows, response, weights, target }: Training, isUp: boolean, ratio: number, seed: number): Sample {
  const members = target.classes.map((): number[] => []);
  for (let index = 0; index < rows.length; index++) members[response[index]].push(index);
  const sizes = members.map(({ length }) => length);
  const bound = Math.round(isUp ? ratio * Math.max(...sizes) : Math.min(...sizes) / ratio);
  const stream = fastRandom(hashSeed(seed, STREAM));
  const times = new Int32Array(rows.length);
  for (const indices of members) {
    const size = (isUp ? Math.max : Math.min)(indices.length, bound);
    for (const index of indices) times[index] = Math.floor(size / indices.length);
    for (const drawn of drawDistinct(stream, indices.length, size % indices.length)) times[indices[drawn]]++;
  }
  const picked = new Int32Array(times.reduce((sum, count) => sum + count));
  for (let index = 0, at = 0; index < times.length; at += times[index++]) picked.fill(index, at, at + times[index]);
  return {
    rows: gather(rows, picked),
    response: gather(response, picked),
    weights: weights && gather(weights, picked),
  };
}

/** The levels and shares of the new sample, which may have lost some. */
function releveled({ frame }: Training, { rows, weights }: Sample): Derived[] {
  return frame.layout.features.map((feature, from) => {
    if (feature.kind === "numeric") return kept(feature, from);
    const totals = levelTotals(frame.values[from] as Int32Array, feature.levels.length, rows, weights);
    const { levels, shares, mapping } = presentLevels(feature.levels, totals);
    return {
      feature: { ...feature, levels, shares },
      derivation: { op: "recode", from, codes: mapping, unseen: UNSEEN },
    };
  });
}

export const rebalanceKind: StepKind<RebalanceOptions> = {
  options: () => ({ method: oneOf("weights", "down", "up"), ratio: positiveNumber(1) }),
  learn(training, { method = "weights", ratio = 1 }, { seed, notes }) {
    if (training.target.task !== "classification") {
      throw new FoldwiseError(
        "unsupported",
        'rebalance needs classes, but this is a regression. Add task: "classification".',
      );
    }
    const sample =
      method === "weights" ? reweighted(training, ratio) : resampled(training, method === "up", ratio, seed);
    const done =
      method === "weights"
        ? "weighted the classes"
        : `sampled the classes ${method} to ${counted(sample.rows.length, "row")}`;
    notes.push(`rebalance ${done}, so probabilities are those of the rebalanced classes.`);
    return { derived: releveled(training, sample), sample };
  },
};
