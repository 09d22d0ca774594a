/** Where the solver stands. Every array has one entry for each variable. */
export interface Point {
  readonly coefficients: Float64Array;
  /** Of the loss alone. */
  readonly gradient: Float64Array;
  /** The penalty on a coefficient b is `lasso · penalty · |b| + ridge · (penalty · b)² / 2`. */
  readonly penalties: Float64Array;
  lasso: number;
  ridge: number;
  /** The sign that a coefficient has or is about to take, or 0 where the penalty has no corner. */
  readonly signs: Int8Array;
  /** The gradient of loss and penalty together, on that side of 0. */
  readonly slopes: Float64Array;
  /** The move to try next. */
  readonly step: Float64Array;
}

export function createPoint(penalties: Float64Array): Point {
  const zeros = (): Float64Array => new Float64Array(penalties.length);
  const signs = new Int8Array(penalties.length);
  return {
    coefficients: zeros(),
    gradient: zeros(),
    penalties,
    lasso: 0,
    ridge: 0,
    signs,
    slopes: zeros(),
    step: zeros(),
  };
}

/** The variables that may move, and how far each kind is from its optimality condition. */
export interface Survey {
  /** Those away from a corner. */
  readonly free: number[];
  readonly freeViolation: number;
  /** Those at 0 that would gain from leaving it. */
  readonly entering: number[];
  readonly enteringViolation: number;
}

/** Works out `signs` and `slopes` for the given variables. */
export function survey(point: Point, variables: readonly number[], tolerance: number): Survey {
  const { coefficients, gradient, penalties, lasso, ridge, signs, slopes } = point;
  const free: number[] = [];
  const entering: number[] = [];
  let freeViolation = 0;
  let enteringViolation = 0;
  for (const variable of variables) {
    const penalty = penalties[variable];
    const corner = lasso * penalty;
    const coefficient = coefficients[variable];
    const smooth = gradient[variable] + ridge * penalty * penalty * coefficient;
    const sign = corner === 0 ? 0 : (coefficient || -smooth) > 0 ? 1 : -1;
    const slope = smooth + sign * corner;
    signs[variable] = sign;
    slopes[variable] = slope;
    if (coefficient !== 0 || sign === 0) {
      free.push(variable);
      freeViolation = Math.max(freeViolation, Math.abs(slope));
    } else if (-sign * slope > tolerance) {
      entering.push(variable);
      enteringViolation = Math.max(enteringViolation, Math.abs(slope));
    }
  }
  return { free, freeViolation, entering, enteringViolation };
}
