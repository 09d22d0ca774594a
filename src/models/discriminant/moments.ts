import { counted, FoldwiseError, formatCount, gather } from "../../common/index.ts";
import { type Design, designOf, type Frame, fillDesign, refuseOffset } from "../../formula/index.ts";
import type { Training } from "../../learner/index.ts";
import { crossProduct, dotProduct, type Matrix, mean, zeroMatrix } from "../../math/index.ts";
import { membersOf } from "../../resampling/index.ts";

/** What one class's rows say about the columns of the design. */
export interface ClassMoments {
  readonly rowCount: number;
  readonly weight: number;
  readonly means: Float64Array;
  /** Weighted sums of squares and products about the means. */
  readonly scatter: Matrix;
  /** What divides the scatter into an unbiased covariance: one less than the rows, when they have no weights. */
  readonly degrees: number;
}

/** The covariance matrix takes time in proportion to the cube of this. */
const MOST_COLUMNS = 2000;
const ROWS_FOR_SHIFT = 32;

export function checkedDesign(owner: string, { frame, target }: Training): Design {
  refuseOffset(owner, frame);
  if (target.classes.length < 2) {
    throw new FoldwiseError("too-little-data", `${owner} needs two classes, and the training rows have one.`);
  }
  const design = designOf(frame.layout);
  if (design.width <= MOST_COLUMNS) return design;
  const problem = `${owner} takes up to ${formatCount(MOST_COLUMNS)} columns, and the design has ${counted(design.width, "column")}.`;
  throw new FoldwiseError("limit-exceeded", `${problem} Add a pca or selectBest step, or lump rare levels.`);
}

/** The moments of each class in turn, from one pass over its rows. */
export function* classMoments(design: Design, training: Training): Generator<ClassMoments> {
  const { frame, rows, response, weights, target } = training;
  const { positions, starts } = membersOf({ of: new Int32Array(response), count: target.classes.length });
  for (let position = 0; position < target.classes.length; position++) {
    const entries = positions.subarray(starts[position], starts[position + 1]);
    yield momentsOfRows(design, frame, gather(rows, entries), weights && gather(weights, entries));
  }
}

/** Rough means. Taking them off first keeps the digits of columns far from zero, and leaves a constant exactly 0. */
function shiftsOf(design: Design, frame: Frame, rows: Int32Array): Float64Array {
  const count = Math.min(ROWS_FOR_SHIFT, rows.length);
  const spread = new Int32Array(count).map((_, index) => rows[Math.floor((index * rows.length) / count)]);
  const block = new Float64Array(count * design.width);
  fillDesign(design, frame, spread, 0, count, block, count);
  return new Float64Array(design.width).map((_, column) => mean(block.subarray(column * count, (column + 1) * count)));
}

function momentsOfRows(design: Design, frame: Frame, rows: Int32Array, weights?: Float64Array): ClassMoments {
  const { width } = design;
  const shifts = shiftsOf(design, frame, rows);
  // The last column holds the roots of the weights, so its products are the weighted sums.
  const products = crossProduct(rows.length, width + 1, (start, count, out, stride, { standardize, multiplyEach }) => {
    fillDesign(design, frame, rows, start, count, out, stride);
    const roots = width * stride;
    for (let index = 0; index < count; index++) out[roots + index] = weights ? Math.sqrt(weights[start + index]) : 1;
    for (let column = 0; column < width; column++) {
      standardize(column * stride, shifts[column], 1, count);
      if (weights) multiplyEach(column * stride, roots, column * stride, count);
    }
  }).values;
  const sums = products.subarray(width * (width + 1));
  const weight = sums[width];
  const scatter = zeroMatrix(width, width);
  for (let j = 0; j < width; j++) {
    for (let i = 0; i < width; i++)
      scatter.values[j * width + i] = products[j * (width + 1) + i] - (sums[i] * sums[j]) / weight;
  }
  const means = shifts.map((shift, column) => shift + sums[column] / weight);
  const degrees = weights ? weight - dotProduct(weights, weights) / weight : rows.length - 1;
  return { rowCount: rows.length, weight, means, scatter, degrees };
}

/** A covariance as standard deviations and correlations, so that units play no part in judging its rank. */
export function correlationOf(
  { rows: width, values }: Matrix,
  degrees: number,
): { sds: Float64Array; correlation: Matrix } {
  const roots = new Float64Array(width).map((_, column) => Math.sqrt(Math.max(0, values[column * (width + 1)])));
  if (!roots.every(Number.isFinite)) {
    throw new FoldwiseError("bad-data", "Some predictor is too large to square. Rescale it.");
  }
  const correlations = values.map((value, at) => {
    const scale = roots[at % width] * roots[Math.floor(at / width)];
    return scale > 0 ? value / scale : 0;
  });
  const sds = roots.map((root) => root / Math.sqrt(degrees));
  return { sds, correlation: { rows: width, columns: width, values: correlations } };
}
