/** A class or category as the user wrote it. */
export type Label = string | number | boolean;

/** One value of a table. Missing is `null`. */
export type Cell = Label | Date | null;

/** Numbers, booleans as 0 and 1, or dates as days since 1970-01-01 UTC. Missing is NaN. */
export interface NumericColumn {
  readonly type: "number" | "boolean" | "date";
  readonly values: Float64Array;
}

/** Text, as positions in `levels`, which sort by code point. Missing is −1. Some levels may have no row. */
export interface CategoryColumn {
  readonly type: "category";
  readonly codes: Int32Array;
  readonly levels: readonly string[];
}

/** The stored form of a column: plain data that threads share. */
export type Column = NumericColumn | CategoryColumn;

export type ColumnType = Column["type"];

/** A column's name and type, as a model remembers them. */
export interface ColumnSchema {
  readonly name: string;
  readonly type: ColumnType;
}
