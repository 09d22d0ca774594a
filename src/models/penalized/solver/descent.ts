import type { Loss } from "../loss/loss.ts";
import { type Point, survey } from "./point.ts";
import { Stepper } from "./stepper.ts";

/** The largest breach of the optimality conditions that is let stand, as a share of a large gradient. */
const TOLERANCE = 1e-10;
/** What rounding leaves in a gradient, for each unit of the coefficients' total size. */
const ROUNDING = 1e-15;
const MOST_STEPS = 20_000;
const MOST_HALVINGS = 80;
const MOST_FAILURES = 3;
/** Armijo's share of the promised decrease that a step must deliver. */
const SUFFICIENT = 1e-4;
/** Below this share of the loss, a difference of two losses is mostly rounding. */
const RESOLUTION = 1e-9;

/** Minimises the penalised loss over a working set of variables, with the others held at 0. */
export class Descent {
  /** The loss at the point, without the penalty. */
  value: number;
  private readonly loss: Loss;
  private readonly point: Point;
  private readonly stepper: Stepper;
  private readonly before: { readonly coefficients: Float64Array; readonly gradient: Float64Array };

  constructor(loss: Loss, point: Point, hasRidge: boolean) {
    this.loss = loss;
    this.point = point;
    this.value = loss.moveTo(point.coefficients, [...loss.intercepts.keys()], point.gradient);
    this.stepper = new Stepper(loss, point, hasRidge);
    this.before = { coefficients: point.coefficients.slice(), gradient: point.gradient.slice() };
  }

  tolerance(working: readonly number[]): number {
    let size = 0;
    for (const variable of working) size += Math.abs(this.point.coefficients[variable]);
    return this.loss.gradientScale * (TOLERANCE + ROUNDING * size);
  }

  /** Catches up with coefficients that were set from outside. */
  jump(working: readonly number[]): void {
    this.value = this.loss.moveTo(this.point.coefficients, working, this.point.gradient);
  }

  /** Returns whether it converged. */
  run(working: readonly number[]): boolean {
    for (let steps = 0, failures = 0; steps < MOST_STEPS && failures < MOST_FAILURES; steps++) {
      const tolerance = this.tolerance(working);
      const found = survey(this.point, working, tolerance);
      const isSettled = found.freeViolation <= tolerance;
      if (isSettled && found.entering.length === 0) return true;
      // Most variables that seem to want in at a new penalty no longer do once the others have followed it.
      if (steps === 0 && !isSettled) found.entering.length = 0;
      if (this.advance(working, this.stepper.choose(found, steps))) continue;
      this.stepper.distrust();
      failures++;
    }
    return false;
  }

  release(): void {
    this.stepper.release();
  }

  /** Takes the step, halved until it lowers the objective, with no coefficient passing 0. Returns whether one did. */
  private advance(working: readonly number[], moved: readonly number[]): boolean {
    const { loss, point, before, stepper } = this;
    const { coefficients, gradient, signs, step } = point;
    for (const variable of working) {
      before.coefficients[variable] = coefficients[variable];
      before.gradient[variable] = gradient[variable];
    }
    for (let halvings = 0, share = 1; halvings < MOST_HALVINGS; halvings++, share /= 2) {
      for (const variable of moved) {
        const tried = before.coefficients[variable] + share * step[variable];
        coefficients[variable] = signs[variable] * tried < 0 ? 0 : tried;
      }
      const value = loss.moveTo(coefficients, working, gradient);
      if (!this.hasImproved(moved, value)) continue;
      this.value = value;
      if (!stepper.isExact) stepper.history.record(point, working, before.coefficients, before.gradient);
      return true;
    }
    for (const variable of moved) coefficients[variable] = before.coefficients[variable];
    loss.moveTo(coefficients, working, gradient);
    return false;
  }

  /** The change in the objective is what the slopes promised, plus what the loss and the ridge penalty bend away. */
  private hasImproved(moved: readonly number[], value: number): boolean {
    const { coefficients, gradient, penalties, ridge, slopes } = this.point;
    const { before, loss } = this;
    let promised = 0;
    let tangent = 0;
    let trapezoid = 0;
    let ridgeBend = 0;
    for (const variable of moved) {
      const move = coefficients[variable] - before.coefficients[variable];
      promised += slopes[variable] * move;
      tangent += before.gradient[variable] * move;
      trapezoid += ((gradient[variable] - before.gradient[variable]) * move) / 2;
      ridgeBend += (ridge * (penalties[variable] * move) ** 2) / 2;
    }
    const isResolved = !loss.isQuadratic && -promised > RESOLUTION * (loss.gradientScale + this.value);
    const lossBend = isResolved ? value - this.value - tangent : trapezoid;
    return promised < 0 && promised + lossBend + ridgeBend <= SUFFICIENT * promised;
  }
}
