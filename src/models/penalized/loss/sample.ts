export type PenalizedFamilyName = "gaussian" | "binomial" | "multinomial" | "poisson";

/** The rows to learn from, as numbers. */
export interface Sample {
  readonly family: PenalizedFamilyName;
  readonly rowCount: number;
  readonly width: number;
  /** The number of classes for the multinomial, and else 1. */
  readonly outputs: number;
  readonly intercept: boolean;
  /** Writes rows of the design column by column: `out[column * stride + i]`. */
  readonly fill: (start: number, count: number, out: Float64Array, stride: number) => void;
  /** Less the offset for the Gaussian, 0 or 1 for the binomial, and the class's position for the multinomial. */
  readonly response: Float64Array;
  readonly weights?: Float64Array;
  /** For the binomial and the Poisson. */
  readonly offset?: Float64Array;
}
