import { BLOCK_ROWS, BLOCK_STRIDE } from "../../math/index.ts";
import type { Sweep } from "./sweep.ts";

/** Long runs of a column come from memory twice as fast as short ones, so many blocks are loaded at a time. */
const MOST_LOADED_ROWS = 8192;
/** 2 MB, which stays in a cache until it is used. */
const MOST_LOADED_VALUES = 262_144;

/** The positions of a sweep's parts in its workspace. The loaded coordinates come first, at 0. */
export class Places {
  readonly loadedRows: number;
  /** How many pairs of outputs have a square. */
  readonly pairs: number;
  /** Of the loaded coordinates, `combined` and `weighted`. */
  readonly stride: number;
  /** How many columns a block has. */
  readonly columns: number;
  /** The coefficient of each slot: first those of the columns, then of every level, with −1 for a reference. */
  readonly slots: readonly number[];
  readonly combined: number;
  readonly weighted: number;
  /** For each row of a block the slot of its level of each factor, as 32-bit integers. */
  readonly levels: number;
  readonly eta: number;
  readonly score: number;
  readonly curvature: number;
  readonly basis: number;
  /** By output and slot. Everything from here on starts at zero. */
  readonly coefficients: number;
  readonly gradient: number;
  /** For each pair of outputs, an upper triangle by slots. */
  readonly squares: number;
  /** Room for one row of a block. */
  readonly row: number;
  readonly end: number;

  constructor({ sample, basis, outputs, skipsHessian }: Sweep) {
    const loaded = basis ? basis.rows : sample.dense.length;
    const pairs = (outputs * (outputs + 1)) / 2;
    this.pairs = skipsHessian ? 0 : pairs;
    const wanted = Math.min(MOST_LOADED_ROWS, MOST_LOADED_VALUES / loaded, sample.rows.length);
    this.loadedRows = BLOCK_ROWS * Math.ceil(wanted / BLOCK_ROWS);
    this.stride = this.loadedRows + BLOCK_STRIDE - BLOCK_ROWS;
    this.columns = basis ? basis.columns : loaded;
    this.slots = basis
      ? Array.from({ length: basis.columns }, (_, j) => j)
      : sample.dense.concat(...sample.factors.map(({ coordinates }) => coordinates));
    this.combined = loaded * this.stride;
    this.weighted = this.combined + (basis ? this.columns * this.stride : 0);
    this.levels = this.weighted + this.columns * this.stride;
    this.eta = this.levels + sample.factors.length * BLOCK_ROWS;
    this.score = this.eta + outputs * BLOCK_STRIDE;
    this.curvature = this.score + (outputs + 1) * BLOCK_STRIDE;
    this.basis = this.curvature + pairs * BLOCK_STRIDE;
    this.coefficients = this.basis + (basis ? basis.values.length : 0);
    this.gradient = this.coefficients + outputs * this.slots.length;
    this.squares = this.gradient + (outputs + 1) * this.slots.length;
    this.row = this.squares + this.pairs * this.slots.length ** 2;
    this.end = this.row + this.columns + 1;
  }
}
