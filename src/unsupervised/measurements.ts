import * as v from "valibot";
import {
  allRows,
  checkOptions,
  columnName,
  counted,
  FoldwiseError,
  flag,
  type OptionSchemas,
  quote,
} from "../common/index.ts";
import { type Context, createContext, type RunOptions, runOptions } from "../execution/index.ts";
import { hasGaps, listNames, rowsWithValues, withoutInfinities } from "../formula/index.ts";
import { resolveDot } from "../learner/index.ts";
import {
  asTable,
  type ColumnSchema,
  conform,
  type NumericColumn,
  schemaOf,
  type Table,
  type TableLike,
} from "../table/index.ts";

/** The options of everything that learns without a response. */
export interface UnsupervisedOptions extends RunOptions {
  /** By default all numeric columns but the empty, the constant and identifiers. */
  readonly columns?: readonly string[];
  /** Gives each column a standard deviation of 1 first. Default false, as in R. */
  readonly scale?: boolean;
}

/** The numeric columns that an analysis works on. */
export interface Measurements {
  readonly inputs: readonly ColumnSchema[];
  readonly columns: readonly Float64Array[];
  /** The rows that have all of them. */
  readonly rows: Int32Array;
  readonly rowCount: number;
  readonly notes: string[];
}

/** Checks the options of `owner`: the common ones and its own. */
export function startAnalysis<Options extends UnsupervisedOptions>(
  owner: string,
  own: OptionSchemas<Omit<Options, keyof UnsupervisedOptions>>,
  given: Options | undefined,
): { options: Options; context: Context } {
  const columns = v.pipe(v.array(columnName(), "a list of column names"), v.nonEmpty("a list of at least one name"));
  const options = checkOptions(
    owner,
    { ...own, columns, scale: flag(), ...runOptions } as unknown as OptionSchemas<Options>,
    given,
  );
  const { seed, threads, executor, signal, onProgress } = options;
  return { options, context: createContext({ seed, threads, executor, signal, onProgress }, owner) };
}

function defaultColumns(table: Table, notes: string[]): readonly string[] {
  const others = table.names.filter((_, position) => table.columns[position].type !== "number");
  const { names, leftOut } = resolveDot(table, allRows(table.rowCount), others, []);
  if (others.length > 0) notes.push(`Left out ${listNames(others)}, as not numeric.`);
  if (leftOut.size > 0) notes.push(`Left out ${listNames([...leftOut.keys()])}, as empty, constant or an identifier.`);
  return names;
}

function finiteColumn(table: Table, name: string, owner: string): Float64Array {
  const column = table.stored(name);
  if (column.type === "category")
    throw new FoldwiseError("bad-data", `${owner} needs numbers, but ${quote(name)} is text.`);
  const row = hasGaps(column.values) ? column.values.findIndex((value) => Math.abs(value) === Infinity) : -1;
  if (row < 0) return column.values;
  throw new FoldwiseError(
    "bad-data",
    `Row ${row + 1}, column ${quote(name)} is infinite. Correct it or make it missing.`,
  );
}

export function measurementsOf(owner: string, data: TableLike, named: readonly string[] | undefined): Measurements {
  const table = asTable(data);
  const notes: string[] = [];
  const names = named ? [...new Set(named)] : defaultColumns(table, notes);
  const columns = names.map((name) => finiteColumn(table, name, owner));
  const rows = rowsWithValues(columns.filter(hasGaps), allRows(table.rowCount));
  if (names.length === 0 || rows.length < 2) {
    const need = `${owner} needs a numeric column that varies, and two rows without missing values`;
    throw new FoldwiseError("too-little-data", [`${need}.`, ...notes].join(" "));
  }
  const { rowCount } = table;
  if (rows.length < rowCount) notes.push(`Left out ${counted(rowCount - rows.length, "row")} with a missing value.`);
  return { inputs: names.map((name) => schemaOf(name, table.stored(name))), columns, rows, rowCount, notes };
}

/** The same columns of new rows. */
export function measureAgain(inputs: readonly ColumnSchema[], data: TableLike): Float64Array[] {
  return conform(data, inputs).map((column) => withoutInfinities((column as NumericColumn).values));
}

/** One entry for each row of the table, from one for each of `rows`. */
export function byTableRow(
  { rows, rowCount }: Pick<Measurements, "rows" | "rowCount">,
  values: ArrayLike<number>,
): (number | null)[] {
  const spread = new Array<number | null>(rowCount).fill(null);
  for (let index = 0; index < rows.length; index++) spread[rows[index]] = values[index];
  return spread;
}
