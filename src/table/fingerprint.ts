import type { Column } from "./column.ts";

/** Rows to sample from each column. Tables that agree in so many are the same data, give or take an edit. */
const SAMPLED_ROWS = 1024;
const SAMPLED_HEAD_BYTES = 65_536;
const BYTE_STRIDE = 251;

/** Two lanes of multiply-and-rotate mixing. It tells tables apart, and is no defence against forgery. */
export class Digest {
  readonly #lanes = Int32Array.of(0x243f6a88, 0x13198a2e);
  readonly #number = new Float64Array(1);
  readonly #numberWords = new Int32Array(this.#number.buffer);
  #byteCount = 0;

  addWord(word: number): void {
    const lanes = this.#lanes;
    const low = Math.imul(lanes[0] ^ word, 0x9e3779b1);
    lanes[0] = (low << 13) | (low >>> 19);
    const high = Math.imul(lanes[1] + word, 0x85ebca6b) ^ lanes[0];
    lanes[1] = (high << 17) | (high >>> 15);
  }

  addText(text: string): void {
    for (let index = 0; index < text.length; index++) this.addWord(text.charCodeAt(index));
    this.addWord(~text.length);
  }

  /** A NaN may have any bits, so it has a word of its own. */
  addNumber(value: number): void {
    this.#number[0] = value;
    this.addWord(Number.isNaN(value) ? -1 : this.#numberWords[0]);
    this.addWord(Number.isNaN(value) ? -1 : this.#numberWords[1]);
  }

  /** The next bytes of a file: all of its start and a sample of the rest, however it is cut into chunks. */
  addBytes(bytes: Uint8Array): void {
    const start = this.#byteCount;
    this.#byteCount += bytes.length;
    let position = start;
    for (; position < Math.min(SAMPLED_HEAD_BYTES, this.#byteCount); position++) this.addWord(bytes[position - start]);
    position = Math.ceil(position / BYTE_STRIDE) * BYTE_STRIDE;
    for (; position < this.#byteCount; position += BYTE_STRIDE) this.addWord(bytes[position - start]);
  }

  /** Sixteen hexadecimal digits. */
  finish(rowCount: number): string {
    this.addWord(rowCount);
    return Array.from(this.#lanes, (lane) => (lane >>> 0).toString(16).padStart(8, "0")).join("");
  }
}

/** Depends only on a table's size, names, types and evenly spread rows, so it costs little whatever the size. */
export function fingerprint(names: readonly string[], columns: readonly Column[], rowCount: number): string {
  const digest = new Digest();
  const stride = Math.ceil(rowCount / SAMPLED_ROWS);
  for (const [index, column] of columns.entries()) {
    digest.addText(names[index]);
    digest.addText(column.type);
    for (let row = 0; row < rowCount; row += stride) {
      if (column.type === "category") digest.addText(column.levels[column.codes[row]] ?? "");
      else digest.addNumber(column.values[row]);
    }
  }
  return digest.finish(rowCount);
}
