export const LINE_FEED = 10;
export const CARRIAGE_RETURN = 13;
const TAB = 9;
const SPACE = 32;
const QUOTE = 34;
/** Digits are read four bytes at a time, also at the very end. */
const PADDING = 8;

/** A quote that is still open at the end of the text is "unclosed". One closed lines later, mid-field, is "stray". */
export type Fault = "unclosed" | "stray";

/** Whole lines of text, and beside them one byte for each UTF-16 unit, which is faster to scan. */
export interface Block {
  readonly text: string;
  readonly bytes: Uint8Array;
  readonly view: DataView;
}

/** `text` must end in a line end, which stops every loop of the scanner. */
export function blockOf(text: string, spare?: Uint8Array): Block {
  const bytes = spare && spare.length > text.length + PADDING ? spare : new Uint8Array(2 * text.length + PADDING);
  const { read, written } = new TextEncoder().encodeInto(text, bytes);
  if (read !== text.length || written !== read) {
    for (let index = 0; index < text.length; index++) bytes[index] = Math.min(text.charCodeAt(index), 255);
  }
  bytes[text.length] = 0;
  return { text, bytes, view: new DataView(bytes.buffer) };
}

/** Cuts delimited text into fields. Any of CR, LF and CRLF ends a row. */
export class Scanner {
  readonly text: string;
  readonly bytes: Uint8Array;
  readonly view: DataView;
  readonly separator: number;
  position = 0;
  /** The last field read, without its quotes and surrounding space. */
  start = 0;
  end = 0;
  /** The last number that the shortcut read. */
  numberStart = 0;
  numberEnd = 0;
  isQuoted = false;
  isRowEnd = false;
  hasEscapes = false;

  constructor({ text, bytes, view }: Block, separator: string) {
    this.text = text;
    this.bytes = bytes;
    this.view = view;
    this.separator = separator.charCodeAt(0);
  }

  get isDone(): boolean {
    return this.position >= this.text.length;
  }

  /** Reads one field and the separator or line end after it. */
  next(): Fault | undefined {
    const start = this.#skipSpace(this.position, true);
    if (this.bytes[start] === QUOTE) return this.#quoted(start);
    this.#bare(start);
    return undefined;
  }

  field(): string {
    const field = this.text.slice(this.start, this.end);
    return this.hasEscapes ? field.replaceAll('""', '"') : field;
  }

  /** Steps past the separator or line end at `position`. False when there is neither. */
  endField(position: number): boolean {
    const byte = this.bytes[position];
    this.isRowEnd = byte !== this.separator;
    if (this.isRowEnd && byte !== LINE_FEED && byte !== CARRIAGE_RETURN) return false;
    this.position = position + (byte === CARRIAGE_RETURN && this.bytes[position + 1] === LINE_FEED ? 2 : 1);
    return true;
  }

  /** Steps past the rest of the line, heeding no quotes. */
  skipLine(): void {
    let position = this.position;
    while (this.bytes[position] !== LINE_FEED && this.bytes[position] !== CARRIAGE_RETURN) position++;
    this.endField(position);
  }

  /** Where spaces separate fields, a run of them is one separator. */
  #skipSpace(from: number, isLeading: boolean): number {
    const { bytes, separator } = this;
    let position = from;
    while (bytes[position] === SPACE ? isLeading || separator !== SPACE : bytes[position] === TAB && separator !== TAB)
      position++;
    return position;
  }

  #bare(start: number): void {
    const { bytes, separator } = this;
    let end = start;
    for (let byte = bytes[end]; byte !== separator && byte !== LINE_FEED && byte !== CARRIAGE_RETURN; )
      byte = bytes[++end];
    this.endField(end);
    while (end > start && (bytes[end - 1] === SPACE || bytes[end - 1] === TAB)) end--;
    this.#found(start, end, false, false);
  }

  #quoted(opening: number): Fault | undefined {
    const { bytes, text } = this;
    let hasEscapes = false;
    let closing = text.indexOf('"', opening + 1);
    while (closing >= 0 && bytes[closing + 1] === QUOTE) {
      hasEscapes = true;
      closing = text.indexOf('"', closing + 2);
    }
    if (closing < 0) return "unclosed";
    if (this.endField(this.#skipSpace(closing + 1, false))) this.#found(opening + 1, closing, true, hasEscapes);
    else if (/[\r\n]/.test(text.slice(opening, closing))) return "stray";
    // As in `"Big" Joe`, the quotes were part of the text.
    else this.#bare(opening);
    return undefined;
  }

  #found(start: number, end: number, isQuoted: boolean, hasEscapes: boolean): void {
    this.start = start;
    this.end = end;
    this.isQuoted = isQuoted;
    this.hasEscapes = hasEscapes;
  }
}
