import type { Cell, Column } from "./column.ts";

/** A row as an object. */
export type Row = Record<string, Cell>;

/** Where a table's rows came from: a fingerprint of the table first read or built, and their positions in it. */
export interface Origin {
  readonly source: string;
  /** Left out when the rows are all of the source's, in order. */
  readonly rows?: Int32Array;
}

/** An immutable, columnar table. */
export interface Table {
  readonly rowCount: number;
  readonly names: readonly string[];
  /** The stored columns, in the order of `names`. */
  readonly columns: readonly Column[];
  /** What the reader decided or repaired. */
  readonly notes: readonly string[];
  readonly origin: Origin;
  /** The values of one column, with `null` for missing. */
  column(name: string): Cell[];
  /** One column as it is stored. */
  stored(name: string): Column;
  /** The rows at these positions, in that order. */
  take(rowIndices: ArrayLike<number>): Table;
  /** One object for each row. */
  toObjects(): Row[];
  /** Only the named columns. */
  select(...names: (string | readonly string[])[]): Table;
  /** All but the named columns. */
  drop(...names: (string | readonly string[])[]): Table;
  /** The rows for which `keep` is truthy. */
  filter(keep: (row: Row, index: number) => unknown): Table;
  /** Adds or replaces columns, each computed row by row. */
  derive(columns: Readonly<Record<string, (row: Row, index: number) => Cell | undefined>>): Table;
}

export interface ArrowType {
  readonly typeId: number;
  readonly scale?: number;
  readonly dictionary?: ArrowType;
}

/** A table of apache-arrow or Flechette. */
export interface ArrowTable {
  readonly schema: { readonly fields: readonly { readonly name: string; readonly type: ArrowType }[] };
  readonly numRows: number;
  getChildAt(position: number): Iterable<unknown> | null;
}

/** A table of Arquero. */
export interface ArqueroTable {
  columnNames(): string[];
  numRows(): number;
  values(name: string): Iterable<unknown>;
}

/** Wherever a table goes, an array of objects goes too, and so does an Arrow or Arquero table. */
export type TableLike = Table | readonly object[] | ArrowTable | ArqueroTable;
