import { identityMatrix, type Matrix, pickColumns, zeroMatrix } from "./matrix.ts";
import { applyQ, makeReflector } from "./qr.ts";
import { borrowWorkspace } from "./workspace.ts";

/** A = V·diag(values)·Vᵀ, with the values in descending order. */
export interface Eigen {
  readonly values: Float64Array;
  readonly vectors: Matrix;
}

interface Tridiagonal {
  readonly diagonal: Float64Array;
  /** Entry k couples k and k + 1. */
  readonly beside: Float64Array;
  readonly reflectors: Matrix;
}

/** Golub and Van Loan, Matrix Computations, algorithm 8.3.1. */
function tridiagonalize(matrix: Matrix): Tridiagonal {
  const size = matrix.rows;
  const diagonal = new Float64Array(size);
  const beside = new Float64Array(size);
  const reflectors = zeroMatrix(size, size);
  const update = size * size;
  borrowWorkspace(update + size, (workspace) => {
    const { values, dot, axpy } = workspace;
    values.set(matrix.values);
    for (let k = 0; k < size; k++) {
      diagonal[k] = values[k * size + k];
      const v = k * size + k + 1;
      const length = size - k - 1;
      const norm = Math.sqrt(dot(v, v, length));
      if (norm === 0) continue;
      beside[k] = makeReflector(workspace, v, length, norm);
      reflectors.values.set(values.subarray(v, v + length), v + size);
      for (let j = 0; j < length; j++) values[update + j] = dot(v + (j + 1) * size, v, length);
      axpy(-dot(update, v, length) / 2, v, update, length);
      for (let j = 0; j < length; j++) {
        axpy(-values[update + j], v, v + (j + 1) * size, length);
        axpy(-values[v + j], update, v + (j + 1) * size, length);
      }
    }
  });
  return { diagonal, beside, reflectors };
}

type Rotation = (k: number, cosine: number, sine: number) => void;

/** `Math.hypot` is slow, and needed only where the squares leave the range of doubles. */
function lengthOf(x: number, y: number): number {
  const square = x * x + y * y;
  return square > 1e-280 && square < Infinity ? Math.sqrt(square) : Math.hypot(x, y);
}

/** One implicit QR step with Wilkinson's shift on rows `first` to `last` (algorithm 8.3.2). */
function chaseBulge({ diagonal, beside }: Tridiagonal, first: number, last: number, onRotation: Rotation): void {
  const gap = (diagonal[last - 1] - diagonal[last]) / 2;
  const corner = beside[last - 1];
  const shift = diagonal[last] - corner * (corner / (gap + (gap < 0 ? -1 : 1) * Math.hypot(gap, corner)));
  let lead = diagonal[first] - shift;
  let bulge = beside[first];
  for (let k = first; k < last; k++) {
    const radius = lengthOf(lead, bulge);
    const cosine = radius === 0 ? 1 : lead / radius;
    const sine = radius === 0 ? 0 : -bulge / radius;
    if (k > first) beside[k - 1] = radius;
    const difference = diagonal[k] - diagonal[k + 1];
    const moved = sine * (sine * difference + 2 * cosine * beside[k]);
    diagonal[k] -= moved;
    diagonal[k + 1] += moved;
    beside[k] = cosine * sine * difference + (cosine * cosine - sine * sine) * beside[k];
    lead = beside[k];
    bulge = -sine * beside[k + 1];
    beside[k + 1] *= cosine;
    onRotation(k, cosine, sine);
  }
}

/** Convergence is cubic, so only NaN in the matrix can use these up. */
const MOST_STEPS_PER_VALUE = 50;

function diagonalize(tridiagonal: Tridiagonal, onRotation: Rotation): void {
  const { diagonal, beside } = tridiagonal;
  const isCoupled = (k: number): boolean =>
    Math.abs(beside[k]) > Number.EPSILON * (Math.abs(diagonal[k]) + Math.abs(diagonal[k + 1]));
  for (let last = diagonal.length - 1; last > 0; last--) {
    for (let step = 0; step < MOST_STEPS_PER_VALUE && isCoupled(last - 1); step++) {
      let first = last - 1;
      while (first > 0 && isCoupled(first - 1)) first--;
      chaseBulge(tridiagonal, first, last, onRotation);
    }
    beside[last - 1] = 0;
  }
}

/** The positions of the values, from the largest value down. */
export function descendingOrder(values: Float64Array): number[] {
  return Array.from(values.keys()).sort((first, second) => values[second] - values[first]);
}

/** The eigenvalues and eigenvectors of a symmetric matrix. */
export function symmetricEigen(matrix: Matrix): Eigen {
  const size = matrix.rows;
  const tridiagonal = tridiagonalize(matrix);
  const basis = applyQ(tridiagonal.reflectors, identityMatrix(size));
  borrowWorkspace(size * size, ({ values, rotate }) => {
    values.set(basis.values);
    diagonalize(tridiagonal, (k, cosine, sine) => rotate(k * size, (k + 1) * size, cosine, sine, size));
    basis.values.set(values.subarray(0, size * size));
  });
  const order = descendingOrder(tridiagonal.diagonal);
  return { values: Float64Array.from(order, (k) => tridiagonal.diagonal[k]), vectors: pickColumns(basis, order) };
}

/** The eigenvalues alone, in descending order. */
export function symmetricEigenvalues(matrix: Matrix): Float64Array {
  const tridiagonal = tridiagonalize(matrix);
  diagonalize(tridiagonal, () => {});
  return tridiagonal.diagonal.sort().reverse();
}
