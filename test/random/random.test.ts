import { describe, expect, it } from "vitest";
import { fastRandom, hashSeed, normalQuantile, random } from "../../src/math/index.ts";
import r from "../fixtures/random/r.json" with { type: "json" };
import { close } from "../metrics/close.ts";

const fromOne = (indices) => indices.map((index) => index + 1);

describe("random", () => {
  it.each(["rejection", "rounding"])("follows one stream of R's through every kind of draw (%s)", (sampler) => {
    const stream = random(2024, { sampler });
    const expected = r[sampler];
    expect(stream.uniform(700).slice(694)).toEqual(expected.uniform);
    expect(stream.normal(6, { mean: 10, sd: 2 })).toEqual(close(expected.normal, 13));
    expect(fromOne(stream.sample(1))).toEqual([expected.one]);
    expect(stream.shuffle([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12])).toEqual(expected.permutation);
    expect(fromOne(stream.sample(70000, 5))).toEqual(expected.few);
    expect(fromOne(stream.sample(32769, 5, { replace: true }))).toEqual(expected.replaced);
    expect(fromOne(stream.sample(1e7 + 1, 20000).slice(-5))).toEqual(expected.sparse);
    expect(stream.uniform()).toBe(expected.after);
  });

  it("has R's normal quantiles", () => {
    expect(r.p.map(normalQuantile)).toEqual(close(r.quantile, 13));
    expect([0, 1, 2].map(normalQuantile)).toEqual([-Infinity, Infinity, NaN]);
  });

  it("refuses what cannot be drawn", () => {
    expect(() => random(1.5)).toThrow("The seed must be a whole number");
    expect(() => random(1, { sampler: "old" })).toThrow('one of "rejection", "rounding"');
    expect(() => random().sample(3, 4)).toThrow("replace: true");
    expect(() => random().sample(0, 1, { replace: true })).toThrow("The population of sample");
    expect(() => random().uniform(1e12)).toThrow("The number of draws");
  });
});

describe("fastRandom", () => {
  const chiSquared = (draws, cells) => {
    const counts = Array(cells).fill(0);
    for (const draw of draws) counts[draw]++;
    const expected = draws.length / cells;
    return counts.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
  };

  // qchisq(0.999, 99) is 148.2.
  it("draws pairs evenly, along one stream and across the first draws of neighbouring seeds", () => {
    const pair = (stream) => 10 * stream.below(10) + stream.below(10);
    const stream = fastRandom(0);
    expect(
      chiSquared(
        Array.from({ length: 20000 }, () => pair(stream)),
        100,
      ),
    ).toBeLessThan(148.2);
    expect(
      chiSquared(
        Array.from({ length: 20000 }, (_, seed) => pair(fastRandom(seed))),
        100,
      ),
    ).toBeLessThan(148.2);
  });

  it("gets a different seed for each part of a job", () => {
    const seeds = Array.from({ length: 2500 }, (_, index) => hashSeed(index % 50, Math.floor(index / 50)));
    expect(new Set(seeds).size).toBe(2500);
    expect(seeds.every((seed) => Number.isInteger(seed) && seed >= 0 && seed < 2 ** 31)).toBe(true);
  });
});
