import type { Gram } from "./gram.ts";

/** For each point: its coefficient, the bounds on it, and the response less the kernel expansion without intercept. */
export interface Position {
  readonly coefficients: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly gradient: Float64Array;
}

const LEAST_CURVATURE = 1e-12;

/**
 * The dual problem of both tasks: maximise Σ yβ − ε·Σ|β| − βᵀKβ/2 over bounded coefficients β that add up to 0.
 * In classification y is ±1, ε is 0, and each β has the sign of its y.
 */
export class Dual implements Position {
  readonly gram: Gram;
  readonly coefficients: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly gradient: Float64Array;
  /** By how much the worst pair broke the optimality conditions before the last step. */
  gap = Infinity;
  /** Added to the gradient, they give the objective's slope just above and just below β, or ∓∞ at a bound. */
  private readonly rise: Float64Array;
  private readonly fall: Float64Array;
  private readonly epsilon: number;
  /** The point that gains most by rising, or −1 when that is not known. */
  private riser = -1;

  constructor(gram: Gram, epsilon: number, start: Position) {
    const count = start.coefficients.length;
    const vector = (position: number, padding: number): Float64Array =>
      gram.workspace.values.fill(padding, position, position + gram.points.length).subarray(position, position + count);
    this.gram = gram;
    this.epsilon = epsilon;
    this.coefficients = new Float64Array(count);
    this.lower = new Float64Array(count);
    this.upper = new Float64Array(count);
    this.gradient = vector(gram.at.gradient, 0);
    this.rise = vector(gram.at.rise, -Infinity);
    this.fall = vector(gram.at.fall, Infinity);
    this.restart(start);
  }

  restart({ coefficients, lower, upper, gradient }: Position): void {
    this.lower.set(lower);
    this.upper.set(upper);
    this.gradient.set(gradient);
    for (let point = 0; point < coefficients.length; point++) this.place(point, coefficients[point]);
  }

  /** The problem of moving only some of the points. */
  part(kept: Int32Array): Dual {
    const [coefficients, lower, upper, gradient] = [this.coefficients, this.lower, this.upper, this.gradient].map(
      (values) => new Float64Array(kept.length).map((_zero, index) => values[kept[index]]),
    );
    return new Dual(this.gram.part(kept), this.epsilon, { coefficients, lower, upper, gradient });
  }

  /** Changes one coefficient. The caller restores their sum. */
  move(point: number, coefficient: number): void {
    const { gram } = this;
    const { at, points } = gram;
    const change = coefficient - this.coefficients[point];
    if (change !== 0) points.routines.transfer(at.gradient, at.rise, points.length, gram.row(point), at.zeros, change);
    this.place(point, coefficient);
  }

  /** Raises one coefficient and lowers another by as much. Returns false, and does nothing, within `tolerance`. */
  step(tolerance: number): boolean {
    const { gram, coefficients, gradient } = this;
    const { at, points } = gram;
    const { routines, length } = points;
    const first = this.riser < 0 ? routines.transfer(at.gradient, at.rise, length, at.zeros, at.zeros, 0) : this.riser;
    if (first < 0) return false;
    const top = gradient[first] + this.rise[first];
    const firstRow = gram.row(first);
    const second = routines.choosePartner(at.gradient, at.fall, length, at.diagonal, first, firstRow, top);
    this.gap = routines.gap();
    if (second < 0 || this.gap < tolerance) return false;

    const secondRow = gram.row(second);
    const curvature = gram.entry(firstRow, first) + gram.entry(secondRow, second) - 2 * gram.entry(firstRow, second);
    const ideal = (top - gradient[second] - this.fall[second]) / Math.max(curvature, LEAST_CURVATURE);
    // |β| has a corner at 0, so a step ends there.
    const ceiling = coefficients[first] < 0 ? 0 : this.upper[first];
    const floor = coefficients[second] > 0 ? 0 : this.lower[second];
    const roomAbove = ceiling - coefficients[first];
    const roomBelow = coefficients[second] - floor;
    const size = Math.min(ideal, roomAbove, roomBelow);
    this.place(first, size === roomAbove ? ceiling : coefficients[first] + size);
    this.place(second, size === roomBelow ? floor : coefficients[second] - size);
    this.riser = routines.transfer(at.gradient, at.rise, length, firstRow, secondRow, size);
    return true;
  }

  /** The points that belong to some pair that breaks the optimality conditions. The others will probably stay put. */
  unsettled(): Int32Array {
    const { gradient, rise, fall } = this;
    const [top, bottom] = this.extremes();
    const found = new Int32Array(gradient.length);
    let count = 0;
    for (let point = 0; point < gradient.length; point++) {
      found[count] = point;
      count += +(gradient[point] + rise[point] >= bottom) | +(gradient[point] + fall[point] <= top);
    }
    return found.subarray(0, count);
  }

  /** The mean over the points on the margin, or without any, the middle of the range that the others leave. */
  intercept(): number {
    const { gradient, rise, fall } = this;
    let sum = 0;
    let count = 0;
    for (let point = 0; point < gradient.length; point++) {
      if (rise[point] !== fall[point]) continue;
      sum += gradient[point] + rise[point];
      count++;
    }
    if (count > 0) return sum / count;
    const ends = this.extremes().filter(Number.isFinite);
    return ends.reduce((mean, end) => mean + end / ends.length, 0);
  }

  private extremes(): [number, number] {
    const { gradient, rise, fall } = this;
    let top = -Infinity;
    let bottom = Infinity;
    for (let point = 0; point < gradient.length; point++) {
      if (gradient[point] + rise[point] > top) top = gradient[point] + rise[point];
      if (gradient[point] + fall[point] < bottom) bottom = gradient[point] + fall[point];
    }
    return [top, bottom];
  }

  private place(point: number, coefficient: number): void {
    const { epsilon } = this;
    this.coefficients[point] = coefficient;
    this.rise[point] = coefficient >= this.upper[point] ? -Infinity : coefficient < 0 ? epsilon : -epsilon;
    this.fall[point] = coefficient <= this.lower[point] ? Infinity : coefficient > 0 ? -epsilon : epsilon;
    this.riser = -1;
  }
}
