import fc from "fast-check";
import { expect, test } from "vitest";
import {
  applyQ,
  blocksOf,
  borrowWorkspace,
  cholesky,
  createWorkspace,
  crossProduct,
  identityMatrix,
  invertUpper,
  multiply,
  outerSquare,
  pickColumns,
  pivotedQr,
  solveCholesky,
  svd,
  symmetricEigen,
  symmetricEigenvalues,
  transpose,
  triangularFactor,
  zeroMatrix,
} from "../../src/math/algebra/index.ts";

const runs = { seed: 1, numRuns: 60 };

function filled(rows, columns, seed) {
  const values = Float64Array.from({ length: rows * columns }, (_, index) => Math.sin((seed + index) ** 2));
  return { rows, columns, values };
}

const matrices = (mostRows, mostColumns) =>
  fc
    .tuple(fc.integer({ min: 1, max: mostRows }), fc.integer({ min: 1, max: mostColumns }), fc.nat(1000))
    .map(([rows, columns, seed]) => filled(rows, columns, seed + 1));

function plainProduct(a, b) {
  const product = zeroMatrix(a.rows, b.columns);
  for (let j = 0; j < b.columns; j++) {
    for (let k = 0; k < a.columns; k++) {
      for (let i = 0; i < a.rows; i++)
        product.values[j * a.rows + i] += a.values[k * a.rows + i] * b.values[j * b.rows + k];
    }
  }
  return product;
}

const square = (matrix) => plainProduct(transpose(matrix), matrix);
const scaled = (matrix, factors) => ({
  ...matrix,
  values: matrix.values.map((value, index) => value * factors[Math.floor(index / matrix.rows)]),
});

function expectSame(actual, expected) {
  expect([actual.rows, actual.columns]).toEqual([expected.rows, expected.columns]);
  const gap = expected.values.reduce((most, value, index) => Math.max(most, Math.abs(value - actual.values[index])), 0);
  expect(gap).toBeLessThan(1e-10);
}

test("products equal the plain triple loop at every edge of a tile or block", () => {
  fc.assert(
    fc.property(matrices(300, 21), fc.integer({ min: 1, max: 11 }), (a, columns) => {
      const b = filled(a.columns, columns, 5);
      expectSame(multiply(a, b), plainProduct(a, b));
      expectSame(multiply(transpose(a), a), square(a));
      expectSame(crossProduct(a.rows, a.columns, blocksOf(a)), square(a));
      expectSame(square(triangularFactor(a.rows, a.columns, blocksOf(a))), square(a));
    }),
    runs,
  );
});

test("Cholesky solves and inverts, and refuses a singular matrix", () => {
  const matrix = square(filled(60, 13, 1));
  const factor = cholesky(matrix);
  expectSame(square(factor), matrix);
  expectSame(plainProduct(outerSquare(invertUpper(factor)), matrix), identityMatrix(13));
  const b = filled(13, 1, 2);
  expectSame(plainProduct(matrix, { ...b, values: solveCholesky(factor, b.values) }), b);
  expect(cholesky(square(pickColumns(filled(9, 2, 1), [0, 1, 0])), 1e-12)).toBeUndefined();
});

test("QR sets aside the later of two equal columns", () => {
  const matrix = pickColumns(filled(20, 3, 1), [0, 1, 0, 2]);
  const { rank, order, r, reflectors } = pivotedQr(matrix);
  expect([rank, ...order]).toEqual([3, 0, 1, 3, 2]);
  expectSame(applyQ(reflectors, r), pickColumns(matrix, order));
});

test("eigenvectors are orthonormal and rebuild the matrix", () => {
  fc.assert(
    fc.property(matrices(30, 25), (a) => {
      const matrix = square(a);
      const { values, vectors } = symmetricEigen(matrix);
      expectSame(square(vectors), identityMatrix(a.columns));
      expectSame(plainProduct(scaled(vectors, values), transpose(vectors)), matrix);
      expect(symmetricEigenvalues(matrix)).toEqual(values);
    }),
    runs,
  );
});

test("singular vectors are orthonormal and rebuild the matrix, of any shape and rank", () => {
  fc.assert(
    fc.property(matrices(30, 25), fc.boolean(), (a, repeats) => {
      const matrix = repeats ? pickColumns(a, [0, ...Array(a.columns).keys(), 0]) : a;
      const { u, values, v } = svd(matrix);
      expectSame(square(u), identityMatrix(values.length));
      expectSame(square(v), identityMatrix(values.length));
      expectSame(plainProduct(scaled(u, values), transpose(v)), matrix);
      expect(values).toEqual(values.toSorted().reverse());
    }),
    runs,
  );
});

test("nested borrowers get different memory, and an oversized workspace is refused", () => {
  borrowWorkspace(8, (outer) =>
    borrowWorkspace(8, (inner) => expect(inner.values.buffer).not.toBe(outer.values.buffer)),
  );
  expect(() => createWorkspace(2 ** 30)).toThrow(/Use fewer columns/);
});
