import { readTable } from "../../src/index.ts";

export { default as r } from "../fixtures/validation/r.json" with { type: "json" };
export { close } from "../metrics/close.ts";

export const cars = await readTable("data/auto.csv");
export const penguins = await readTable("data/penguins.csv");

export const degrees = (most, response = "mpg", predictor = "horsepower") =>
  Array.from({ length: most }, (_, index) => `${response} ~ poly(${predictor}, ${index + 1})`);

export const sequence = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A metric of the user's own, which equals "mae". */
export const ownError = {
  name: "own",
  direction: "minimize",
  score: ({ actual, predicted }) =>
    actual.reduce((sum, value, row) => sum + Math.abs(value - predicted[row]), 0) / actual.length,
};
