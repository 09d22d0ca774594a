import { counted, FoldwiseError, quote } from "../../common/index.ts";
import type { Choice } from "../assemble.ts";
import { Cells, EMPTY, QUOTED, TEXT } from "../cells/cells.ts";
import { checkShape } from "../limits.ts";
import type { Header } from "./header.ts";
import { isComment, isFootnote } from "./lines.ts";
import { scanDate } from "./plain-date.ts";
import { scanNumbers } from "./plain-number.ts";
import { RecentTexts } from "./recent-texts.ts";
import { RowNumbers } from "./row-numbers.ts";
import type { Scanner } from "./scanner.ts";
import { Totals } from "./totals.ts";

const COMMA_BYTE = 44;
const JUDGED_CHARACTERS = 200;

/** A database's count of rows, or the end-of-file character of DOS. */
function isEndMark(line: string): boolean {
  return line === "\x1a" || /^\(\d+ rows?(?: affected)?\)$/.test(line);
}

/** Gathers the data rows of delimited text into the cells of the chosen columns. */
export class CsvRows {
  cells: Cells[] = [];
  rowCount = 0;
  readonly totals = new Totals();
  rowNumbers = new RowNumbers();
  /** The number in the file of the row to be read next. */
  fileRow: number;
  /** Prose that an empty row sets apart: where it starts, and the fault that it is if data follows after all. */
  footer?: { readonly row: number; fault?: FoldwiseError };
  readonly #place: string;
  readonly #header: Header;
  readonly #choices: readonly Choice[];
  readonly #recent = new RecentTexts();
  #capacity = 0;
  /** By field: its cells, if it is read; and the same again, if it may hold numbers or dates. */
  #byField: (Cells | undefined)[] = [];
  #valuesByField: (Cells | undefined)[] = [];
  readonly #oneColumn: (Cells | undefined)[] = [undefined];
  #emptyRows = 0;

  constructor(place: string, header: Header, choices: readonly Choice[], fileRow: number) {
    this.#place = place;
    this.#header = header;
    this.#choices = choices;
    this.fileRow = fileRow;
  }

  startBatch(capacity: number): void {
    this.#capacity = capacity;
    this.#recent.clear();
    this.footer &&= { ...this.footer, row: 0 };
    this.rowCount = 0;
    this.rowNumbers = new RowNumbers();
    this.cells = this.#choices.map(() => new Cells(this.#place, capacity));
    this.#byField = this.#header.names.map(() => undefined);
    this.#valuesByField = [...this.#byField];
    for (const [index, { position, type }] of this.#choices.entries()) {
      this.#byField[position] = this.cells[index];
      if (type !== "category") this.#valuesByField[position] = this.cells[index];
    }
  }

