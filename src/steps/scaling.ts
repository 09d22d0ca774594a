import { FoldwiseError } from "../common/index.ts";
import { momentsOf } from "../formula/index.ts";

/** Column j becomes (x − centers[j]) / scales[j]. */
export interface Scaling {
  readonly centers: Float64Array;
  readonly scales: Float64Array;
}

export type Moments = ReturnType<typeof momentsOf>;

/** Leaves room to add up squared distances. */
const LARGEST_SQUARES = 1e280;

/** With the sum of squares that the scaling leaves. */
export interface LearnedScaling extends Scaling {
  readonly squares: number;
}

/** The columns' means and, if asked for, standard deviations. */
export function learnScaling(columns: readonly Float64Array[], rows: Int32Array, isScaled = false): LearnedScaling {
  return scalingFrom(
    columns.map((values) => momentsOf(values, rows)),
    isScaled,
  );
}

export function scalingFrom(moments: readonly Moments[], isScaled = false): LearnedScaling {
  if (!moments.every(({ squares }) => squares < LARGEST_SQUARES)) {
    throw new FoldwiseError(
      "bad-data",
      "Some values are too large for their variance to be computed. Use larger units.",
    );
  }
  const scales = Float64Array.from(
    moments,
    ({ count, squares }) => (isScaled && Math.sqrt(squares / (count - 1))) || 1,
  );
  return {
    centers: Float64Array.from(moments, ({ mean }) => mean),
    scales,
    squares: moments.reduce((sum, { squares }, column) => sum + squares / scales[column] ** 2, 0),
  };
}
