const GOLDEN_RATIO = 0x9e3779b9 | 0;

/** The finaliser of MurmurHash3: one to one, and every input bit reaches every output bit. */
function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** A seed for one part of a job, such as `hashSeed(seed, treeIndex)`: from 0 to 2³¹ − 1, so valid as any seed. */
export function hashSeed(...integers: number[]): number {
  let hash = 0;
  for (const integer of integers) hash = mix((hash + GOLDEN_RATIO) ^ mix(integer | 0));
  return hash >>> 1;
}

/** A generator for inner loops, where matching R is not the aim. */
export interface FastRandom {
  /** From 0 up to, but never, 1. */
  uniform(): number;
  /** A whole number from 0 to `count` − 1. */
  below(count: number): number;
}

/** xoshiro128** (Blackman and Vigna, 2021). */
class Xoshiro implements FastRandom {
  private readonly state = new Int32Array(4);

  constructor(seed: number) {
    for (let index = 0; index < 4; index++) this.state[index] = mix(mix(seed) + Math.imul(index + 1, GOLDEN_RATIO));
  }

  uniform(): number {
    const { state } = this;
    const first = state[0];
    const second = state[1];
    const third = state[2] ^ first;
    const fourth = state[3] ^ second;
    state[0] = first ^ fourth;
    state[1] = second ^ third;
    state[2] = third ^ (second << 9);
    state[3] = (fourth << 11) | (fourth >>> 21);
    const scaled = Math.imul(second, 5);
    return (Math.imul((scaled << 7) | (scaled >>> 25), 9) >>> 0) * 2 ** -32;
  }

  below(count: number): number {
    return (this.uniform() * count) | 0;
  }
}

/** A small generator that is cheap to seed, so that each tree or resample can have its own. */
export function fastRandom(seed: number): FastRandom {
  return new Xoshiro(seed);
}
