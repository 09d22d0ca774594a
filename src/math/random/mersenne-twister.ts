const WORDS = 624;
const MIDDLE = 397;
const TWIST = 0x9908b0df | 0;
/** R steps its congruential generator this many times before the first word of state. */
const WARM_UP_STEPS = 51;

/** MT19937 (Matsumoto and Nishimura, 1998), in the state that R's `set.seed` leaves. */
export class MersenneTwister {
  private readonly state = new Int32Array(WORDS);
  private position = WORDS;

  constructor(seed: number) {
    let word = seed;
    for (let index = -WARM_UP_STEPS; index < WORDS; index++) {
      word = (Math.imul(69069, word) + 1) | 0;
      if (index >= 0) this.state[index] = word;
    }
  }

  /** The next 32 bits, as a signed integer. */
  next(): number {
    if (this.position === WORDS) this.refill();
    let word = this.state[this.position++];
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return word ^ (word >>> 18);
  }

  private refill(): void {
    const { state } = this;
    for (let index = 0; index < WORDS; index++) {
      const following = index + 1 < WORDS ? index + 1 : 0;
      const distant = index + MIDDLE < WORDS ? index + MIDDLE : index + MIDDLE - WORDS;
      const joined = (state[index] & 0x80000000) | (state[following] & 0x7fffffff);
      state[index] = state[distant] ^ (joined >>> 1) ^ (-(joined & 1) & TWIST);
    }
    this.position = 0;
  }
}
