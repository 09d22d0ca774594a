import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { designOf } from "../../src/formula/index.ts";
import { replay } from "../../src/learner/pipeline/index.ts";
import { designColumns, prepared } from "../pipeline/support.ts";

const file = process.env.FOLDWISE_DESIGNS ?? "test/fixtures/formula/designs.json";
const { tables, beyond, cases } = JSON.parse(readFileSync(file, "utf8"));

function expectSums(columns, expected) {
  for (const [index, column] of columns.entries()) {
    const sum = column.reduce((total, value, row) => total + value * Math.sin(row + 1), 0);
    expect(Math.abs(sum - expected[index]), `column ${index}`).toBeLessThan(1e-10 * (1 + Math.abs(expected[index])));
  }
}

test.each(cases)("model.matrix of $formula", ({ table, formula, ...expected }) => {
  const { pipeline, training } = prepared(formula, tables[table]);
  expect(pipeline.layout.terms.map(({ label }) => label)).toEqual(expected.terms);
  expect(designOf(pipeline.layout).names).toEqual(expected.names);
  expect(pipeline.layout.intercept).toBe(expected.intercept);
  expect(training.rows.length).toBe(expected.rowCount);
  expectSums(designColumns(training.frame, training.rows), expected.sums);
  expectSums(designColumns(replay(pipeline, beyond)), expected.beyondSums);
});
