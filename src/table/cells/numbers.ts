import { narrowed } from "../labels.ts";

export type DecimalMark = "." | ",";

/** A number as people write one, with its value under each decimal mark: NaN where that mark cannot read it. */
export interface WrittenNumber {
  readonly ".": number;
  readonly ",": number;
  /** The currency, percent sign or unit beside it, if any. */
  readonly unit: string;
  /** Digits that a number would not keep: `007`, or a whole number past 2⁵³. */
  readonly isCode: boolean;
}

const LONGEST_NUMBER = 400;
const CURRENCY = "[A-Z]{0,2}\\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY|kr\\.?|zł";
const MEASURE = "[kmµμ]?g|[kcm]?m[²³]?|[md]?[lL]|lbs?|oz|ft|mi|ms|min|h|°[CF]?|kWh?|[kMGT]B";
const IS_CURRENCY = new RegExp(`^(?:${CURRENCY})$`, "u");
const IS_KNOWN_UNIT = new RegExp(`^(?:|%|${CURRENCY}|${MEASURE})$`, "u");
const PARTS = new RegExp(
  `^([-+(]?) ?(${CURRENCY})? ?([-+(]?)(\\d[\\d.,' ]*?|[.,]\\d+)([eE][+-]?\\d+)?([-)]?)( ?[^\\d\\s.,'()+-][^\\d\\s()]{0,11})?(\\)?)$`,
  "u",
);
const SIGNS = /^(?:[+-]?\||\|-|\(\|\))$/;
const MAGNITUDES = new Map([
  ["k", 3],
  ["m", 6],
  ["b", 9],
  ["bn", 9],
]);
const DIGITS = {
  ".": /^(?:\d*|[1-9]\d{0,2}([,' ])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$/,
  ",": /^(?:\d*|[1-9]\d{0,2}([.' ])\d{3}(?:\1\d{3})*)(?:,\d+)?$/,
};

/** Full-width digits, the typographic minus and apostrophe, and no-break spaces, as ASCII. */
function plainCharacters(word: string): string {
  if (!/[^ -~]/.test(word)) return word;
  return narrowed(word).replace(/[−–]/g, "-").replace(/’/g, "'").replace(/\s/g, " ");
}

function valueUnder(mark: DecimalMark, digits: string, exponent: number): number {
  if (!DIGITS[mark].test(digits)) return NaN;
  const plain = mark === "." ? digits.replace(/[,' ]/g, "") : digits.replace(/[.' ]/g, "").replace(",", ".");
  return Number(exponent === 0 ? plain : `${plain}e${exponent}`);
}

/** The number that tidy text spells, if any. A percentage is read as a fraction, as spreadsheets hold it. */
export function readNumber(word: string): WrittenNumber | undefined {
  if (word.length > LONGEST_NUMBER) return undefined;
  // Exports wrap a cell as ="…" or '… to keep a spreadsheet from changing it.
  const text = plainCharacters(word).replace(/^="(.*)"$|^'(?=\d\d\d|\d+\.)/, "$1");
  if (/^[+-]?(?:inf|infinity|∞)$/i.test(text)) {
    const value = text[0] === "-" ? -Infinity : Infinity;
    return { ".": value, ",": value, unit: "", isCode: false };
  }
  const parts = PARTS.exec(text);
  if (parts === null) return undefined;
  const [, outerSign, currency = "", innerSign, digits, power = "e0", endSign, suffix = "", bracket] = parts;
  const signs = `${outerSign}${innerSign}|${endSign}${bracket}`;
  const magnitude = currency || suffix === "k" ? MAGNITUDES.get(suffix.trim().toLowerCase()) : undefined;
  const unit = currency || (magnitude ? "" : suffix.trim());
  if (!SIGNS.test(signs) || (suffix && !magnitude && (currency || !couldBeUnit(suffix)))) return undefined;
  const sign = /[-(]/.test(signs) ? -1 : 1;
  const exponent = Number(power.slice(1)) + (magnitude ?? 0) - (unit === "%" ? 2 : 0);
  const point = sign * valueUnder(".", digits.trimEnd(), exponent);
  const comma = sign * valueUnder(",", digits.trimEnd(), exponent);
  if (Number.isNaN(point) && Number.isNaN(comma)) return undefined;
  const isCode = /^0\d+$/.test(text) || (/^-?\d+$/.test(text) && !Number.isSafeInteger(point));
  return { ".": point, ",": comma, unit, isCode };
}

/** Joined to its digits, a capital or a lone letter is likelier part of a code, as in 12B. */
function couldBeUnit(suffix: string): boolean {
  return isKnownUnit(suffix) || /^ |^(?!(?:st|nd|rd|th)$)(?=.*[a-z])[A-Za-z/]{2,}$/.test(suffix);
}

/** Many words may be units, but only these are sure to be. */
export function isKnownUnit(unit: string): boolean {
  return IS_KNOWN_UNIT.test(unit);
}

/** A unit that changes how a number is shown, and not what it is. */
export function isFormatting(unit: string): boolean {
  return unit === "%" || IS_CURRENCY.test(unit);
}

/** The value under whichever mark reads it, for rules that need only its rough size. */
export function roughValue(number: WrittenNumber): number {
  return Number.isNaN(number["."]) ? number[","] : number["."];
}
