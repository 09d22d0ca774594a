import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { readTable, table } from "../../src/table/index.ts";

export const reference = JSON.parse(readFileSync("test/fixtures/unsupervised/reference.json", "utf8"));
export const wine = await readTable("data/wine.csv");
export const dataOf = (name) => (name === "wine" ? wine : table(reference.tables[name]));

export function expectClose(actual, expected, tolerance = 1e-10) {
  const [found, wanted] = [[actual].flat(2), [expected].flat(2)];
  expect(found.length).toBe(wanted.length);
  for (const [index, value] of wanted.entries()) {
    expect(Math.abs(found[index] - value), `entry ${index}`).toBeLessThanOrEqual(tolerance * (1 + Math.abs(value)));
  }
}
