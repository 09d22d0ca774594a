import { type Arena, padded, takeArena } from "../arena.ts";
import { emptyScaling, NEAR, type Scaling, type Screening, scaleColumn } from "./loss.ts";
import { filler, type Sample } from "./sample.ts";

/** The length of a rounded vector. No dot product of two can then overflow. */
const ROUNDED_LENGTH = 32_000;

type Region = "columns" | "rounded" | "roundedVector" | "list" | "results" | "weights" | "scratch" | "vectors";

/** The scaled design in kernel memory, with a last column of ones, and the weights, and straight after them room for more vectors. */
export class Columns {
  readonly arena: Arena;
  readonly at: Record<Region, number>;
  readonly scaling: Scaling;
  readonly stride: number;
  private readonly width: number;
  /** The length of each column over `ROUNDED_LENGTH`. */
  private readonly roundedUnits: Float64Array;
  /** The least of penalty over rounded unit, which gives one threshold that is safe for every column. */
  private leastPenalty?: number;

  constructor(sample: Sample, vectorCount: number) {
    const { width, weights, intercept } = sample;
    const rowCount = sample.rows.length;
    const stride = padded(rowCount);
    this.width = width;
    this.stride = stride;
    this.scaling = emptyScaling(width);
    this.roundedUnits = new Float64Array(width);
    [this.arena, this.at] = takeArena({
      columns: (width + 1) * stride,
      rounded: ((width + 3) * stride) / 4,
      roundedVector: stride / 4,
      list: width + 1,
      results: width + 4,
      scratch: stride,
      weights: stride,
      vectors: vectorCount * stride,
    });
    const { at } = this;
    const { values, dot, standardize, multiplyEach } = this.arena;
    values.fill(0, at.scratch, at.vectors + vectorCount * stride);
    const total = weights?.reduce((sum, weight) => sum + weight) ?? rowCount;
    for (let i = 0; i < rowCount; i++) values[at.weights + i] = (weights?.[i] ?? 1) / total;
    filler(sample)(0, rowCount, values.subarray(at.columns), stride);
    values.fill(1, this.position(width), this.position(width + 1));

    for (let j = 0; j < width; j++) {
      const column = this.position(j);
      for (let i = rowCount; i < stride; i++) values[column + i] = 0;
      // Measured from the first row, a constant column has a variance of exactly 0.
      const first = values[column];
      standardize(column, first, 1, rowCount);
      multiplyEach(column, at.weights, at.scratch, stride);
      const shift = dot(column, at.weights, stride);
      scaleColumn(this.scaling, j, first + shift, dot(column, at.scratch, stride) - shift * shift, intercept);
      standardize(column, intercept ? shift : -first, this.scaling.factors[j], rowCount);
      this.roundedUnits[j] = this.round(column, at.rounded + (j * stride) / 4);
    }
  }

  /** One of the vectors, or several in a row. */
  vector(position: number, count = 1): Float64Array {
    return this.arena.values.subarray(position, position + count * this.stride);
  }

  position(column: number): number {
    return this.at.columns + column * this.stride;
  }

  /** vector += Σ coefficient · column, over those of `variables` that belong to the output. */
  add(coefficients: Float64Array, variables: readonly number[], output: number, vector: number): void {
    const { values, integers } = this.arena;
    const { list, results } = this.at;
    const first = output * (this.width + 1);
    let count = 0;
    for (const variable of variables) {
      if (variable < first || variable > first + this.width || coefficients[variable] === 0) continue;
      integers[2 * list + count] = this.position(variable - first);
      values[results + count++] = coefficients[variable];
    }
    this.arena.addListed(list, count, results, vector, this.stride);
  }

  /** out[index] = column · vector, for each of `variables` that belongs to the output. */
  dots(variables: readonly number[], output: number, vector: number, out: Float64Array): void {
    const { values, integers } = this.arena;
    const { list, results } = this.at;
    const first = output * (this.width + 1);
    const last = first + this.width;
    let count = 0;
    for (const variable of variables) {
      if (variable >= first && variable <= last) integers[2 * list + count++] = this.position(variable - first);
    }
    this.arena.dotListed(list, count, vector, this.stride, results);
    for (let index = 0, result = results; index < variables.length; index++) {
      if (variables[index] >= first && variables[index] <= last) out[index] = values[result++];
    }
  }

  /**
   * Screens the output's slopes, whose gradient is column · vector. That is worked out in 16 bits, a quarter of the
   * memory, and again in doubles only where the rounding could hide that it passes the corner.
   */
  screen(
    output: number,
    vector: number,
    { coefficients, gradient, penalties, lasso }: Screening,
    near: number[],
  ): void {
    const { arena, at, stride, width, roundedUnits } = this;
    const vectorUnit = this.round(vector, at.roundedVector);
    // Each vector is off by at most ½ in every entry, so by √n / 2 in length; the rest is Cauchy–Schwarz.
    const error = ROUNDED_LENGTH * Math.sqrt(stride) + stride / 4;
    this.leastPenalty ??= roundedUnits.reduce(
      (least, unit, j) => (unit > 0 ? Math.min(least, penalties[j] / unit) : least),
      Infinity,
    );
    const least = Math.min(2 ** 31 - 1, Math.max(0, (NEAR * lasso * this.leastPenalty) / vectorUnit - error));
    const count = arena.dotRounded(at.rounded, width, at.roundedVector, stride, least, at.results);
    for (let entry = 2 * at.results; entry < 2 * (at.results + count); entry += 2) {
      const j = arena.integers[entry];
      const variable = output * (width + 1) + j;
      if (coefficients[variable] !== 0 || penalties[variable] === 0) continue;
      const rough = arena.integers[entry + 1];
      const unit = roundedUnits[j] * vectorUnit;
      const most = (Math.abs(rough) + error) * unit;
      const corner = lasso * penalties[variable];
      if (most < NEAR * corner) continue;
      gradient[variable] = most > corner ? arena.dot(this.position(j), vector, stride) : rough * unit;
      near.push(variable);
    }
  }

  /** Returns what one rounded unit stands for. */
  private round(vector: number, out: number): number {
    const unit = Math.sqrt(this.arena.dot(vector, vector, this.stride)) / ROUNDED_LENGTH;
    this.arena.round(vector, unit > 0 ? 1 / unit : 0, this.stride, out);
    return unit;
  }
}
