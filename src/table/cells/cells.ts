import { allocate, formatCount } from "../../common/index.ts";
import { cellText, dateOfDays, MILLISECONDS_PER_DAY } from "../column.ts";
import { LIMITS, tooLarge } from "../limits.ts";

// The form of a cell says what its value means, and how it was written.
export const EMPTY = 0;
/** The value is a position in `texts`. */
export const TEXT = 1;
/** Text that was in quotes, or that came as a string from a source with types. */
export const QUOTED = 2;
export const BOOLEAN = 3;
export const DATE = 4;
/** An object or a list, which no column can hold. */
export const NESTED = 5;
/** A number whose spelling says nothing. All forms from here up are numbers. */
export const NUMBER = 6;
/** Plus the count of digits after the mark, by which the spelling is recovered, or plus 0 with an exponent. */
export const POINT = 32;
export const COMMA = 64;
export const MOST_DECIMALS = 31;
export const FORM_COUNT = 96;

/** One column as it was found, before its type is settled. Each distinct text is held once. */
export class Cells {
  values: Float64Array;
  forms: Uint8Array;
  readonly texts: string[] = [];
  readonly #place: string;
  #positions?: Map<string, number>;

  constructor(place: string, capacity: number) {
    this.#place = place;
    this.values = allocate<Float64Array>(Float64Array, capacity);
    this.forms = new Uint8Array(capacity);
  }

  /** Outgrown arrays are unshared, because the garbage collector does not feel the weight of shared ones. */
  grow(capacity: number): void {
    const { values, forms } = this;
    this.values = new Float64Array(capacity);
    this.values.set(values);
    this.forms = new Uint8Array(capacity);
    this.forms.set(forms);
  }

  /** Drops the spare capacity. */
  close(rowCount: number): this {
    this.forms = this.forms.subarray(0, rowCount);
    this.values = this.values.subarray(0, rowCount);
    return this;
  }

  setText(row: number, text: string, form: number): void {
    this.#positions ??= new Map();
    this.values[row] = this.#positions.get(text) ?? this.#addText(this.#positions, text);
    this.forms[row] = form;
  }

  /** Stores any JavaScript value. */
  set(row: number, value: unknown): void {
    if (typeof value === "number") this.#setValue(row, value, NUMBER);
    else if (typeof value === "string") this.setText(row, value, QUOTED);
    else if (value === null || value === undefined) this.forms[row] = EMPTY;
    else if (typeof value === "boolean") this.#setValue(row, Number(value), BOOLEAN);
    else if (value instanceof Date) this.#setValue(row, value.getTime() / MILLISECONDS_PER_DAY, DATE);
    else if (typeof value !== "bigint") this.forms[row] = NESTED;
    else if (Number.isSafeInteger(Number(value))) this.#setValue(row, Number(value), NUMBER);
    else this.setText(row, String(value), QUOTED);
  }

  /** A cell as it was written. */
  textAt(row: number): string {
    const form = this.forms[row];
    const value = this.values[row];
    if (form === EMPTY) return "";
    if (form <= QUOTED) return this.texts[value];
    if (form === BOOLEAN) return String(value !== 0);
    if (form === DATE) return cellText(dateOfDays(value));
    if (form === NESTED) return "[object]";
    if (form === NUMBER) return String(value);
    const decimals = form & MOST_DECIMALS;
    const text = decimals === 0 ? value.toExponential() : (Object.is(value, -0) ? "-" : "") + value.toFixed(decimals);
    return form >= COMMA ? text.replace(".", ",") : text;
  }

  /** Turns the cells of the forms from `first` up to `end` back into text. */
  respell(first: number, end: number): void {
    const { forms } = this;
    for (let row = 0; row < forms.length; row++) {
      if (forms[row] >= first && forms[row] < end) this.setText(row, this.textAt(row), TEXT);
    }
  }

  #setValue(row: number, value: number, form: number): void {
    this.values[row] = value;
    this.forms[row] = Number.isNaN(value) ? EMPTY : form;
  }

  #addText(positions: Map<string, number>, text: string): number {
    if (this.texts.length >= LIMITS.distinctTexts) {
      const what = `a column has more than ${formatCount(LIMITS.distinctTexts)} distinct texts`;
      throw tooLarge(this.#place, what, "Leave it out with the drop option (--drop).");
    }
    // A slice would keep alive the whole block of the file that it was cut from.
    const copy = ` ${text}`.slice(1);
    positions.set(copy, this.texts.length);
    return this.texts.push(copy) - 1;
  }
}

export function isText(form: number): boolean {
  return form === TEXT || form === QUOTED;
}

/** Whether there are several columns, and nothing in them came as a number, a boolean or a date. */
export function isAllText(columns: readonly Cells[]): boolean {
  return columns.length > 1 && columns.every(({ forms }) => forms.every((form) => form <= QUOTED));
}
