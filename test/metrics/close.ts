import { expect } from "vitest";

/** Matches the same nesting of objects and arrays, with numbers equal to `digits` decimals. */
export function close(expected, digits = 10) {
  if (typeof expected === "number") return expect.closeTo(expected, digits);
  if (Array.isArray(expected)) return expected.map((value) => close(value, digits));
  if (typeof expected !== "object" || expected === null) return expected;
  return Object.fromEntries(Object.entries(expected).map(([key, value]) => [key, close(value, digits)]));
}
