import {
  BLOCK_ROWS,
  BLOCK_STRIDE,
  borrowWorkspace,
  type Matrix,
  type Workspace,
  zeroMatrix,
} from "../../math/index.ts";
import type { RowRange } from "./passes.ts";
import { Places } from "./places.ts";
import { type SweepRoutines, sweepRoutines } from "./routines.ts";
import { coordinateBlocks, type LevelColumns } from "./sample.ts";
import type { RowBlock, RowTerms, Sums, Sweep } from "./sweep.ts";

/** Adds up a sweep block by block. A factor costs a row one step, however many levels it has. */
class BlockSums {
  private readonly sweep: Sweep;
  private readonly workspace: Workspace;
  private readonly routines: SweepRoutines;
  private readonly places: Places;
  private readonly block: RowBlock;
  private readonly factors: readonly LevelColumns[];
  /** The coefficients of one output. */
  private readonly width: number;
  private deviance = 0;

  constructor(sweep: Sweep, workspace: Workspace, places: Places) {
    const { sample, basis, outputs, coefficients } = sweep;
    const { slots } = places;
    this.sweep = sweep;
    this.workspace = workspace;
    this.routines = sweepRoutines(workspace);
    this.places = places;
    this.block = { workspace, eta: places.eta, score: places.score, curvature: places.curvature };
    this.factors = basis ? [] : sample.factors;
    this.width = basis ? basis.columns : sample.shifts.length;
    workspace.values.fill(0, places.coefficients, places.end);
    if (basis) workspace.values.set(basis.values, places.basis);
    for (let k = 0; coefficients && k < outputs; k++) {
      for (let slot = 0; slot < slots.length; slot++) {
        if (slots[slot] >= 0)
          workspace.values[places.coefficients + k * slots.length + slot] = coefficients[k * this.width + slots[slot]];
      }
    }
  }

  /** Adds `count` entries of the sample from `start`, whose coordinates are at position `loaded`. */
  add(terms: RowTerms, loaded: number, start: number, count: number): void {
    const { sample, outputs, withTotals } = this.sweep;
    const x = this.combine(loaded, count);
    this.loadLevels(start, count);
    for (let k = 0; k < outputs; k++) this.predict(x, k, start, count);
    this.deviance += terms(this.block, start, count);
    for (let k = 0; k < outputs; k++) this.addScores(x, k, count);
    for (let pair = 0; pair < this.places.pairs; pair++) this.addCurvatures(x, pair, count);
    if (!withTotals) return;
    const spare = this.places.score + outputs * BLOCK_STRIDE;
    for (let i = 0; i < count; i++) this.workspace.values[spare + i] = sample.weights ? sample.weights[start + i] : 1;
    this.addScores(x, outputs, count);
  }

  /** The sums, moved from their slots to their coefficients. */
  finish(): Sums {
    const { width, places } = this;
    const { outputs, withTotals } = this.sweep;
    const { slots } = places;
    const gradient = new Float64Array((outputs + (withTotals ? 1 : 0)) * width);
    for (let k = 0; k * width < gradient.length; k++) {
      for (let slot = 0; slot < slots.length; slot++) {
        if (slots[slot] >= 0)
          gradient[k * width + slots[slot]] = this.workspace.values[places.gradient + k * slots.length + slot];
      }
    }
    if (places.pairs === 0) return { deviance: this.deviance, gradient, hessian: zeroMatrix(0, 0) };
    const hessian = zeroMatrix(outputs * width, outputs * width);
    for (let l = 0, square = places.squares; l < outputs; l++) {
      for (let k = 0; k <= l; k++, square += slots.length ** 2)
        this.copySquare(square, hessian, (l * hessian.rows + k) * width);
    }
    return { deviance: this.deviance, gradient, hessian };
  }

