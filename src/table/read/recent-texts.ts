import type { Cells } from "../cells/cells.ts";
import type { Scanner } from "./scanner.ts";

const SLOT_BITS = 13;
const LONGEST_TEXT = 32;

/** Remembers the labels last seen in each field, so that a repeated one is known by its bytes and makes no string. */
export class RecentTexts {
  /** For each slot: the field plus one, the text's length, and its position in the field's texts. */
  readonly #entries = new Int32Array(3 << SLOT_BITS);
  readonly #bytes = new Uint8Array(LONGEST_TEXT << SLOT_BITS);

  clear(): void {
    this.#entries.fill(0);
  }

  /** Stores the scanner's field as text. */
  store(scanner: Scanner, field: number, cells: Cells, row: number, form: number): void {
    const { bytes, start, end } = scanner;
    const length = end - start;
    let hash = field;
    let allBits = 0;
    for (let position = start; position < end && length <= LONGEST_TEXT; position++) {
      hash = (Math.imul(hash, 31) + bytes[position]) | 0;
      allBits |= bytes[position];
    }
    // Beyond ASCII, one byte stands for many characters.
    if (length > LONGEST_TEXT || allBits > 127 || scanner.hasEscapes) {
      cells.setText(row, scanner.field(), form);
      return;
    }
    const slot = Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
    const entries = this.#entries;
    const kept = this.#bytes;
    const offset = slot * LONGEST_TEXT - start;
    let differences = (entries[3 * slot] ^ (field + 1)) | (entries[3 * slot + 1] ^ length);
    for (let position = start; position < end; position++) {
      differences |= kept[offset + position] ^ bytes[position];
      kept[offset + position] = bytes[position];
    }
    if (differences === 0) {
      cells.values[row] = entries[3 * slot + 2];
      cells.forms[row] = form;
      return;
    }
    cells.setText(row, scanner.field(), form);
    entries[3 * slot] = field + 1;
    entries[3 * slot + 1] = length;
    entries[3 * slot + 2] = cells.values[row];
  }
}
