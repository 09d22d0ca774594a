import type { Loss } from "../loss/loss.ts";
import { Factor } from "./factor.ts";
import { History, type Secant } from "./history.ts";
import type { Point, Survey } from "./point.ts";

const MOST_FACTORED = 4000;
/** With a ridge penalty and more variables than this, the factor is used only once the diagonal has proved slow. */
const ALWAYS_FACTORED = 400;
/** About how many steps a fresh factor takes to converge. Only those beyond count against an old one. */
const FRESH_STEPS = 3;
const DIAGONAL_STEPS = 40;

/**
 * Chooses steps. With a Cholesky factor it is an active-set Newton method, exact for the Gaussian lasso. Elsewhere the
 * factor ages, and is renewed once the steps lost to its age have cost as much as a new one. Where a factor would be
 * too large, the diagonal stands in for it, as in OWL-QN (Andrew and Gao, 2007).
 */
export class Stepper {
  readonly history = new History();
  private readonly loss: Loss;
  private readonly point: Point;
  private readonly factor: Factor;
  private factoredRidge = 0;
  private lostSteps = Infinity;
  private diagonalWasSlow = false;
  private usesFactor = true;

  constructor(loss: Loss, point: Point, hasRidge: boolean) {
    const { length } = point.coefficients;
    this.loss = loss;
    this.point = point;
    this.factor = new Factor(
      loss,
      length,
      Math.min(length + 1, MOST_FACTORED, hasRidge ? Infinity : 2 * loss.rank + 8),
    );
  }

  /** Whether the last step came from the true curvature, so that there is nothing to learn from it. */
  get isExact(): boolean {
    return this.usesFactor && this.loss.isQuadratic && this.factoredRidge === this.point.ridge;
  }

  /** Forgets what is known of the curvature. */
  distrust(): void {
    this.lostSteps = Infinity;
    this.history.clear();
  }

  /** Writes the point's `step`, and returns the variables that it moves. `stepsTaken` counts those for this penalty. */
  choose(survey: Survey, stepsTaken: number): readonly number[] {
    const count = survey.free.length + survey.entering.length;
    const cost = this.loss.factorCost(count);
    if (!this.usesFactor && stepsTaken > DIAGONAL_STEPS + cost) this.diagonalWasSlow = true;
    const isWorthwhile = count <= ALWAYS_FACTORED || this.point.ridge === 0 || this.diagonalWasSlow;
    this.usesFactor = isWorthwhile && survey.free.length < this.factor.capacity;
    if (!this.usesFactor) {
      this.lostSteps = Infinity;
      return this.stepByDiagonal([...survey.free, ...survey.entering]);
    }
    if (stepsTaken >= FRESH_STEPS && !this.isExact) this.lostSteps++;
    if (this.lostSteps > cost || this.point.ridge > this.factoredRidge) this.renew();
    this.admit(survey);
    return this.isExact || this.history.isEmpty || !this.stepWithHistory() ? this.walk() : this.factor.variables;
  }

  release(): void {
    this.factor.release();
  }

  private renew(): void {
    this.loss.freeze();
    this.factor.clear();
    this.history.clear();
    this.factoredRidge = this.point.ridge;
    this.lostSteps = 0;
  }

  /** Brings the factor to the free variables and the entering ones, the keenest first and equals in the design's order. */
  private admit({ free, freeViolation, entering }: Survey): void {
    const { factor } = this;
    const { coefficients, penalties, signs, slopes } = this.point;
    const ridgeOf = (variable: number): number => this.factoredRidge * penalties[variable] ** 2;
    for (let index = factor.variables.length - 1; index >= 0; index--) {
      const variable = factor.variables[index];
      if (coefficients[variable] === 0 && this.point.lasso * penalties[variable] > 0) factor.remove(index);
    }
    for (const variable of free) if (!factor.holds[variable]) factor.add(variable, ridgeOf(variable), true);
    const keenness = (variable: number): number => Math.fround(-signs[variable] * slopes[variable]);
    const keenest = entering.toSorted((first, second) => keenness(second) - keenness(first) || first - second);
    let admitted = 0;
    for (const variable of keenest.slice(0, 8 + free.length))
      if (factor.add(variable, ridgeOf(variable), false)) admitted++;
    // One that depends on the others can only take the place of one of them, which is worth trying once they have settled.
    if (admitted === 0 && keenest.length > 0 && keenness(keenest[0]) > 10 * freeViolation) {
      factor.add(keenest[0], ridgeOf(keenest[0]), true);
    }
  }

  /**
   * Follows Newton's step until a coefficient reaches 0, leaves that one there, and goes on with the rest
   * (Lawson and Hanson, 1974). A share t of the way along, the model's gradient is (1 − t) times what it was.
   */
  private walk(): readonly number[] {
    const { coefficients, signs, slopes, step } = this.point;
    const { variables, vector } = this.factor;
    const moved = variables.slice();
    for (const variable of variables) step[variable] = 0;
    for (let remaining = 1; ; ) {
      for (let index = 0; index < variables.length; index++) vector[index] = -remaining * slopes[variables[index]];
      this.factor.solve();
      let share = 1;
      let blocking = -1;
      for (let index = 0; index < variables.length; index++) {
        const variable = variables[index];
        if (signs[variable] * vector[index] >= 0) continue;
        const reach = Math.max(0, -(coefficients[variable] + step[variable]) / vector[index]);
        if (reach > share) continue;
        share = reach;
        blocking = index;
      }
      for (let index = 0; index < variables.length; index++) step[variables[index]] += share * vector[index];
      if (blocking < 0) return moved;
      step[variables[blocking]] = -coefficients[variables[blocking]];
      this.factor.remove(blocking);
      remaining *= 1 - share;
    }
  }

  /** False if the step would change a sign, which is `walk`'s to handle. */
  private stepWithHistory(): boolean {
    const { coefficients, signs, step } = this.point;
    const { variables, vector } = this.factor;
    this.history.direct(this.point, variables, () => {
      for (let index = 0; index < variables.length; index++) vector[index] = step[variables[index]];
      this.factor.solve();
      for (let index = 0; index < variables.length; index++) step[variables[index]] = vector[index];
    });
    return variables.every((variable) => signs[variable] * (coefficients[variable] + step[variable]) >= 0);
  }

  private stepByDiagonal(variables: readonly number[]): readonly number[] {
    const { penalties, ridge, step } = this.point;
    const diagonal = (variable: number): number => this.loss.gradientScale + ridge * penalties[variable] ** 2;
    const scaleFrom = ({ move, change }: Secant): number => {
      let product = 0;
      let square = 0;
      for (const variable of variables) {
        product += move[variable] * change[variable];
        square += change[variable] ** 2 / diagonal(variable);
      }
      return product / square;
    };
    this.history.direct(this.point, variables, (last) => {
      const scale = last ? scaleFrom(last) : 1;
      for (const variable of variables) step[variable] *= scale / diagonal(variable);
    });
    return variables;
  }
}
