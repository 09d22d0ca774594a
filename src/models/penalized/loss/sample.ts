import { allRows, gather } from "../../../common/index.ts";
import { designMatrix, designOf, type Frame, fillDesign } from "../../../formula/index.ts";
import type { Matrix } from "../../../math/index.ts";

export type PenalizedFamilyName = "gaussian" | "binomial" | "multinomial" | "poisson";

/** Some rows of a design, which is built from a frame as needed or has been written out. */
export interface DesignRows {
  readonly source: Frame | Matrix;
  readonly rows: Int32Array;
  /** For each entry of `rows`. */
  readonly offset?: Float64Array;
}

/** The rows to learn from, as plain data. */
export interface Sample extends DesignRows {
  readonly family: PenalizedFamilyName;
  readonly width: number;
  /** The number of classes for the multinomial, and else 1. */
  readonly outputs: number;
  readonly intercept: boolean;
  /** Less the offset for the Gaussian, 0 or 1 for the binomial, and the class's position for the multinomial. */
  readonly response: Float64Array;
  readonly weights?: Float64Array;
}

/** Writes `count` rows from `start` on, column by column: `out[column * stride + i]`. */
export type Fill = (start: number, count: number, out: Float64Array, stride: number) => void;

/** Fills all columns of the design, or those given. */
export function filler({ source, rows }: DesignRows, columns?: readonly number[]): Fill {
  if ("layout" in source) {
    const whole = designOf(source.layout);
    const design = columns ? { ...whole, width: columns.length, columns: columns.map((j) => whole.columns[j]) } : whole;
    return (start, count, out, stride) => fillDesign(design, source, rows, start, count, out, stride);
  }
  const { values } = source;
  return (start, count, out, stride) => {
    for (let j = 0; j < (columns?.length ?? source.columns); j++) {
      const from = (columns ? columns[j] : j) * source.rows;
      for (let i = 0, to = j * stride; i < count; i++) out[to + i] = values[from + rows[start + i]];
    }
  };
}

/**
 * How many rows to fill at a time. A fold's rows are scattered, and memory delivers them several times faster in long
 * stretches of one column. It is never a power of two, which would map every column to the same cache lines.
 */
export function fillHeight(rowCount: number, width: number): number {
  return (8 * Math.ceil(Math.min(rowCount, 1024, Math.max(128, 2 ** 18 / width)) / 8)) | 8;
}

export function takeSample(sample: Sample, entries: ArrayLike<number>): Sample {
  const { rows, response, weights, offset } = sample;
  return {
    ...sample,
    rows: gather(rows, entries),
    response: gather(response, entries),
    weights: weights && gather(weights, entries),
    offset: offset && gather(offset, entries),
  };
}

/** The same sample from one shared matrix, which reaches a thread at no cost however many columns it has. */
export function writtenOut(sample: Sample): Sample {
  const { source, rows, width } = sample;
  if (!("layout" in source)) return sample;
  const values = designMatrix(designOf(source.layout), source, rows);
  return { ...sample, source: { rows: rows.length, columns: width, values }, rows: allRows(rows.length) };
}
