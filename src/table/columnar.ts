import { allocate, FoldwiseError, gather, quote } from "../common/index.ts";
import { type Cell, type Column, cellAt, columnLength, takeColumn } from "./column.ts";
import { fingerprint } from "./fingerprint.ts";
import { unknownColumn } from "./names.ts";
import { printTable } from "./print.ts";
import type { Origin, Row, Table } from "./table.ts";
import { columnFromValues } from "./values.ts";

interface Parts {
  readonly names: readonly string[];
  readonly columns: readonly Column[];
  readonly rowCount: number;
  readonly notes: readonly string[];
  readonly origin?: Origin;
}

/** An origin whose fingerprint is worked out when first asked for. */
function lazyOrigin(findSource: () => string, rows?: Int32Array): Origin {
  let source: string | undefined;
  return {
    get source(): string {
      source ??= findSource();
      return source;
    },
    ...(rows && { rows }),
  };
}

function checkedRows(rowIndices: ArrayLike<number>, rowCount: number): Int32Array {
  if (typeof rowIndices?.length !== "number")
    throw new FoldwiseError("bad-option", "take needs an array of row indices.");
  const rows = allocate<Int32Array>(Int32Array, rowIndices.length);
  for (let index = 0; index < rows.length; index++) {
    const row = rowIndices[index];
    if (!Number.isInteger(row) || row < 0 || row >= rowCount) {
      throw new FoldwiseError("bad-option", `No row ${quote(row)} in a table of ${rowCount}. Rows count from 0.`);
    }
    rows[index] = row;
  }
  return rows;
}

export class ColumnarTable implements Table {
  readonly rowCount: number;
  readonly names: readonly string[];
  readonly columns: readonly Column[];
  readonly notes: readonly string[];
  readonly #origin: Origin;
  #positions?: Map<string, number>;

  constructor({ names, columns, rowCount, notes, origin }: Parts) {
    this.rowCount = rowCount;
    this.names = Object.freeze([...names]);
    this.columns = Object.freeze([...columns]);
    this.notes = Object.freeze([...notes]);
    this.#origin = origin ?? lazyOrigin(() => fingerprint(this.names, this.columns, rowCount));
    Object.freeze(this);
  }

  get origin(): Origin {
    return this.#origin;
  }

  stored(name: string): Column {
    this.#positions ??= new Map(this.names.map((known, index) => [known, index]));
    const position = this.#positions.get(name);
    if (position === undefined) throw unknownColumn(String(name), this.names);
    return this.columns[position];
  }

  column(name: string): Cell[] {
    const column = this.stored(name);
    return Array.from({ length: this.rowCount }, (_, row) => cellAt(column, row));
  }

  take(rowIndices: ArrayLike<number>): Table {
    const rows = checkedRows(rowIndices, this.rowCount);
    const parent = this.#origin;
    return new ColumnarTable({
      ...this,
      columns: this.columns.map((column) => takeColumn(column, rows)),
      rowCount: rows.length,
      origin: lazyOrigin(() => parent.source, parent.rows ? gather(parent.rows, rows) : rows),
    });
  }

  toObjects(): Row[] {
    const rowAt = this.#rowReader();
    return Array.from({ length: this.rowCount }, (_, row) => rowAt(row));
  }

  select(...names: (string | readonly string[])[]): Table {
    return this.#withColumns(new Map(names.flat().map((name) => [name, this.stored(name)])));
  }

  drop(...names: (string | readonly string[])[]): Table {
    const dropped = new Set(this.select(...names).names);
    return this.select(this.names.filter((name) => !dropped.has(name)));
  }

  filter(keep: (row: Row, index: number) => unknown): Table {
    if (typeof keep !== "function") throw new FoldwiseError("bad-option", "filter needs a function of a row.");
    const rowAt = this.#rowReader();
    const rows: number[] = [];
    for (let row = 0; row < this.rowCount; row++) if (keep(rowAt(row), row)) rows.push(row);
    return this.take(rows);
  }

  /** Each new column sees those derived before it. */
  derive(columns: Readonly<Record<string, (row: Row, index: number) => Cell | undefined>>): Table {
    let derived: ColumnarTable = this;
    for (const [name, compute] of Object.entries(columns ?? {})) {
      if (typeof compute !== "function") {
        throw new FoldwiseError("bad-option", `derive needs a function of a row for the column ${quote(name)}.`);
      }
      const rowAt = derived.#rowReader();
      const values = Array.from({ length: this.rowCount }, (_, row) => compute(rowAt(row), row));
      const kept = new Map(derived.names.map((known) => [known, derived.stored(known)]));
      const column = columnFromValues(name, values);
      if (column === undefined) {
        throw new FoldwiseError(
          "bad-data",
          `The function for ${quote(name)} must return text, a number, a boolean, a date or null.`,
        );
      }
      derived = derived.#withColumns(kept.set(name, column));
    }
    return derived;
  }

  toString(): string {
    return printTable(this);
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return printTable(this);
  }

  #withColumns(named: ReadonlyMap<string, Column>): ColumnarTable {
    return new ColumnarTable({ ...this, names: [...named.keys()], columns: [...named.values()], origin: this.#origin });
  }

  #rowReader(): (row: number) => Row {
    const { names, columns } = this;
    // Copies of a template share one shape, and in them `__proto__` is a property like any other.
    const template: Row = Object.fromEntries(names.map((name) => [name, null]));
    return (row: number): Row => {
      const object = { ...template };
      for (let index = 0; index < names.length; index++) object[names[index]] = cellAt(columns[index], row);
      return object;
    };
  }
}

/** A table over stored columns of equal length. Nothing is copied. */
export function fromColumns(names: readonly string[], columns: readonly Column[], origin?: Origin): Table {
  const rowCount = columns.length > 0 ? columnLength(columns[0]) : 0;
  return new ColumnarTable({ names, columns, rowCount, notes: [], origin });
}
