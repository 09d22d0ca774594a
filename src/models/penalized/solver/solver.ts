import type { Loss } from "../loss/loss.ts";
import { Descent } from "./descent.ts";
import { Guide } from "./guide.ts";
import { createPoint, type Point } from "./point.ts";

export interface Penalty {
  readonly alpha: number;
  readonly standardize: boolean;
}

/** The fit at one lambda, in the data's units. */
export interface Solution {
  readonly lambda: number;
  /** For each output, the linear predictor at the columns' centres. */
  readonly intercepts: Float64Array;
  /** The slopes that are not 0, and where each belongs: `output * width + column`. */
  readonly places: Int32Array;
  readonly slopes: Float64Array;
  /** The share of the null deviance that it explains. */
  readonly devianceRatio: number;
  readonly converged: boolean;
}

/** No lambda makes ridge coefficients 0, so glmnet starts its path as if alpha were this. */
const LEAST_ALPHA = 1e-3;
/** A lambda far below the last is approached in strides of this ratio, for as long as sparsity is at stake. */
const STRIDE = 0.4;
const LOWEST_STRIDE = 1e-7;

/** Solves for one lambda after another, from large to small, each from the last one's solution. */
export class Solver {
  /** Where glmnet's path starts: the least lambda at which every slope is 0. */
  readonly largestLambda: number;
  private readonly loss: Loss;
  private readonly alpha: number;
  private readonly point: Point;
  private readonly descent: Descent;
  private readonly nullValue: number;
  private readonly wideRidge?: { readonly guide: Guide; readonly solver: Solver };
  private working: number[];
  /** The slopes at 0 that are near to leaving it. */
  private near: number[];
  private lambda: number;
  private converged: boolean;

  constructor(loss: Loss, { alpha, standardize }: Penalty) {
    const { factors, spreads } = loss.scaling;
    const penalties = new Float64Array(loss.outputs * (factors.length + 1));
    for (let variable = 0; variable < penalties.length; variable++) {
      const column = variable % (factors.length + 1);
      if (column === factors.length || factors[column] === 0) continue;
      penalties[variable] = factors[column] * (standardize ? spreads[column] : 1);
    }
    this.loss = loss;
    this.alpha = alpha;
    this.point = createPoint(penalties);
    const { coefficients, gradient } = this.point;
    for (const [variable, start] of loss.intercepts) coefficients[variable] = start;
    this.working = [...loss.intercepts.keys()];
    this.descent = new Descent(loss, this.point, alpha < 1);
    this.converged = this.descent.run(this.working);
    this.nullValue = this.descent.value;
    this.near = loss.screen(this.point);
    let steepest = 0;
    for (const variable of this.near) steepest = Math.max(steepest, Math.abs(gradient[variable]) / penalties[variable]);
    this.largestLambda = this.lambda = (steepest * loss.response.unit) / Math.max(alpha, LEAST_ALPHA);
    const guide = alpha === 0 ? Guide.of(loss, penalties) : undefined;
    this.wideRidge = guide && { guide, solver: new Solver(guide.reduced, { alpha, standardize: false }) };
  }

  /** Takes one stride towards a distant lambda. Returns false once it is near enough to `solve`. */
  approach(lambda: number): boolean {
    const next = STRIDE * this.lambda;
    if (this.alpha === 0 || next <= Math.max(lambda, LOWEST_STRIDE * this.largestLambda)) return false;
    this.moveTo(next);
    return true;
  }

  solve(lambda: number): Solution {
    this.moveTo(lambda);
    const { outputs, response, scaling } = this.loss;
    const { coefficients } = this.point;
    const width = scaling.factors.length;
    const active = this.working.filter((variable) => coefficients[variable] !== 0 && variable % (width + 1) < width);
    const places = new Int32Array(active.length);
    const slopes = new Float64Array(active.length);
    for (let index = 0; index < active.length; index++) {
      const variable = active[index];
      places[index] = variable - Math.floor(variable / (width + 1));
      slopes[index] = coefficients[variable] * scaling.factors[variable % (width + 1)] * response.unit;
    }
    const intercepts = new Float64Array(outputs).map(
      (_zero, k) => response.centre + coefficients[k * (width + 1) + width],
    );
    const devianceRatio = this.nullValue > 0 ? Math.min(1, Math.max(0, 1 - this.descent.value / this.nullValue)) : 0;
    return { lambda, intercepts, places, slopes, devianceRatio, converged: this.converged };
  }

  release(): void {
    this.wideRidge?.solver.release();
    this.descent.release();
    this.loss.release();
  }

  /** Works on the variables that the strong rule keeps (Tibshirani et al., 2012), then on any that it wrongly left out. */
  private moveTo(lambda: number): void {
    const { point, loss, alpha } = this;
    point.lasso = (lambda * alpha) / loss.response.unit;
    point.ridge = (lambda * (1 - alpha)) / loss.response.unit;
    const strong = Math.max(0.8 * point.lasso, ((2 * lambda - this.lambda) * alpha) / loss.response.unit);
    this.lambda = lambda;
    let threshold = Math.min(strong, point.lasso);
    do {
      this.working = this.variablesPassing(threshold);
      if (this.wideRidge) {
        this.wideRidge.guide.propose(this.wideRidge.solver.solve(lambda), this.working, point);
        this.descent.jump(this.working);
      }
      this.converged = this.descent.run(this.working);
      this.near = loss.screen(point);
      threshold = 0.95 * point.lasso;
    } while (this.converged && this.isBreached());
  }

  private variablesPassing(threshold: number): number[] {
    const { coefficients, gradient, penalties } = this.point;
    const variables = this.working.filter((variable) => coefficients[variable] !== 0 || penalties[variable] === 0);
    for (const variable of this.near) {
      if (Math.abs(gradient[variable]) >= threshold * penalties[variable]) variables.push(variable);
    }
    return variables;
  }

  private isBreached(): boolean {
    const { gradient, penalties, lasso } = this.point;
    // Twice the descent's own, so that a last bit of difference cannot send the two back and forth.
    const tolerance = 2 * this.descent.tolerance(this.working);
    return this.near.some((variable) => Math.abs(gradient[variable]) > lasso * penalties[variable] + tolerance);
  }
}
