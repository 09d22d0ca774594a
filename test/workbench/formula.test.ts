import { expect, test } from "vitest";
import { readTable } from "../../src/index.ts";
import { formulaFor } from "../../src/workbench/engine/choices.ts";

const cars = await readTable("data/auto.csv");
const measures = ["cylinders", "displacement", "horsepower", "weight", "acceleration", "year", "origin"];

test.each([
  ["the usual columns", ["mpg", ...measures], {}, "mpg ~ ."],
  ["all but one", measures.slice(1), {}, "mpg ~ . - cylinders"],
  ["an identifier too", [...measures, "name"], {}, "mpg ~ . + name"],
  ["a few", ["weight", "year"], {}, "mpg ~ weight + year"],
  ["a column that also has a role", ["weight", "year"], { time: "year" }, "mpg ~ weight"],
])("ticking %s", (_, predictors, options, formula) => {
  expect(formulaFor(cars, { response: "mpg", predictors, options })).toBe(formula);
});

test("ticking nothing is refused", () => {
  expect(() => formulaFor(cars, { response: "mpg", predictors: ["mpg"], options: {} })).toThrow("Tick at least one");
});
