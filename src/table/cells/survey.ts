import { tidyText } from "../labels.ts";
import { type Cells, EMPTY, FORM_COUNT, isText, NUMBER } from "./cells.ts";
import { readDate, type WrittenDate } from "./dates.ts";
import { isMissingValue } from "./missing.ts";
import { readNumber, type WrittenNumber } from "./numbers.ts";

/** What one text could be. */
export type Reading =
  | { readonly kind: "missing" | "word" | "boolean" }
  | { readonly kind: "number"; readonly number: WrittenNumber }
  | { readonly kind: "date"; readonly date: WrittenDate };

const MISSING: Reading = { kind: "missing" };
const WORD: Reading = { kind: "word" };

/** What tidy text spells, taken alone. */
export function readWord(word: string): Reading {
  if (isMissingValue(word)) return MISSING;
  if (/^(?:true|false)$/i.test(word)) return { kind: "boolean" };
  if (!/[\d０-９∞]|inf/i.test(word)) return WORD;
  const number = readNumber(word);
  if (number) return { kind: "number", number };
  const date = readDate(word);
  return date ? { kind: "date", date } : WORD;
}

/** What a column's cells hold, each distinct text having been read once. */
export interface Survey {
  readonly rowsByForm: Int32Array;
  /** In the order of the cells' texts. */
  readonly rowsByText: Int32Array;
  readonly words: readonly string[];
  readonly readings: readonly Reading[];
}

function countForms(forms: Uint8Array): Int32Array {
  const counts = new Int32Array(FORM_COUNT);
  // Four rows at a time: where they agree, as they mostly do, one write counts them all.
  const fours = new Int32Array(forms.buffer, 0, forms.length >> 2);
  for (let index = 0; index < fours.length; index++) {
    const four = fours[index];
    if (four >>> 8 === (four & 0xffffff)) counts[four & 0xff] += 4;
    else for (let shift = 0; shift < 32; shift += 8) counts[(four >>> shift) & 0xff]++;
  }
  for (let row = 4 * fours.length; row < forms.length; row++) counts[forms[row]]++;
  return counts;
}

function countTexts({ forms, values, texts }: Cells): Int32Array {
  const counts = new Int32Array(texts.length);
  for (let row = 0; counts.length > 0 && row < forms.length; row++) if (isText(forms[row])) counts[values[row] | 0]++;
  return counts;
}

/** Empties the cells that the `missing` option names. A number such as -999 is matched however it is written. */
export function dropMissing(cells: Cells, missing: readonly string[]): void {
  if (missing.length === 0) return;
  const spellings = new Set(missing.map(tidyText));
  const numbers = new Set([...spellings].filter((word) => /^-?(?!0\d)\d+(\.\d+)?$/.test(word)).map(Number));
  const isNamed = cells.texts.map((text) => spellings.has(tidyText(text)));
  const { forms, values } = cells;
  for (let row = 0; row < forms.length; row++) {
    if (isText(forms[row]) ? isNamed[values[row]] : forms[row] >= NUMBER && numbers.has(values[row]))
      forms[row] = EMPTY;
  }
}

export function surveyCells(cells: Cells): Survey {
  const rowsByText = countTexts(cells);
  // A text that no row holds any more came from a comment or a total, or was named as missing.
  const words = cells.texts.map((text, code) => (rowsByText[code] > 0 ? tidyText(text) : ""));
  return { rowsByForm: countForms(cells.forms), rowsByText, words, readings: words.map(readWord) };
}

/** The count of rows with a form from `first` up to `end`. */
export function rowsOfForms({ rowsByForm }: Survey, first: number, end = FORM_COUNT): number {
  let rows = 0;
  for (let form = first; form < end; form++) rows += rowsByForm[form];
  return rows;
}

/** The first row that holds the text at position `code`. */
export function rowOfText({ forms, values }: Cells, code: number): number {
  return forms.findIndex((form, row) => isText(form) && values[row] === code);
}
