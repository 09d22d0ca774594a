import { readFileSync } from "node:fs";
import { expect } from "vitest";

export const fixture = (name) => JSON.parse(readFileSync(`test/fixtures/regression/${name}.json`, "utf8"));

export const pluck = (rows, key) => rows.map((row) => row[key]);

/** Numbers agree to a relative tolerance, and `null` only with `null`. Lists may nest. */
export function expectClose(actual, expected, tolerance = 1e-9, floor = 0) {
  if (Array.isArray(expected) || ArrayBuffer.isView(expected)) {
    expect(actual).toHaveLength(expected.length);
    for (const [index, value] of expected.entries()) expectClose(actual[index], value, tolerance, floor);
  } else if (expected === null || actual === null) expect(actual).toBe(expected);
  else
    expect(Math.abs(actual - expected), `${actual} against ${expected}`).toBeLessThanOrEqual(
      tolerance * (Math.abs(expected) + floor),
    );
}
