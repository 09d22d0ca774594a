import { counted, numberIn, quote, wholeNumber } from "../common/index.ts";
import type { CategoricalFeature } from "../formula/index.ts";
import { type Derived, kept, type StepKind } from "./kind.ts";

/** The options of `lumpRare`. */
export interface LumpOptions {
  /** A level with a smaller share of the training rows is rare. Default 0.05, or 0 when `maxLevels` is given. */
  readonly minShare?: number;
  /** Keeps at most this many levels, the commonest, besides "(other)". */
  readonly maxLevels?: number;
}

const DEFAULT_SHARE = 0.05;

function commonLevels({ shares }: CategoricalFeature, { minShare, maxLevels }: LumpOptions): number[] {
  const least = minShare ?? (maxLevels === undefined ? DEFAULT_SHARE : 0);
  return [...shares.keys()]
    .sort((first, second) => shares[second] - shares[first])
    .filter((level, rank) => shares[level] >= least && rank < (maxLevels ?? Infinity))
    .sort((first, second) => first - second);
}

function lumped(feature: CategoricalFeature, from: number, common: readonly number[]): Derived {
  const other = common.length;
  const codes = new Int32Array(feature.levels.length).fill(other);
  for (const [code, level] of common.entries()) codes[level] = code;
  const shares = new Float64Array(other + 1);
  for (const [level, share] of feature.shares.entries()) shares[codes[level]] += share;
  const levels = common.map((level) => feature.levels[level]);
  let name = "(other)";
  while (levels.includes(name)) name = `(${name})`;
  return {
    feature: { ...feature, levels: [...levels, name], shares },
    derivation: { op: "recode", from, codes, unseen: other },
  };
}

export const lumpRareKind: StepKind<LumpOptions> = {
  options: () => ({ minShare: numberIn(0, 1), maxLevels: wholeNumber(1) }),
  flexibility: ({ minShare = DEFAULT_SHARE, maxLevels = 0 }) => maxLevels - minShare,
  learn: ({ frame }, options, { notes }) => ({
    derived: frame.layout.features.map((feature, from) => {
      if (feature.kind === "numeric") return kept(feature, from);
      const common = commonLevels(feature, options);
      const rareCount = feature.levels.length - common.length;
      if (rareCount === 0) return kept(feature, from);
      notes.push(`lumpRare made one level of ${counted(rareCount, "rare level")} of ${quote(feature.name)}.`);
      return lumped(feature, from, common);
    }),
  }),
};
