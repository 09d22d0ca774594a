import fc from "fast-check";
import { expect, test } from "vitest";
import { allRows } from "../../src/common/index.ts";
import { designMatrix, designOf, hasGaps } from "../../src/formula/index.ts";
import { linear, table } from "../../src/index.ts";
import { prepareFit } from "../../src/learner/index.ts";

test("a gap is found in any place of a column of any length", () => {
  for (let length = 1; length < 14; length++) {
    expect(hasGaps(new Float64Array(length).fill(Number.MAX_VALUE))).toBe(false);
    for (let place = 0; place < length; place++) {
      for (const gap of [Number.NaN, Infinity, -Infinity]) {
        expect(hasGaps(new Float64Array(length).fill(gap, place, place + 1))).toBe(true);
      }
    }
  }
});

const COUNT = 100;
const numbers = (step: number) => Array.from({ length: COUNT }, (_, row) => Math.sin(step * (row + 1)));
const data = table({
  ...Object.fromEntries([..."yabcdefhij"].map((name, index) => [name, numbers(index + 1)])),
  g: numbers(20).map((value) => (value > 0 ? "up" : "down")),
});
const prepare = (rows: Int32Array) =>
  prepareFit(linear("y ~ a + b + c + d + e + g + f + h + i + j + a:b").spec, data, rows, { seed: 1 });

test("the design of many scattered rows is that of each row alone", () => {
  const { frame } = prepare(allRows(COUNT)).training;
  const design = designOf(frame.layout);
  const property = fc.property(fc.int32Array({ min: 0, max: COUNT - 1, minLength: 60, maxLength: 90 }), (rows) => {
    const alone = Array.from(rows, (row) => designMatrix(design, frame, Int32Array.of(row)));
    const expected = design.columns.flatMap((_, column) => alone.map((values) => values[column]));
    expect([...designMatrix(design, frame, rows)]).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test("the response follows the order of the rows, also when all are used", () => {
  expect([...prepare(allRows(COUNT).reverse()).training.response]).toEqual(numbers(1).reverse());
});
