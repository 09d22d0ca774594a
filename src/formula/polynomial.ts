import { allocate } from "../common/index.ts";
import { mapValues } from "./expression.ts";
import { MOST_ADDED_COLUMNS } from "./limits.ts";

/**
 * Orthonormal polynomials by their three-term recurrence:
 * p₀ = 1 / norms[0], and pₖ₊₁ = ((x − centers[k]) pₖ − norms[k] pₖ₋₁) / norms[k + 1].
 */
export interface Recurrence {
  readonly centers: readonly number[];
  readonly norms: readonly number[];
}

export interface Polynomial {
  readonly kind: "polynomial";
  readonly degree: number;
  /** For each feature, the degree of each operand in it. Degree 0 contributes the factor 1. */
  readonly powers: readonly (readonly number[])[];
  /** One for each operand, or none for raw powers. */
  readonly recurrences: readonly Recurrence[];
}

/** Each way to give `count` variables a total degree from 1 to `degree`, the first changing fastest. */
export function powersUpTo(degree: number, count: number): number[][] | undefined {
  let size = 1;
  for (let variable = 1; variable <= count; variable++) size *= (degree + variable) / variable;
  if (size > MOST_ADDED_COLUMNS) return undefined;
  const all: number[][] = [];
  const powers = new Array<number>(count).fill(0);
  for (let total = 0, place = 0; place < count; ) {
    if (total < degree) {
      powers[place]++;
      total++;
      all.push([...powers]);
      place = 0;
    } else {
      total -= powers[place];
      powers[place++] = 0;
    }
  }
  return all;
}

/** Whether there are more than `count` distinct values. */
export function hasMoreDistinct(values: Float64Array, count: number): boolean {
  const seen = new Set<number>();
  for (let index = 0; index < values.length && seen.size <= count; index++) seen.add(values[index]);
  return seen.size > count;
}

/** Stieltjes' procedure. The values must have more than `degree` distinct ones. */
export function learnRecurrence(values: Float64Array, degree: number): Recurrence {
  const centers: number[] = [];
  const norms = [Math.sqrt(values.length)];
  let previous = new Float64Array(values.length);
  let current = new Float64Array(values.length).fill(1 / norms[0]);
  for (let order = 0; order < degree; order++) {
    // Summed about one of the values, so that a large offset costs no digits.
    let shift = 0;
    for (let row = 0; row < values.length; row++) shift += (values[row] - values[0]) * current[row] * current[row];
    const center = values[0] + shift;
    let squares = 0;
    for (let row = 0; row < values.length; row++) {
      previous[row] = (values[row] - center) * current[row] - norms[order] * previous[row];
      squares += previous[row] * previous[row];
    }
    const norm = Math.sqrt(squares);
    for (let row = 0; row < values.length; row++) previous[row] /= norm;
    [previous, current] = [current, previous];
    centers.push(center);
    norms.push(norm);
  }
  return { centers, norms };
}

function orthogonalColumns(values: Float64Array, { centers, norms }: Recurrence): Float64Array[] {
  let previous: Float64Array = new Float64Array(values.length);
  let current: Float64Array = new Float64Array(values.length).fill(1 / norms[0]);
  return centers.map((center, order) => {
    const next = allocate<Float64Array>(Float64Array, values.length);
    for (let row = 0; row < values.length; row++) {
      next[row] = ((values[row] - center) * current[row] - norms[order] * previous[row]) / norms[order + 1];
    }
    [previous, current] = [current, next];
    return next;
  });
}

function rawColumns(values: Float64Array, degree: number): Float64Array[] {
  const columns = [values];
  for (let power = 2; power <= degree; power++) {
    columns.push(mapValues(values, power === 2 ? (value) => value * value : (value) => value ** power));
  }
  return columns;
}

export function polynomialColumns(basis: Polynomial, operands: readonly Float64Array[]): Float64Array[] {
  const byDegree = operands.map((values, operand) =>
    basis.recurrences.length > 0
      ? orthogonalColumns(values, basis.recurrences[operand])
      : rawColumns(values, basis.degree),
  );
  return basis.powers.map((powers) =>
    powers
      .flatMap((power, operand) => (power > 0 ? [byDegree[operand][power - 1]] : []))
      .reduce((product, factor) => mapValues(product, (value, row) => value * factor[row])),
  );
}
