/** Maps the rows of a table to their numbers in the file, as a spreadsheet would show them. */
export class RowNumbers {
  /** The rows at which the gap between the two changes, and the gap from there on. */
  readonly #rows: number[] = [];
  readonly #gaps: number[] = [];
  #gap = -1;

  record(row: number, fileRow: number): void {
    if (fileRow - row === this.#gap) return;
    this.#gap = fileRow - row;
    this.#rows.push(row);
    this.#gaps.push(this.#gap);
  }

  locator(place: string): (row: number) => string {
    return (row) => `${place}, row ${row + this.#gaps[this.#rows.findLastIndex((first) => first <= row)]}`;
  }
}
