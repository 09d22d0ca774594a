import { counted, FoldwiseError, flag, formatNumber, positiveNumber, quote, wholeNumber } from "../common/index.ts";
import { hasGaps, type Layout, rowsWithValues } from "../formula/index.ts";
import { learnComponents } from "./components.ts";
import { type Derived, featureMaker, kept, type StepKind } from "./kind.ts";

/** The options of `pca`. */
export interface PcaOptions {
  /** How many components to keep, at most. When given, `variance` is not used. */
  readonly count?: number;
  /** Keeps the fewest components that hold this share of the variance. Default 0.95. */
  readonly variance?: number;
  /** Scales each predictor to a standard deviation of 1 first. Default true. */
  readonly scale?: boolean;
}

const DEFAULT_VARIANCE = 0.95;

function refuseInteractions({ features, terms }: Layout): void {
  const numeric = new Set(features.flatMap(({ kind, variable }) => (kind === "numeric" ? variable : [])));
  const found = terms.find(({ variables }) => variables.length > 1 && variables.some((name) => numeric.has(name)));
  if (!found) return;
  const cause = `pca replaces the numeric predictors, so the interaction ${quote(found.label)} would be lost`;
  throw new FoldwiseError("unsupported", `${cause}. Remove it, or write a product of numbers as I(a * b).`);
}

export const pcaKind: StepKind<PcaOptions> = {
  options: () => ({ count: wholeNumber(1), variance: positiveNumber(1), scale: flag() }),
  flexibility: ({ count, variance = DEFAULT_VARIANCE }) => count ?? variance,
  learn({ frame: { layout, values }, rows }, { count, variance = DEFAULT_VARIANCE, scale = true }, { notes }) {
    const features = [...layout.features.keys()].filter((from) => layout.features[from].kind === "numeric");
    const others = layout.features.flatMap((feature, from) => (feature.kind === "numeric" ? [] : kept(feature, from)));
    if (features.length === 0) return { derived: others };
    refuseInteractions(layout);
    const columns = features.map((from) => values[from] as Float64Array);
    const complete = rowsWithValues(columns.filter(hasGaps), rows);
    if (complete.length < 2) {
      throw new FoldwiseError("too-little-data", "pca needs two rows without missing numbers. Put impute() before it.");
    }
    const { deviations, totalVariance, ...projection } = learnComponents(columns, complete, { count, variance, scale });
    const sources = [...new Set(features.flatMap((from) => layout.features[from].sources))];
    const makeFeature = featureMaker(layout);
    const components = Array.from(
      deviations,
      (_, from): Derived => ({
        feature: makeFeature(`PC${from + 1}`, sources),
        derivation: { op: "component", from },
      }),
    );
    const share = deviations.reduce((sum, deviation) => sum + deviation ** 2, 0) / (totalVariance || 1);
    const held = `${counted(components.length, "component")} holding ${formatNumber(100 * share, 3)}% of the variance`;
    notes.push(`pca replaced ${counted(features.length, "numeric predictor")} with ${held}.`);
    return {
      derived: [...components, ...others],
      ...(components.length > 0 && { projection: { ...projection, features } }),
    };
  },
};
