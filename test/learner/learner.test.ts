import { expect, test } from "vitest";
import { forest, linear, table } from "../../src/index.ts";

const rows = [{ x: 1, y: 2 }];

test.each([[rows], [table(rows)], [{ data: rows }]])("data given to a learner is sent on to fit (%#)", (data) => {
  expect(() => linear("y ~ x", data)).toThrow("linear takes no data. Write await linear(formula).fit(data).");
});

test("a run option given to a learner is sent on to fit", () => {
  expect(() => forest("y ~ x", { trees: 10, seed: 2 })).toThrow("Write fit(data, { seed }).");
});
