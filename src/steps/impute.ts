import { flag, oneOf } from "../common/index.ts";
import { type Feature, finiteValues, listNames, MISSING, momentsOf } from "../formula/index.ts";
import { type Derived, featureMaker, type StepKind } from "./kind.ts";
import { medianOf } from "./median.ts";

/** The options of `impute`. */
export interface ImputeOptions {
  /** What fills a missing number. Default "median". A missing category becomes the commonest level. */
  readonly method?: "median" | "mean";
  /** Adds a 0/1 predictor `is.na(x)` for each predictor that is missing in some training row. */
  readonly indicators?: boolean;
}

type Values = Float64Array | Int32Array;

/** Nothing when the rows have no value to learn from. */
function typicalValue(
  feature: Feature,
  values: Values,
  rows: Int32Array,
  { method }: ImputeOptions,
): number | undefined {
  if (feature.kind === "categorical") {
    const { shares } = feature;
    return shares.length > 0 ? shares.indexOf(shares.reduce((most, share) => Math.max(most, share))) : undefined;
  }
  if (method === "mean") {
    const { count, mean } = momentsOf(values as Float64Array, rows);
    return count > 0 ? mean : undefined;
  }
  const present = finiteValues(values as Float64Array, rows);
  return present.length > 0 ? medianOf(present) : undefined;
}

function isMissingSomewhere(values: Values, rows: Int32Array): boolean {
  return rows.some((row) => (values instanceof Int32Array ? values[row] === MISSING : Number.isNaN(values[row])));
}

export const imputeKind: StepKind<ImputeOptions> = {
  options: () => ({ method: oneOf("median", "mean"), indicators: flag() }),
  learn({ frame, rows }, options, { notes }) {
    const makeFeature = featureMaker(frame.layout);
    const derived: Derived[] = [];
    const indicators = new Map<string, Derived>();
    const empty = new Set<string>();
    for (const [from, feature] of frame.layout.features.entries()) {
      const { variable, sources } = feature;
      const value = typicalValue(feature, frame.values[from], rows, options);
      if (value === undefined) {
        empty.add(variable);
        continue;
      }
      derived.push({ feature, derivation: { op: "fill", from, value } });
      if (options.indicators && !indicators.has(variable) && isMissingSomewhere(frame.values[from], rows)) {
        indicators.set(variable, {
          feature: makeFeature(`is.na(${variable})`, sources),
          derivation: { op: "isMissing", from },
        });
      }
    }
    if (empty.size > 0) notes.push(`impute left out ${listNames([...empty])}, for want of any value to learn from.`);
    return { derived: [...derived, ...indicators.values()] };
  },
};
