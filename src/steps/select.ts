import { counted, numberIn, wholeNumber } from "../common/index.ts";
import { type Feature, featuresByVariable, type Layout, listNames } from "../formula/index.ts";
import { associations } from "./association.ts";
import { kept, type Learned, type StepKind } from "./kind.ts";

function keepVariables({ features }: Layout, isKept: (variable: string) => boolean): Learned {
  return { derived: features.flatMap((feature, from) => (isKept(feature.variable) ? kept(feature, from) : [])) };
}

/** The options of `selectBest`. */
export interface SelectBestOptions {
  /** How many predictors to keep. Default 10. */
  readonly count?: number;
}

const DEFAULT_COUNT = 10;

export const selectBestKind: StepKind<SelectBestOptions> = {
  options: () => ({ count: wholeNumber(1) }),
  flexibility: ({ count = DEFAULT_COUNT }) => count,
  learn(training, { count = DEFAULT_COUNT }, { notes }) {
    const { layout } = training.frame;
    const scores = associations(training);
    const ranked = Array.from(featuresByVariable(layout), ([variable, features]) => ({
      variable,
      score: features.reduce((best, feature) => Math.max(best, scores[feature]), -Infinity),
    })).sort((first, second) => second.score - first.score);
    const best = new Set(ranked.slice(0, count).map(({ variable }) => variable));
    if (best.size < ranked.length) {
      notes.push(`selectBest kept ${best.size} of ${counted(ranked.length, "predictor")}: ${listNames([...best])}.`);
    }
    return keepVariables(layout, (variable) => best.has(variable));
  },
};

/** The options of `dropNearConstant`. */
export interface NearConstantOptions {
  /** A predictor is suspect when its commonest value is more than this many times as common as the next. Default 19. */
  readonly frequencyRatio?: number;
  /** A suspect goes when its distinct values number at most this share of the rows. Default 0.1. */
  readonly distinctShare?: number;
}

const DEFAULT_RATIO = 19;

/** The rule of Kuhn and Johnson (2013), Applied Predictive Modeling, section 3.5. */
function isNearConstant(
  feature: Feature,
  values: Float64Array | Int32Array,
  rows: Int32Array,
  { frequencyRatio = DEFAULT_RATIO, distinctShare = 0.1 }: NearConstantOptions,
): boolean {
  const least = feature.kind === "numeric" ? -Infinity : 0;
  const counts = new Map<number, number>();
  for (let index = 0; index < rows.length; index++) {
    const value = values[rows[index]];
    if (value >= least) counts.set(value, (counts.get(value) ?? 0) + 1);
    if (counts.size > 1 && counts.size > distinctShare * rows.length) return false;
  }
  const [commonest, next] = Float64Array.from(counts.values()).sort().reverse();
  return counts.size < 2 || commonest / next > frequencyRatio;
}

export const dropNearConstantKind: StepKind<NearConstantOptions> = {
  options: () => ({ frequencyRatio: numberIn(1), distinctShare: numberIn(0, 1) }),
  flexibility: ({ frequencyRatio = DEFAULT_RATIO }) => frequencyRatio,
  learn({ frame: { layout, values }, rows }, options, { notes }) {
    const dropped = new Set<string>();
    for (const [variable, features] of featuresByVariable(layout)) {
      if (features.every((at) => isNearConstant(layout.features[at], values[at], rows, options))) dropped.add(variable);
    }
    if (dropped.size > 0) notes.push(`dropNearConstant left out ${listNames([...dropped])}.`);
    return keepVariables(layout, (variable) => !dropped.has(variable));
  },
};
