import { FoldwiseError } from "../common/index.ts";
import { Cells } from "./cells/cells.ts";
import { checkShape } from "./limits.ts";

export function checkRow(
  row: unknown,
  locate: (row: number) => string,
  index: number,
): asserts row is Record<string, unknown> {
  if (typeof row === "object" && row !== null && !Array.isArray(row)) return;
  const found = Array.isArray(row) ? "a list" : String(row === null ? null : typeof row);
  throw new FoldwiseError(
    "bad-data",
    `${locate(index)}: expected an object with a field for each column, not ${found}.`,
  );
}

/** Gathers the fields of row objects into columns, in the order in which their names first appear. */
export class ObjectCollector {
  readonly names: string[] = [];
  readonly cells: Cells[] = [];
  rowCount = 0;
  readonly #positions = new Map<string, number>();
  readonly #place: string;
  #capacity: number;

  constructor(place: string, capacity: number) {
    this.#place = place;
    this.#capacity = capacity;
  }

  add(object: Record<string, unknown>): void {
    if (this.rowCount === this.#capacity) this.#grow();
    const { names, cells } = this;
    const row = this.rowCount++;
    // Rows nearly always list their fields in one order, which spares a look-up for each.
    let position = 0;
    for (const name in object) {
      if (names[position] !== name) position = this.positionOf(name);
      cells[position++].set(row, object[name]);
    }
  }

  /** Adds the column if it is new. */
  positionOf(name: string): number {
    const known = this.#positions.get(name);
    if (known !== undefined) return known;
    checkShape(this.#place, this.#capacity, this.names.length + 1);
    this.#positions.set(name, this.names.length);
    this.cells.push(new Cells(this.#place, this.#capacity));
    return this.names.push(name) - 1;
  }

  #grow(): void {
    checkShape(this.#place, this.rowCount, this.names.length);
    this.#capacity = 2 * this.#capacity + 1;
    for (const cells of this.cells) cells.grow(this.#capacity);
  }
}
