import { flag } from "../common/index.ts";
import { momentsOf } from "../formula/index.ts";
import { kept, type StepKind } from "./kind.ts";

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
      const { count, mean, squares } = momentsOf(frame.values[from] as Float64Array, rows);
      const deviation = (scale && Math.sqrt(squares / (count - 1))) || 1;
      return {
        feature: { ...feature, isDate: false },
        derivation: { op: "scale", from, center: center ? mean : 0, scale: deviation },
      };
    }),
  }),
};
