import { BLOCK_STRIDE, type Matrix, type Workspace } from "../../math/index.ts";
import type { Sample } from "./sample.ts";

/**
 * The share of a sweep that falls to factors with many levels. A row costs one step for each factor, however many
 * levels it has. Levels are numbered through all the factors, and the reference levels are dropped at the end.
 */
export class LevelSums {
  private readonly sample: Sample;
  private readonly workspace: Workspace;
  private readonly gradient: Float64Array;
  private readonly hessian: Matrix;
  /** Position of a column for each factor, with each row's level number. */
  private readonly groups: number;
  /** Position of the weighted dense coordinates, summed for each pair of outputs and each level. */
  private readonly totals: number;
  /** For each level its coordinate, or 0 for a reference. */
  private readonly coordinates: Int32Array;
  /** Like the columns at `groups`, but with coordinates. */
  private readonly blockCoordinates: Int32Array;

  static size({ factors, dense }: Sample, pairs: number): number {
    const levelCount = factors.reduce((count, { coordinates }) => count + coordinates.length, 0);
    return factors.length * BLOCK_STRIDE + pairs * levelCount * dense.length;
  }

  constructor(sample: Sample, workspace: Workspace, place: number, sums: { gradient: Float64Array; hessian: Matrix }) {
    this.sample = sample;
    this.workspace = workspace;
    this.gradient = sums.gradient;
    this.hessian = sums.hessian;
    this.groups = place;
    this.totals = place + sample.factors.length * BLOCK_STRIDE;
    this.coordinates = Int32Array.from(sample.factors.flatMap(({ coordinates }) => [...coordinates]));
    this.blockCoordinates = new Int32Array(sample.factors.length * BLOCK_STRIDE);
  }

  load(start: number, count: number): void {
    const { blockCoordinates, groups } = this;
    const { frame, rows, factors } = this.sample;
    const { values } = this.workspace;
    let firstLevel = 0;
    let column = 0;
    for (const { feature, coordinates } of factors) {
      const codes = frame.values[feature] as Int32Array;
      for (let i = 0; i < count; i++) {
        const code = codes[rows[start + i]];
        values[groups + column + i] = firstLevel + code;
        blockCoordinates[column + i] = coordinates[code];
      }
      firstLevel += coordinates.length;
      column += BLOCK_STRIDE;
    }
  }

  addEffects(coefficients: Float64Array, output: number, eta: number, count: number): void {
    const { blockCoordinates } = this;
    const { values } = this.workspace;
    const first = output * this.sample.shifts.length;
    for (let column = 0; column < blockCoordinates.length; column += BLOCK_STRIDE) {
      for (let i = 0; i < count; i++) {
        const coordinate = blockCoordinates[column + i];
        values[eta + i] += coefficients[first + coordinate] * isLevel(coordinate);
      }
    }
  }

  addScores(output: number, score: number, count: number): void {
    const { blockCoordinates, gradient } = this;
    const { values } = this.workspace;
    const first = output * this.sample.shifts.length;
    const ofOnes = gradient[first];
    for (let column = 0; column < blockCoordinates.length; column += BLOCK_STRIDE) {
      for (let i = 0; i < count; i++) gradient[first + blockCoordinates[column + i]] += values[score + i];
    }
    gradient[first] = ofOnes;
  }

  /** `weighted` is the block of dense coordinates times the curvature, so its first column is the curvature itself. */
  addCurvatures(k: number, l: number, weighted: number, count: number): void {
    const { blockCoordinates } = this;
    const { values, addRowsByGroup } = this.workspace;
    const { rows: size, values: hessian } = this.hessian;
    const corner = this.corner(k, l);
    for (let second = 0; second < blockCoordinates.length; second += BLOCK_STRIDE) {
      addRowsByGroup(
        weighted,
        this.sample.dense.length,
        BLOCK_STRIDE,
        count,
        this.groups + second,
        this.totalsOf(k, l),
      );
      for (let first = 0; first < second; first += BLOCK_STRIDE) {
        for (let i = 0; i < count; i++) {
          hessian[corner + blockCoordinates[second + i] * size + blockCoordinates[first + i]] += values[weighted + i];
        }
      }
    }
  }

  /** Completes the Hessian, overwriting what the reference levels left in the row and column of the ones. */
  finish(outputs: number): void {
    const { dense } = this.sample;
    const { rows: size, values: hessian } = this.hessian;
    const { values } = this.workspace;
    for (let l = 0; l < outputs; l++) {
      for (let k = 0; k <= l; k++) {
        const corner = this.corner(k, l);
        const setBoth = (i: number, j: number, sum: number): void => {
          hessian[corner + j * size + i] = sum;
          hessian[corner + i * size + j] = sum;
        };
        for (const [level, j] of this.coordinates.entries()) {
          if (j === 0) continue;
          const totals = this.totalsOf(k, l) + level * dense.length;
          for (let earlier = 0; earlier < level; earlier++) {
            const i = this.coordinates[earlier];
            setBoth(i, j, hessian[corner + j * size + i]);
          }
          for (let column = 0; column < dense.length; column++) setBoth(dense[column], j, values[totals + column]);
          setBoth(j, j, values[totals]);
        }
      }
    }
  }

  private corner(k: number, l: number): number {
    return (l * this.hessian.rows + k) * this.sample.shifts.length;
  }

  private totalsOf(k: number, l: number): number {
    return this.totals + ((l * (l + 1)) / 2 + k) * this.coordinates.length * this.sample.dense.length;
  }
}

/** 0 for a reference and 1 for any other level, without a branch that random levels would defeat. */
function isLevel(coordinate: number): number {
  return -coordinate >>> 31;
}
