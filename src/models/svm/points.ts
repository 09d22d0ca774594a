import { marginsKernel } from "../../kernels/index.ts";
import { routinesOn, type Workspace } from "../../math/index.ts";
import type { Settings } from "./options.ts";

type Comparison = (
  point: number,
  panels: number,
  width: number,
  out: number,
  end: number,
  gamma: number,
  constant: number,
  degree: number,
) => void;

/** The functions of the margins kernel, which describes them. */
export interface MarginRoutines {
  compareSingles: Comparison;
  compareDoubles: Comparison;
  transfer(gradient: number, rise: number, length: number, first: number, second: number, step: number): number;
  choosePartner(
    gradient: number,
    fall: number,
    length: number,
    diagonal: number,
    first: number,
    row: number,
    top: number,
  ): number;
  gap(): number;
}

const LINE_BYTES = 64;
const DOUBLE_BYTES = 8;

/** So many points, rounded up to whole panels in either precision. */
export function paddedCount(count: number): number {
  return 16 * Math.ceil(count / 16);
}

/** Points in a workspace, laid out for the SIMD routines. The solver's are singles, and those that predict doubles. */
export class Points<Reals extends Float32Array | Float64Array> {
  readonly routines: MarginRoutines;
  /** The whole workspace in the points' precision. */
  readonly reals: Reals;
  readonly length: number;
  private readonly start: number;
  private readonly width: number;
  private readonly lanes: number;

  /** `start` counts doubles, as all positions in a workspace do. */
  constructor(workspace: Workspace, reals: Reals, start: number, count: number, width: number) {
    this.routines = routinesOn(marginsKernel, workspace);
    this.reals = reals;
    this.length = paddedCount(count);
    this.start = start;
    this.width = width;
    this.lanes = LINE_BYTES / reals.BYTES_PER_ELEMENT;
    reals.fill(0, this.indexOf(count - (count % this.lanes)), this.indexOf(this.length));
  }

  /** Copies a row of `inputs` to a point, and returns its squared length. */
  set(point: number, inputs: Float64Array, row: number): number {
    const { reals, width, lanes } = this;
    const first = this.indexOf(point);
    let squares = 0;
    for (let column = 0; column < width; column++) {
      const coordinate = inputs[row * width + column];
      reals[first + lanes * column] = coordinate;
      squares += coordinate * coordinate;
    }
    return squares;
  }

  /** Writes the kernel's value between one of `others`, which share the workspace, and each of these points. */
  compare(others: Points<Reals>, point: number, { kernel, gamma, coef0, degree }: Settings, out: number): void {
    const size = this.reals.BYTES_PER_ELEMENT;
    const compare = size === DOUBLE_BYTES ? this.routines.compareDoubles : this.routines.compareSingles;
    const own = others.indexOf(point) * size;
    const panels = this.start * DOUBLE_BYTES;
    const to = out * DOUBLE_BYTES;
    const end = to + this.length * size;
    if (kernel === "linear") compare(own, panels, this.width, to, end, 1, 0, 1);
    else compare(own, panels, this.width, to, end, gamma, coef0, kernel === "radial" ? 0 : degree);
  }

  private indexOf(point: number): number {
    const lane = point % this.lanes;
    return (this.start * DOUBLE_BYTES) / this.reals.BYTES_PER_ELEMENT + (point - lane) * this.width + lane;
  }
}