  private copySquare(square: number, { rows, values }: Matrix, corner: number): void {
    const { slots } = this.places;
    for (let j = 0; j < slots.length; j++) {
      for (let i = 0; i <= j && slots[j] >= 0; i++) {
        if (slots[i] < 0) continue;
        const sum = this.workspace.values[square + j * slots.length + i];
        values[corner + slots[j] * rows + slots[i]] = sum;
        values[corner + slots[i] * rows + slots[j]] = sum;
      }
    }
  }

  /** The position of the block in the sweep's basis. */
  private combine(loaded: number, count: number): number {
    const { basis } = this.sweep;
    if (!basis) return loaded;
    const { combined, stride } = this.places;
    const { values, addProduct } = this.workspace;
    for (let j = 0; j < basis.columns; j++) values.fill(0, combined + j * stride, combined + j * stride + count);
    addProduct(loaded, stride, this.places.basis, 1, basis.rows, combined, stride, count, basis.rows, basis.columns);
    return combined;
  }

  private loadLevels(start: number, count: number): void {
    const { frame, rows } = this.sweep.sample;
    const { integers } = this.routines;
    const factorCount = this.factors.length;
    let firstSlot = this.places.columns;
    let place = 2 * this.places.levels;
    for (const { feature, coordinates } of this.factors) {
      const codes = frame.values[feature] as Int32Array;
      for (let i = 0; i < count; i++) integers[place + i * factorCount] = firstSlot + codes[rows[start + i]];
      firstSlot += coordinates.length;
      place++;
    }
  }

  private predict(x: number, k: number, start: number, count: number): void {
    const { places } = this;
    const { sample, coefficients } = this.sweep;
    const { values } = this.workspace;
    const { offset } = sample.frame;
    const eta = places.eta + k * BLOCK_STRIDE;
    if (offset) for (let i = 0; i < count; i++) values[eta + i] = offset[sample.rows[start + i]];
    else values.fill(0, eta, eta + count);
    if (!coefficients) return;
    const own = places.coefficients + k * places.slots.length;
    this.routines.addColumns(x, places.columns, places.stride, count, own, eta);
    if (this.factors.length > 0) this.routines.addEffects(places.levels, this.factors.length, count, own, eta);
  }

  private addScores(x: number, k: number, count: number): void {
    const { places } = this;
    const score = places.score + k * BLOCK_STRIDE;
    const gradient = places.gradient + k * places.slots.length;
    this.workspace.addDots(x, places.columns, score, 1, count, places.stride, gradient, 0, false);
    if (this.factors.length > 0) this.routines.addByLevel(places.levels, this.factors.length, count, score, gradient);
  }

  private addCurvatures(x: number, pair: number, count: number): void {
    const { stride, columns, curvature, squares, slots, levels, row } = this.places;
    const square = squares + pair * slots.length * slots.length;
    const isUnweighted = this.sweep.isQuadratic && !this.sweep.sample.weights;
    const weighted = isUnweighted ? x : this.places.weighted;
    if (!isUnweighted) this.routines.weighColumns(x, columns, stride, count, curvature + pair * BLOCK_STRIDE, weighted);
    this.workspace.addDots(weighted, columns, x, columns, count, stride, square, slots.length, true);
    if (this.factors.length === 0) return;
    this.routines.addLevelProducts(
      levels,
      this.factors.length,
      count,
      weighted,
      columns,
      stride,
      row,
      square,
      slots.length,
    );
  }
}

export function sumRange(sweep: Sweep, terms: RowTerms, { start: first, end }: RowRange): Sums {
  const places = new Places(sweep);
  const load = coordinateBlocks(sweep.sample, sweep.basis ? undefined : sweep.sample.dense);
  return borrowWorkspace(places.end, (workspace) => {
    const sums = new BlockSums(sweep, workspace, places);
    for (let start = first; start < end; start += places.loadedRows) {
      const count = Math.min(places.loadedRows, end - start);
      load(start, count, workspace.values, places.stride, workspace);
      for (let i = 0; i < count; i += BLOCK_ROWS) sums.add(terms, i, start + i, Math.min(BLOCK_ROWS, count - i));
    }
    return sums.finish();
  });
}
