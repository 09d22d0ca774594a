import type { Column } from "./column.ts";

/** Two lanes of multiply-and-rotate mixing. It tells tables apart, and is no defence against forgery. */
function absorb(state: Int32Array, words: Int32Array): void {
  let [low, high] = state;
  for (let index = 0; index < words.length; index++) {
    low = Math.imul(low ^ words[index], 0x9e3779b1);
    low = (low << 13) | (low >>> 19);
    high = Math.imul(high + words[index], 0x85ebca6b) ^ low;
    high = (high << 17) | (high >>> 15);
  }
  state.set([low ^ words.length, high]);
}

function wordsOfText(text: string): Int32Array {
  const words = new Int32Array(text.length);
  for (let index = 0; index < text.length; index++) words[index] = text.charCodeAt(index);
  return words;
}

/** A NaN may have any bits, so each is given the same ones first. */
function wordsOfNumbers(values: Float64Array): Int32Array {
  const words = new Int32Array(values.slice().buffer);
  for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) words.fill(-1, 2 * row, 2 * row + 2);
  return words;
}

/** Sixteen hexadecimal digits that depend only on a table's names, types and cells. */
export function fingerprint(names: readonly string[], columns: readonly Column[]): string {
  const state = Int32Array.of(0x243f6a88, 0x13198a2e);
  for (const [index, column] of columns.entries()) {
    absorb(
      state,
      wordsOfText(JSON.stringify([names[index], column.type === "category" ? column.levels : column.type])),
    );
    absorb(state, column.type === "category" ? column.codes : wordsOfNumbers(column.values));
  }
  return Array.from(state, (lane) => (lane >>> 0).toString(16).padStart(8, "0")).join("");
}
