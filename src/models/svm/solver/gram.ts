import { FoldwiseError } from "../../../common/index.ts";
import { takeWorkspace, type Workspace } from "../../../math/index.ts";
import type { Standardized } from "../../standardized/index.ts";
import type { Settings } from "../options.ts";
import { Points, paddedCount } from "../points.ts";

const SINGLES_IN_MEGABYTE = 2 ** 18;
/** Of the memory allowed, a matrix leaves this share to its parts. */
const PARTS_SHARE = 0.25;
/** A step needs the rows of both its points at once. */
const FEWEST_SLOTS = 2;
const LARGEST_VALUE = 1e30;

/** The matrix that another is a part of, and the points that the part has. */
interface Whole {
  readonly gram: Gram;
  readonly kept: Int32Array;
}

/**
 * The kernel's matrix for some training rows, in single precision. Its rows are worked out on demand, and the latest
 * used are kept.
 */
export class Gram {
  readonly workspace: Workspace;
  /** The solver's vectors share the workspace. */
  readonly at: Record<"gradient" | "rise" | "fall" | "diagonal" | "zeros" | "points" | "cache", number>;
  readonly points: Points<Float32Array>;
  readonly settings: Settings;
  private readonly data: Standardized;
  private readonly rows: Int32Array;
  private readonly slotOfPoint: Int32Array;
  private readonly pointOfSlot: Int32Array;
  private readonly lastUses: Float64Array;
  private readonly whole?: Whole;
  private filled = 0;
  private clock = 0;

  constructor(data: Standardized, rows: Int32Array, settings: Settings, whole?: Whole) {
    const length = paddedCount(rows.length);
    const affordable = Math.floor(((1 - PARTS_SHARE) * settings.cacheMegabytes * SINGLES_IN_MEGABYTE) / length);
    const slots = Math.max(FEWEST_SLOTS, Math.min(rows.length, affordable));
    const doubles = { gradient: length, rise: length, fall: length, diagonal: length };
    const singles = { zeros: length / 2, points: (length * data.width) / 2, cache: (slots * length) / 2 };
    [this.workspace, this.at] = takeWorkspace({ ...doubles, ...singles });
    const { buffer } = this.workspace.values.fill(0, this.at.diagonal, this.at.points);
    this.points = new Points(this.workspace, new Float32Array(buffer), this.at.points, rows.length, data.width);
    this.whole = whole;
    this.data = data;
    this.rows = rows;
    this.settings = settings;
    this.slotOfPoint = new Int32Array(rows.length).fill(-1);
    this.pointOfSlot = new Int32Array(slots);
    this.lastUses = new Float64Array(slots);
    this.placePoints();
  }

  /** The matrix of some of its points. */
  part(kept: Int32Array): Gram {
    const rows = kept.map((point) => this.rows[point]);
    const cacheMegabytes = PARTS_SHARE * this.settings.cacheMegabytes;
    return new Gram(this.data, rows, { ...this.settings, cacheMegabytes }, { gram: this, kept });
  }

  /** The position of a point's row, which stays there at least until the next call but one. */
  row(point: number): number {
    const known = this.slotOfPoint[point];
    const slot = known < 0 ? this.freeSlot() : known;
    const position = this.positionOf(slot);
    this.lastUses[slot] = ++this.clock;
    if (known >= 0) return position;
    this.slotOfPoint[point] = slot;
    this.pointOfSlot[slot] = point;
    if (!this.copyFromWhole(point, position)) this.points.compare(this.points, point, this.settings, position);
    return position;
  }

  /** One value of the row at a position. */
  entry(row: number, point: number): number {
    return this.points.reals[2 * row + point];
  }

  /** About how far single precision can move a decision value with these coefficients. */
  roundingError(coefficients: Float64Array): number {
    const diagonal = this.workspace.values.subarray(this.at.diagonal);
    return 2 ** -24 * Math.sqrt(coefficients.reduce((sum, value, point) => sum + (value * diagonal[point]) ** 2, 0));
  }

  private positionOf(slot: number): number {
    return this.at.cache + (slot * this.points.length) / 2;
  }

  private copyFromWhole(point: number, position: number): boolean {
    if (this.whole === undefined) return false;
    const { gram, kept } = this.whole;
    const slot = gram.slotOfPoint[kept[point]];
    if (slot < 0) return false;
    const [from, source] = [2 * gram.positionOf(slot), gram.points.reals];
    const [to, target] = [2 * position, this.points.reals];
    for (let index = 0; index < kept.length; index++) target[to + index] = source[from + kept[index]];
    target.fill(0, to + kept.length, to + this.points.length);
    return true;
  }

  private freeSlot(): number {
    const { lastUses } = this;
    if (this.filled < lastUses.length) return this.filled++;
    let oldest = 0;
    for (let slot = 1; slot < lastUses.length; slot++) if (lastUses[slot] < lastUses[oldest]) oldest = slot;
    this.slotOfPoint[this.pointOfSlot[oldest]] = -1;
    return oldest;
  }

  private placePoints(): void {
    const { points, rows, at } = this;
    const { kernel, gamma, coef0, degree } = this.settings;
    let largest = 0;
    for (let point = 0; point < rows.length; point++) {
      const squares = points.set(point, this.data.inputs, rows[point]);
      const own = kernel === "radial" ? 1 : kernel === "linear" ? squares : (gamma * squares + coef0) ** degree;
      this.workspace.values[at.diagonal + point] = own;
      largest = Math.max(largest, squares);
    }
    const bound = kernel === "polynomial" ? (gamma * largest + Math.abs(coef0)) ** degree : 0;
    if (Math.max(largest, bound) < LARGEST_VALUE) return;
    const advice = 'Leave "standardize" on, and use a smaller "gamma", "coef0" or "degree".';
    throw new FoldwiseError("fit-failed", `The values of the ${kernel} kernel are too large to work with. ${advice}`);
  }
}