  /** Reads rows to the end of the block, or to the start of one whose quotes run on past it. */
  read(scanner: Scanner): void {
    while (!scanner.isDone) {
      if (this.rowCount + this.#emptyRows >= this.#capacity) this.#grow();
      const start = scanner.position;
      if (!this.#readRow(scanner)) {
        scanner.position = start;
        return;
      }
      this.fileRow++;
    }
  }

  error(complaint: string): FoldwiseError {
    return new FoldwiseError("bad-file", `${this.#place}, row ${this.fileRow}: ${complaint}`);
  }

  #readRow(scanner: Scanner): boolean {
    const valuesByField = this.#valuesByField;
    const width = valuesByField.length;
    const allowsComma = scanner.separator !== COMMA_BYTE;
    // In a file of one column, an empty line between two values is how a missing one is written.
    const row = this.rowCount + (width === 1 ? this.#emptyRows : 0);
    const start = scanner.position;
    let fieldCount = 0;
    let filledCount = 0;
    let hasText = false;
    do {
      const numberCount = scanNumbers(scanner, scanner.position, allowsComma, valuesByField, fieldCount, row);
      if (numberCount > 0) {
        // The last may be only the start of its field, as in "12 kg".
        const isWhole = scanner.endField(scanner.numberEnd);
        fieldCount += isWhole ? numberCount : numberCount - 1;
        filledCount = fieldCount;
        if (isWhole) continue;
        scanner.position = scanner.numberStart;
      }
      if (!this.#scanField(scanner)) return false;
      const isFilled = scanner.start < scanner.end;
      if (isFilled && !hasText) this.totals.see(row, scanner.text, scanner.start, scanner.end);
      hasText ||= isFilled;
      if (fieldCount < width) this.#storeField(scanner, fieldCount, row);
      fieldCount++;
      if (isFilled || (width === 1 && scanner.isQuoted)) filledCount = fieldCount;
    } while (!scanner.isRowEnd);
    if (filledCount === 0) this.#emptyRows += width === 1 ? 1 : 1 - this.#emptyRows;
    else if (fieldCount < this.#header.leastFields || fieldCount > this.#header.mostFields || filledCount > width) {
      this.#refuseRow(scanner.text.slice(start, scanner.position).trim(), fieldCount, row);
    } else {
      if (filledCount === 1 && width > 1 && this.#startsFooter(scanner.text.slice(start, scanner.position)))
        this.footer ??= { row };
      else if (this.footer) this.#resumeTable();
      this.#acceptRow(row);
    }
    return true;
  }

  #scanField(scanner: Scanner): boolean {
    const fault = scanner.next();
    if (fault === "stray") throw this.unclosedError();
    return fault === undefined;
  }

  unclosedError(): FoldwiseError {
    return this.error(
      'a field opens with a quote that is never closed. Close it, and write a quote inside a field as "".',
    );
  }

  #storeField(scanner: Scanner, field: number, row: number): void {
    const cells = this.#byField[field];
    if (cells === undefined) return;
    const { start, end, isQuoted } = scanner;
    if (start === end) cells.forms[row] = EMPTY;
    else if (this.#valuesByField[field] === undefined || !this.#storeValue(scanner, cells, row)) {
      this.#recent.store(scanner, field, cells, row, isQuoted ? QUOTED : TEXT);
    }
  }

  /** A date, or a number in quotes or spaces. */
  #storeValue(scanner: Scanner, cells: Cells, row: number): boolean {
    const { start, end, isQuoted, separator } = scanner;
    if (scanDate(scanner, start, end, cells, row)) return true;
    this.#oneColumn[0] = cells;
    return (
      scanNumbers(scanner, start, isQuoted || separator !== COMMA_BYTE, this.#oneColumn, 0, row) > 0 &&
      scanner.numberEnd === end
    );
  }

  #startsFooter(line: string): boolean {
    return (
      (this.#emptyRows > 0 || this.footer !== undefined) &&
      isFootnote([line.slice(0, JUDGED_CHARACTERS).replace(/^"|[",;|\s]+$/g, "")])
    );
  }

  #resumeTable(): void {
    if (this.footer?.fault) throw this.footer.fault;
    this.footer = undefined;
  }

  #acceptRow(row: number): void {
    this.rowNumbers.record(row, this.fileRow);
    this.rowCount = row + 1;
    this.#emptyRows = 0;
  }

  /** Comments are passed over, and so are short lines below the table that an empty one sets apart. */
  #refuseRow(line: string, fieldCount: number, row: number): void {
    const { names, leastFields } = this.#header;
    const isShort = fieldCount < leastFields;
    for (const cells of this.cells) cells.forms[row] = EMPTY;
    if ((isShort && (isComment(line) || line === "#")) || (fieldCount === 1 && isEndMark(line))) return;
    const advice = isShort
      ? "Add the missing separators, or check that the file is not cut short."
      : "Put quotes around a field that holds the separator, or name the separator with the separator option (--separator).";
    const error = this.error(
      `${quote(line)} has ${counted(fieldCount, "field")}, but the header has ${names.length}. ${advice}`,
    );
    if (!isShort || /\d[,;|\t]|[,;|\t]-?\d/.test(line) || !this.#startsFooter(line)) throw error;
    this.footer ??= { row };
    this.footer.fault ??= error;
  }

  #grow(): void {
    checkShape(this.#place, this.#capacity, this.cells.length);
    this.#capacity = 2 * this.#capacity + 16;
    for (const cells of this.cells) cells.grow(this.#capacity);
  }
}
