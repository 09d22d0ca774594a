import { networkKernel } from "../../kernels/index.ts";
import { padded, routinesOn, takeWorkspace, type Workspace } from "../../math/index.ts";
import type { Standardized } from "../standardized/index.ts";
import type { Shape } from "./shape.ts";

/** The functions of the network kernel, which describes them. */
interface NetworkRoutines
  extends Record<Shape["likelihood"], (rows: number, length: number, outputs: number) => number> {
  squash(x: number, length: number, height: number): void;
  throughSquash(errors: number, x: number, length: number, height: number): void;
  transpose(rows: number, count: number, width: number, out: number): void;
  rectify(x: number, length: number): void;
  throughRectifier(errors: number, x: number, length: number): void;
  adam(
    weights: number,
    sums: number,
    moments: number,
    length: number,
    share: number,
    ridge: number,
    rate: number,
  ): void;
}

/** Few enough that a layer's values stay in the cache, and no power of 2, whose columns would evict one another. */
export const BLOCK_ROWS = 100;
/** The matrix products work on four rows at a time. */
const TILE = 4;
const HEIGHTS = { logistic: 1, tanh: 2 };

/** Whether the rows follow one another, as all do in a full sweep, so that they are one memory copy. */
function isRun(rows: Int32Array): boolean {
  for (let index = 1; index < rows.length; index++) if (rows[index] !== rows[0] + index) return false;
  return true;
}

/** A network at work on one block of rows at a time. A block has a column for each unit, after a column of ones. */
export class Network {
  readonly workspace: Workspace;
  readonly routines: NetworkRoutines;
  readonly at: Record<"weights" | "gradient" | "spare" | "signals" | "rows" | "errors" | "likelihood", number>;
  /** Of the weights, the gradient and each spare vector, which are padded with zeros. */
  readonly length: number;
  readonly weights: Float64Array;
  readonly gradient: Float64Array;
  readonly shape: Shape;
  private readonly outputCount: number;
  /** Where the inputs of each layer are. */
  private readonly signals: number[] = [];
  private readonly widest: number;
  private stride = 0;

  /** A solver may ask for spare vectors as long as the weights, which start as zeros. */
  constructor(shape: Shape, spareVectors = 0) {
    const { layers, weightCount } = shape;
    const length = padded(weightCount);
    this.outputCount = layers[layers.length - 1].units;
    this.widest = Math.max(...layers.map(({ units }) => units));
    [this.workspace, this.at] = takeWorkspace({
      weights: length,
      gradient: length,
      spare: spareVectors * length,
      signals: BLOCK_ROWS * layers.reduce((sum, { inputs }) => sum + inputs + 1, 0),
      rows: BLOCK_ROWS * layers[0].inputs,
      errors: BLOCK_ROWS * 2 * this.widest,
      likelihood: BLOCK_ROWS * (2 + 3 * this.outputCount),
    });
    const values = this.workspace.values.fill(0, 0, this.at.signals);
    this.routines = routinesOn(networkKernel, this.workspace);
    this.shape = shape;
    this.length = length;
    this.weights = values.subarray(this.at.weights, this.at.weights + weightCount);
    this.gradient = values.subarray(this.at.gradient, this.at.gradient + weightCount);
    let next = this.at.signals;
    for (const { inputs } of layers) {
      this.signals.push(next);
      next += BLOCK_ROWS * (inputs + 1);
    }
  }

  /** Passes a block of rows of `inputs` through all layers. */
  forward(inputs: Float64Array, rows: Int32Array): void {
    const { values, addProduct } = this.workspace;
    const { layers, activation } = this.shape;
    const stride = this.load(inputs, rows);
    for (let depth = 0; depth < layers.length; depth++) {
      const { inputs: width, units, start } = layers[depth];
      const isLast = depth === layers.length - 1;
      const out = isLast ? this.at.likelihood + 2 * stride : this.signals[depth + 1] + stride;
      values.fill(0, out, out + units * stride);
      addProduct(
        this.signals[depth],
        stride,
        this.at.weights + start,
        1,
        width + 1,
        out,
        stride,
        stride,
        width + 1,
        units,
      );
      if (isLast) return;
      if (activation === "relu") this.routines.rectify(out, units * stride);
      else this.routines.squash(out, units * stride, HEIGHTS[activation]);
    }
  }

  /** An output for a row of the last block, before any link. */
  output(row: number, unit: number): number {
    return this.workspace.values[this.at.likelihood + (2 + unit) * this.stride + row];
  }

  /** The weighted loss of a block: half the squared error, or minus the log-likelihood. */
  loss({ inputs, response, weights }: Standardized, rows: Int32Array): number {
    this.forward(inputs, rows);
    const { stride, at } = this;
    const values = this.workspace.values.fill(0, at.likelihood, at.likelihood + 2 * stride);
    for (let index = 0; index < rows.length; index++) {
      values[at.likelihood + index] = weights[rows[index]];
      values[at.likelihood + stride + index] = response[rows[index]];
    }
    return this.routines[this.shape.likelihood](at.likelihood, stride, this.outputCount);
  }

  /** Adds the gradient of the last `loss` to `gradient`. */
  backward(): void {
    const { values, addProduct, addDots } = this.workspace;
    const { layers, activation } = this.shape;
    const { stride, at } = this;
    let errors = at.likelihood + (2 + 2 * this.outputCount) * stride;
    for (let depth = layers.length - 1; ; depth--) {
      const { inputs: width, units, start } = layers[depth];
      const signals = this.signals[depth];
      addDots(signals, width + 1, errors, units, stride, stride, at.gradient + start, width + 1, false);
      if (depth === 0) return;
      const earlier = at.errors + (depth % 2) * BLOCK_ROWS * this.widest;
      values.fill(0, earlier, earlier + width * stride);
      addProduct(errors, stride, at.weights + start + 1, width + 1, 1, earlier, stride, stride, units, width);
      if (activation === "relu") this.routines.throughRectifier(earlier, signals + stride, width * stride);
      else this.routines.throughSquash(earlier, signals + stride, width * stride, HEIGHTS[activation]);
      errors = earlier;
    }
  }

  /** Fills the first layer's block, whose spare rows repeat the last, and returns its stride. */
  private load(inputs: Float64Array, rows: Int32Array): number {
    const { values } = this.workspace;
    const width = this.shape.layers[0].inputs;
    const stride = TILE * Math.ceil(rows.length / TILE);
    if (stride !== this.stride) for (const ones of this.signals) values.fill(1, ones, ones + stride);
    this.stride = stride;
    if (stride === rows.length && isRun(rows)) {
      values.set(inputs.subarray(rows[0] * width, (rows[0] + stride) * width), this.at.rows);
      this.routines.transpose(this.at.rows, stride, width, this.at.signals + stride);
      return stride;
    }
    for (let index = 0; index < stride; index++) {
      const from = rows[Math.min(index, rows.length - 1)] * width;
      for (let column = 0, to = this.at.signals + stride + index; column < width; column++, to += stride) {
        values[to] = inputs[from + column];
      }
    }
    return stride;
  }
}
