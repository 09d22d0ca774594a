import { counted, FoldwiseError, formatCount, gather, quote } from "../../common/index.ts";
import { type Design, designOf, type Frame, fillDesign, type Layout } from "../../formula/index.ts";
import type { Training } from "../../learner/index.ts";
import { borrowWorkspace, type FillBlock } from "../../math/index.ts";
import { pickDesignColumns } from "../linear-predictor/index.ts";

/** The main effect of a factor with many levels. Summing by level is far cheaper than multiplying its indicators. */
export interface LevelColumns {
  readonly feature: number;
  /** For each level its coordinate, or −1 for the reference. */
  readonly coordinates: number[];
}

/**
 * The training rows as a regression reads them. Coordinate 0 is a column of ones, and coordinate j + 1 is column j of
 * the design less its shift. The ones are there even without an intercept, since they undo the shifts.
 */
export interface Sample {
  readonly frame: Frame;
  readonly rows: Int32Array;
  readonly response: Float64Array;
  readonly weights?: Float64Array;
  readonly design: Design;
  /** For each coordinate a value near its mean, so that sums of squares keep their digits. */
  readonly shifts: Float64Array;
  readonly factors: readonly LevelColumns[];
  /** The coordinates that belong to none of `factors`, in order. */
  readonly dense: readonly number[];
}

/** The square matrices of a fit then take 200 MB each. */
export const MOST_COEFFICIENTS = 5000;
const LEAST_SUMMED_LEVELS = 4;
const ROWS_FOR_SHIFTS = 16;
/** Past this size, or below its reciprocal, squares leave the range of a double. */
const LARGEST_VALUE = 1e140;

export function treatmentDesign(layout: Layout): Design {
  return designOf(layout, { coding: "treatment" });
}

export function refuseTooManyCoefficients(count: number): void {
  if (count <= MOST_COEFFICIENTS) return;
  throw new FoldwiseError(
    "limit-exceeded",
    `This model has ${counted(count, "coefficient")}, and the limit is ${formatCount(MOST_COEFFICIENTS)}. Leave out columns with many levels, or use ridge or lasso.`,
  );
}

function summedFactors(design: Design, { features }: Layout): LevelColumns[] {
  const factors = new Map<number, LevelColumns>();
  for (let column = 0; column < design.width; column++) {
    const { features: used, levels } = design.columns[column];
    if (used.length > 1) continue;
    const [feature] = used;
    const described = features[feature];
    if (described.kind !== "categorical" || described.levels.length < LEAST_SUMMED_LEVELS) continue;
    const factor = factors.get(feature) ?? { feature, coordinates: described.levels.map(() => -1) };
    factor.coordinates[levels[0]] = column + 1;
    factors.set(feature, factor);
  }
  return [...factors.values()];
}

/** The positions of a few entries, spread evenly. */
export function spreadEntries(length: number): Int32Array {
  const count = Math.min(length, ROWS_FOR_SHIFTS);
  const entries = new Int32Array(count);
  for (let index = 0; index < count; index++) entries[index] = Math.floor(((index + 0.5) * length) / count);
  return entries;
}

/** The mean of a few values of the column `name`, whose size is checked on the way. */
export function roughMean(values: Float64Array, start: number, count: number, name: string): number {
  let sum = 0;
  let largest = 0;
  for (let index = start; index < start + count; index++) {
    sum += values[index] - values[start];
    largest = Math.max(largest, Math.abs(values[index]));
  }
  if (largest > LARGEST_VALUE || (largest > 0 && largest < 1 / LARGEST_VALUE)) throw outOfRange(name);
  return values[start] + sum / count;
}

export function outOfRange(name: string): FoldwiseError {
  const message = `The values of ${quote(name)} are too large or too small to be squared. Give it other units.`;
  return new FoldwiseError("bad-data", message);
}

export function sampleOf({ frame, rows, response, weights }: Omit<Training, "target">): Sample {
  const design = treatmentDesign(frame.layout);
  const factors = summedFactors(design, frame.layout);
  const summed = new Set(factors.flatMap(({ coordinates }) => coordinates));
  const dense = [0];
  const shifts = new Float64Array(design.width + 1);
  const few = gather(rows, spreadEntries(rows.length));
  borrowWorkspace(design.width * few.length, ({ values }) => {
    fillDesign(design, frame, few, 0, few.length, values, few.length);
    for (let column = 0; column < design.width; column++) {
      if (summed.has(column + 1)) continue;
      dense.push(column + 1);
      shifts[column + 1] = roughMean(values, column * few.length, few.length, design.names[column]);
    }
  });
  return { frame, rows, response, weights, design, shifts, factors, dense };
}

/** Some entries of a sample, in the same coordinates. */
export function subsample(sample: Sample, entries: ArrayLike<number>): Sample {
  const { rows, response, weights } = sample;
  return {
    ...sample,
    rows: gather(rows, entries),
    response: gather(response, entries),
    weights: weights && gather(weights, entries),
  };
}

/** Rows to build coordinates for, which need not be the training rows. */
export type ShiftedRows = Pick<Sample, "frame" | "rows" | "design" | "shifts">;

/** Builds blocks of the given coordinates, which start with 0, or else of all. */
export function coordinateBlocks({ frame, rows, design, shifts }: ShiftedRows, chosen?: readonly number[]): FillBlock {
  const columns = chosen && chosen.length <= design.width ? chosen.slice(1).map((j) => j - 1) : undefined;
  const built = columns ? pickDesignColumns(design, columns) : design;
  return (start, count, out, stride, { standardize }) => {
    out.fill(1, 0, count);
    fillDesign(built, frame, rows, start, count, out.subarray(stride), stride);
    for (let j = 1; j <= built.width; j++) standardize(j * stride, shifts[chosen?.[j] ?? j], 1, count);
  };
}
