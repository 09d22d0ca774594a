/** Up to here, each key's place is found by counting the smaller ones, which never branches. */
const MOST_TO_COUNT = 10;
/** Up to here, one pass into buckets leaves little for an insertion sort to do. */
const MOST_TO_BUCKET = 192;
const MOST_DIGIT_BITS = 11;

function bitLength(value: number): number {
  return 32 - Math.clz32(value);
}

/** A stable sort of positions by their 32-bit keys, in time proportional to their number. */
export class KeySorter {
  /** The input: one key for each position. */
  readonly keys: Int32Array;
  /** The output: the positions of the range that was sorted, in that same range. */
  readonly order: Int32Array;
  private readonly spare: Int32Array;
  private readonly tallies = new Int32Array(1 << MOST_DIGIT_BITS);

  constructor(capacity: number) {
    this.keys = new Int32Array(capacity);
    this.order = new Int32Array(capacity);
    this.spare = new Int32Array(capacity);
  }

  sort(start: number, end: number): void {
    const { keys, order, spare } = this;
    if (end - start <= MOST_TO_COUNT) {
      this.placeByCounting(start, end);
      return;
    }
    let least = keys[start];
    let most = least;
    for (let at = start + 1; at < end; at++) {
      least = Math.min(least, keys[at]);
      most = Math.max(most, keys[at]);
    }
    const keyBits = bitLength(most - least);
    if (end - start <= MOST_TO_BUCKET) {
      const bits = Math.min(keyBits, bitLength(end - start) + 1);
      this.distribute(undefined, order, start, end, least, keyBits - bits, bits);
      if (bits < keyBits) this.insert(start, end);
      return;
    }
    const passes = Math.max(1, Math.ceil(keyBits / MOST_DIGIT_BITS));
    const bits = Math.ceil(keyBits / passes);
    let source: Int32Array | undefined;
    for (let pass = 0; pass < passes; pass++) {
      const target = (passes - pass) % 2 === 1 ? order : spare;
      this.distribute(source, target, start, end, least, pass * bits, bits);
      source = target;
    }
  }

  private placeByCounting(start: number, end: number): void {
    const { keys, order } = this;
    for (let at = start; at < end; at++) {
      const key = keys[at];
      let place = start;
      // An equal key counts as smaller when it comes earlier.
      for (let other = start; other < end; other++) place += +(keys[other] < key + ((other - at) >>> 31));
      order[place] = at;
    }
  }

  /** One counting-sort pass on a digit. Without a source, the positions are taken in order. */
  private distribute(
    source: Int32Array | undefined,
    target: Int32Array,
    start: number,
    end: number,
    least: number,
    shift: number,
    bits: number,
  ): void {
    const { keys, tallies } = this;
    const mask = (1 << bits) - 1;
    tallies.fill(0, 0, mask + 1);
    for (let at = start; at < end; at++) tallies[((keys[at] - least) >>> shift) & mask]++;
    for (let digit = 0, place = start; digit <= mask; digit++) {
      const tally = tallies[digit];
      tallies[digit] = place;
      place = (place + tally) | 0;
    }
    if (source === undefined) {
      for (let at = start; at < end; at++) target[tallies[((keys[at] - least) >>> shift) & mask]++] = at;
    } else {
      for (let index = start; index < end; index++) {
        const at = source[index];
        target[tallies[((keys[at] - least) >>> shift) & mask]++] = at;
      }
    }
  }

  private insert(start: number, end: number): void {
    const { keys, order } = this;
    let largest = keys[order[start]];
    for (let index = start + 1; index < end; index++) {
      const at = order[index];
      const key = keys[at];
      if (key >= largest) {
        largest = key;
        continue;
      }
      let place = index;
      for (; place > start && keys[order[place - 1]] > key; place--) order[place] = order[place - 1];
      order[place] = at;
    }
  }
}
