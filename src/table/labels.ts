import type { CategoryColumn } from "./column.ts";

const BEYOND_ASCII = /[^ -~]/;
const INVISIBLE = /[\0\u200b\u2060\ufeff]/g;

/** Text without surrounding space or invisible padding, in composed Unicode form. */
export function tidyText(text: string): string {
  return (BEYOND_ASCII.test(text) ? text.replace(INVISIBLE, "").normalize("NFC") : text).trim();
}

/** Surrogates stand for code points above every other UTF-16 unit. */
function codePointRank(unit: number): number {
  return unit >= 0xd800 && unit < 0xe000 ? unit + 0x10000 : unit;
}

/** The order of levels: by code point, in every locale. */
export function compareLevels(left: string, right: string): number {
  const shared = Math.min(left.length, right.length);
  for (let index = 0; index < shared; index++) {
    const leftUnit = left.charCodeAt(index);
    const rightUnit = right.charCodeAt(index);
    if (leftUnit !== rightUnit) return codePointRank(leftUnit) - codePointRank(rightUnit);
  }
  return left.length - right.length;
}

/** Renumbers `codes` in place, from positions in `labels` to positions in sorted levels. An empty label is missing. */
export function categoryColumn(codes: Int32Array, labels: readonly string[]): CategoryColumn {
  if (labels.length === 1 && labels[0] !== "") return { type: "category", codes, levels: labels };
  const order = labels.map((_, index) => index).sort((left, right) => compareLevels(labels[left], labels[right]));
  const levels: string[] = [];
  const renumbered = new Int32Array(labels.length).fill(-1);
  for (const index of order) {
    if (labels[index] === "") continue;
    if (labels[index] !== levels.at(-1)) levels.push(labels[index]);
    renumbered[index] = levels.length - 1;
  }
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) codes[row] = renumbered[codes[row]];
  return { type: "category", codes, levels };
}

/** Codes such as `Aa` and `aa`, or `AaBb` and `aabb`, may well be different things, where `Yes` and `yes` are not. */
function isWord(label: string): boolean {
  return /^(?:no|ok)$|\p{L}{3}/iu.test(label) && !/^\p{L}?\p{Ll}\p{Lu}|\d\p{L}+\d/u.test(label);
}

/** A label without slips of typing: full-width letters, doubled spaces, a full stop after a word. */
export function plainSpelling(label: string): string {
  if (!/[^!-~ ]| {2}|\.$/.test(label)) return label;
  return narrowed(label)
    .replace(/\p{Zs}+/gu, " ")
    .replace(/(?<=\p{L}{3})\.$/u, "");
}

/** Full-width letters, digits and signs as ASCII. */
export function narrowed(text: string): string {
  return text.replace(/[！-～]/g, (character) => character.normalize("NFKC"));
}

/** What the spellings of one level share: a word's letter case is dropped, and a short code's is kept. */
export function labelKey(label: string): string {
  const plain = plainSpelling(label);
  return isWord(plain) ? plain.toLowerCase() : plain;
}
