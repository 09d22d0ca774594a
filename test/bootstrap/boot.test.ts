import { expect, test } from "vitest";
import { bootstrap, linear, logistic, readTable } from "../../src/index.ts";
import { variance } from "../../src/math/index.ts";
import boot from "../fixtures/bootstrap/boot.json" with { type: "json" };
import { close } from "../metrics/close.ts";
import { correlation } from "./correlation.ts";

const auto = await readTable("data/auto.csv");
const few = auto.filter((_, row) => row < 150);
const seen = [0, 0, 0, 0];
const balanced = auto.filter(({ origin }) => seen[origin]++ < 30);
const penguins = await readTable("data/penguins.csv");
const twoNumbers = (cars) => [
  correlation(cars.column("mpg"), cars.column("weight")),
  variance(cars.column("acceleration")),
];

test.each([
  ["statistic", twoNumbers, auto, { resamples: 999, seed: 7 }],
  ["jackknifed", twoNumbers, few, { resamples: 250, seed: 2 }],
  ["strata", twoNumbers, balanced, { resamples: 500, seed: 3, strata: "origin" }],
  ["groups", twoNumbers, auto, { resamples: 400, seed: 4, group: "year" }],
  ["linear", linear("mpg ~ horsepower + factor(origin)"), auto, { resamples: 1000 }],
  ["basis", linear("mpg ~ poly(weight, 2)", { weights: "acceleration" }), few, { resamples: 400, seed: 5 }],
  ["logistic", logistic("sex ~ bill_dep + body_mass"), penguins, { resamples: 700, seed: 6 }],
])("%s: every figure is boot's", async (name, subject, data, options) => {
  const { terms } = await bootstrap(subject, data, options);
  // The logistic fits stop at glm's default tolerance, and the fixture's at a stricter one.
  expect(terms).toMatchObject(close(boot[name], name === "logistic" ? 5 : 8));
});
