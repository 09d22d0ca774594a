import { flag } from "../common/index.ts";
import { kept, type StepKind } from "./kind.ts";
import { learnScaling } from "./scaling.ts";

/** The options of `standardize`. */
export interface StandardizeOptions {
  /** Subtracts the mean. Default true. */
  readonly center?: boolean;
  /** Divides by the standard deviation, unless that is 0. Default true. */
  readonly scale?: boolean;
}

export const standardizeKind: StepKind<StandardizeOptions> = {
  options: () => ({ center: flag(), scale: flag() }),
  learn: ({ frame, rows }, { center = true, scale = true }) => ({
    derived: frame.layout.features.map((feature, from) => {
      if (feature.kind === "categorical") return kept(feature, from);
      const { centers, scales } = learnScaling([frame.values[from] as Float64Array], rows, scale);
      return {
        feature: { ...feature, isDate: false },
        derivation: { op: "scale", from, center: center ? centers[0] : 0, scale: scales[0] },
      };
    }),
  }),
};
