import type * as v from "valibot";
import { checkOptions, checkValue, FoldwiseError, flag, numberIn, oneOf, wholeNumber } from "../../common/index.ts";
import { MersenneTwister } from "./mersenne-twister.ts";
import { normalQuantile } from "./normal-quantile.ts";

/** How indices are drawn: "rejection" as R does since 3.6, or "rounding" as it did before. */
export type Sampler = "rejection" | "rounding";

/** The options of `random`. */
export interface RandomOptions {
  /** Default "rejection". */
  readonly sampler?: Sampler;
}

/** R's default random stream. Each call moves it on. */
export interface Random {
  /** One draw between 0 and 1. */
  uniform(): number;
  /** `count` draws between 0 and 1, as `runif`. */
  uniform(count: number): number[];
  /** One standard normal draw. */
  normal(): number;
  /** `count` normal draws, as `rnorm`. */
  normal(count: number, options?: { readonly mean?: number; readonly sd?: number }): number[];
  /** `size` indices from 0 to `population` − 1, as `sample(population, size) - 1`. By default all, shuffled. */
  sample(population: number, size?: number, options?: { readonly replace?: boolean }): number[];
  /** The values in random order, as `sample(values)`. */
  shuffle<Value>(values: ArrayLike<Value>): Value[];
  /** One index from 0 to `population` − 1. It skips the checks of `sample`, for use in loops. */
  below(population: number): number;
}

const LARGEST_INTEGER = 2 ** 31 - 1;
const MOST_DRAWS = 30_000_000;
/** Past this population R draws a small sample by redrawing repeats, and keeps no list of all indices. */
const LARGEST_LISTED_POPULATION = 1e7;

/** Accepts the seeds that R accepts. */
export function seedSchema(): v.GenericSchema<unknown, number> {
  return wholeNumber(-LARGEST_INTEGER, LARGEST_INTEGER);
}

/** Accepts the name of a sampler. */
export function samplerSchema(): v.GenericSchema<unknown, Sampler> {
  return oneOf("rejection", "rounding");
}

function draws(count: number, draw: () => number): number[] {
  const values = new Array<number>(checkValue("The number of draws", wholeNumber(0, MOST_DRAWS), count));
  for (let index = 0; index < count; index++) values[index] = draw();
  return values;
}

class Stream implements Random {
  private readonly generator: MersenneTwister;
  private readonly rounds: boolean;

  constructor(seed: number, sampler: Sampler) {
    this.generator = new MersenneTwister(seed);
    this.rounds = sampler === "rounding";
  }

  uniform(): number;
  uniform(count: number): number[];
  uniform(count?: number): number | number[] {
    if (count !== undefined) return draws(count, () => this.uniform());
    // Half a step stands in for zero, so that logarithms and quantiles stay finite.
    return (this.generator.next() >>> 0 || 0.5) * 2 ** -32;
  }

  normal(): number;
  normal(count: number, options?: object): number[];
  normal(count?: number, options?: object): number | number[] {
    // One uniform has only 32 bits, too few for the tails, so a second one fills in below the first's 27.
    if (count === undefined) return normalQuantile((Math.floor(2 ** 27 * this.uniform()) + this.uniform()) / 2 ** 27);
    const schemas = { mean: numberIn(), sd: numberIn(0) };
    const { mean = 0, sd = 1 } = checkOptions<{ mean?: number; sd?: number }>("normal", schemas, options);
    return draws(count, () => (sd === 0 ? mean : mean + sd * this.normal()));
  }

  below(population: number): number {
    if (this.rounds) return Math.floor(population * this.uniform());
    const { generator } = this;
    const bitCount = 32 - Math.clz32(population - 1);
    const mask = bitCount === 0 ? 0 : -1 >>> (32 - bitCount);
    let index: number;
    do {
      index = generator.next() >>> 16;
      if (bitCount >= 16) index = (index << 16) | (generator.next() >>> 16);
      index &= mask;
    } while (index >= population && population > 0);
    return index;
  }

  sample(population: number, size = population, options?: object): number[] {
    checkValue("The population of sample", wholeNumber(size > 0 ? 1 : 0, LARGEST_INTEGER), population);
    const { replace } = checkOptions<{ replace?: boolean }>("sample", { replace: flag() }, options);
    if (replace) return draws(size, () => this.below(population));
    if (size > population) {
      const advice = "Ask for fewer, or pass { replace: true }.";
      throw new FoldwiseError("bad-option", `sample cannot draw ${size} different values of ${population}. ${advice}`);
    }
    checkValue("The size of sample", wholeNumber(0, MOST_DRAWS), size);
    if (population > LARGEST_LISTED_POPULATION && size <= population / 2) return this.sampleSparsely(population, size);
    return Array.from(drawDistinct(this, population, size));
  }

  shuffle<Value>(values: ArrayLike<Value>): Value[] {
    return this.sample(values.length).map((index) => values[index]);
  }

  private sampleSparsely(population: number, size: number): number[] {
    const taken = new Uint8Array(Math.ceil(population / 8));
    return draws(size, () => {
      let index: number;
      do index = this.below(population);
      while (taken[index >> 3] & (1 << (index & 7)));
      taken[index >> 3] |= 1 << (index & 7);
      return index;
    });
  }
}

/** `size` different indices below `population`: each draw's place in the list goes to the list's last entry. */
export function drawDistinct(stream: Pick<Random, "below">, population: number, size = population): Int32Array {
  const remaining = new Int32Array(population);
  for (let index = 0; index < population; index++) remaining[index] = index;
  const drawn = new Int32Array(size);
  for (let index = 0; index < size; index++) {
    const place = stream.below(population - index);
    drawn[index] = remaining[place];
    remaining[place] = remaining[population - index - 1];
  }
  return drawn;
}

/** The stream that R gives after `set.seed(seed)`. */
export function random(seed = 1, options?: RandomOptions): Random {
  const { sampler = "rejection" } = checkOptions<RandomOptions>("random", { sampler: samplerSchema() }, options);
  return new Stream(checkValue("The seed", seedSchema(), seed), sampler);
}
