import type { Frame, Layout } from "../../formula/index.ts";

/** Two levels are as far apart, squared, as two typical rows are on a standardised number. */
export const MISMATCH = 2;
/** Keeps every squared distance finite. */
const FARTHEST = 1e150;

/** One axis for each feature: the numeric ones first, then the categorical ones, whose coordinates are level codes. */
export interface Space {
  /** The feature of each axis. */
  readonly features: readonly number[];
  readonly dimensions: number;
  readonly numericCount: number;
  /** For each categorical axis. */
  readonly levelCounts: readonly number[];
}

/** Takes each numeric axis to `(value − centre) · factor`. A constant one has the factor 0. */
export interface Scaling {
  readonly centres: Float64Array;
  readonly factors: Float64Array;
}

export function spaceOf(layout: Layout): Space {
  const numeric: number[] = [];
  const categorical: number[] = [];
  const levelCounts: number[] = [];
  for (const [index, feature] of layout.features.entries()) {
    (feature.kind === "numeric" ? numeric : categorical).push(index);
    if (feature.kind === "categorical") levelCounts.push(feature.levels.length);
  }
  const features = [...numeric, ...categorical];
  return { features, dimensions: features.length, numericCount: numeric.length, levelCounts };
}

/** The mean and the standard deviation, worked out on a unit range so that no square overflows or vanishes. */
function centreAndSpread(values: ArrayLike<number>, rows: Int32Array): [number, number] {
  const first = values[rows[0]];
  let sum = 0;
  let reach = 0;
  for (let index = 0; index < rows.length; index++) {
    const gap = values[rows[index]] - first;
    sum += gap;
    if (Math.abs(gap) > reach) reach = Math.abs(gap);
  }
  if (reach === 0) return [first, 0];
  const centre = first + sum / rows.length;
  let squares = 0;
  for (let index = 0; index < rows.length; index++) {
    const share = (values[rows[index]] - centre) / reach;
    squares += share * share;
  }
  return [centre, reach * Math.sqrt(squares / (rows.length - 1))];
}

export function learnScaling(space: Space, frame: Frame, rows: Int32Array, standardize: boolean): Scaling {
  const centres = new Float64Array(space.numericCount);
  const factors = new Float64Array(space.numericCount);
  for (let axis = 0; axis < space.numericCount; axis++) {
    const [centre, spread] = centreAndSpread(frame.values[space.features[axis]], rows);
    centres[axis] = centre;
    if (spread > 0) factors[axis] = standardize ? 1 / spread : 1;
  }
  return { centres, factors };
}

/** Few enough that the coordinates being written stay in the cache. */
const PLACED_TOGETHER = 64;

/** Writes the coordinates of the rows, one row after another. */
export function place(space: Space, scaling: Scaling, frame: Frame, rows: Int32Array, out: Float64Array): void {
  const { dimensions, numericCount, features } = space;
  for (let start = 0; start < rows.length; start += PLACED_TOGETHER) {
    const end = Math.min(rows.length, start + PLACED_TOGETHER);
    for (let axis = 0; axis < dimensions; axis++) {
      const values = frame.values[features[axis]];
      const centre = axis < numericCount ? scaling.centres[axis] : 0;
      const factor = axis < numericCount ? scaling.factors[axis] : 1;
      for (let index = start; index < end; index++) {
        const coordinate = (values[rows[index]] - centre) * factor;
        out[index * dimensions + axis] =
          Math.abs(coordinate) < FARTHEST ? coordinate : (Math.sign(coordinate) || 0) * FARTHEST;
      }
    }
  }
}

/** The squared distance between the rows of coordinates that start at `from` in `first` and at `to` in `second`. */
export function squaredDistance(
  { dimensions, numericCount }: Space,
  first: Float64Array,
  from: number,
  second: Float64Array,
  to: number,
): number {
  let sum = 0;
  for (let axis = 0; axis < numericCount; axis++) {
    const gap = first[from + axis] - second[to + axis];
    sum += gap * gap;
  }
  for (let axis = numericCount; axis < dimensions; axis++) {
    if (first[from + axis] !== second[to + axis]) sum += MISMATCH;
  }
  return sum;
}
