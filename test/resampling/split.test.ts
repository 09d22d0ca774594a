import fc from "fast-check";
import { expect, it } from "vitest";
import { split } from "../../src/resampling/index.ts";
import r from "../fixtures/resampling/r.json" with { type: "json" };

const rowsOf = (count, make = () => ({})) => Array.from({ length: count }, (_, x) => ({ x, ...make(x) }));

it("picks R's rows in R's order, and leaves the rest in the table's", () => {
  const { train, test, rows } = split(rowsOf(103), { train: 0.8, seed: 10 });
  expect(train.column("x")).toEqual(r.split);
  expect(test.column("x")).toEqual([...Array(103).keys()].filter((row) => !r.split.includes(row)));
  expect(rows).toEqual({ train: train.column("x"), test: test.column("x") });
});

it("takes shares or counts, for two parts or three", () => {
  expect(String(split(rowsOf(90), { train: 0.7 }))).toBe("train: 63 rows, test: 27 rows");
  expect(String(split(rowsOf(90), { trainCount: 1 }))).toBe("train: 1 row, test: 89 rows");
  expect(String(split(rowsOf(100), { validation: 0.2 }))).toBe("train: 60 rows, validation: 20 rows, test: 20 rows");
  const { rows } = split(rowsOf(30), { train: 0.5, validationCount: 4 });
  expect([...rows.train, ...rows.validation, ...rows.test].sort((a, b) => a - b)).toEqual([...Array(30).keys()]);
});

it("gives each stratum its share, to within about a row", () => {
  const labels = fc.array(fc.constantFrom("a", "a", "b", "c", null), { minLength: 10, maxLength: 80 });
  const property = fc.property(labels, fc.nat(), (y, seed) => {
    const { train } = split(
      y.map((label) => ({ label })),
      { train: 0.7, strata: "label", seed },
    );
    expect(train.rowCount).toBe(Math.floor((7 * y.length) / 10));
    for (const label of new Set(y)) {
      const count = (values) => values.filter((value) => value === label).length;
      expect(Math.abs(count(train.column("label")) - (count(y) * train.rowCount) / y.length)).toBeLessThan(1.5);
    }
  });
  fc.assert(property, { seed: 1 });
});

it("stratifies a measurement by its quartiles", () => {
  const { test } = split(rowsOf(100), { strata: "x" });
  expect([0, 1, 2, 3].map((quarter) => test.column("x").filter((x) => Math.floor(x / 25) === quarter).length)).toEqual([
    5, 5, 5, 5,
  ]);
});

it("keeps groups whole, and tests on the latest times", () => {
  const data = rowsOf(50, (x) => ({ g: `g${x % 10}`, day: new Date(Date.UTC(2024, 0, 10 - (x % 10))) }));
  const { train, test } = split(data, { group: "g" });
  expect([new Set(train.column("g")).size, new Set(test.column("g")).size, test.rowCount]).toEqual([8, 2, 10]);
  expect(new Set(split(data, { time: "day" }).test.column("g"))).toEqual(new Set(["g0", "g1"]));
});

it("refuses an empty part, and sizes given twice", () => {
  expect(() => split(rowsOf(1))).toThrow("leaves one empty");
  expect(() => split(rowsOf(10), { train: 0.8, validation: 0.2 })).toThrow("parts of 8 and 2 and 0");
  expect(() => split(rowsOf(10), { train: 0.5, trainCount: 5 })).toThrow("not both");
  expect(() =>
    split(
      rowsOf(10, () => ({ g: 1 })),
      { group: "g" },
    ),
  ).toThrow("1 distinct group");
});
