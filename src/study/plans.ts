import { allRows, counted, FoldwiseError } from "../common/index.ts";
import { holdout, kFold, type Resampling, rollingOrigin, split } from "../resampling/index.ts";
import { type Column, fromColumns, hasValue, type Table } from "../table/index.ts";

/** The columns that tie rows together or put them in order. */
export interface Roles {
  readonly group?: string;
  readonly time?: string;
}

const LEAST_ROWS = 10;
const USUAL_FOLDS = 5;
/** From here on, one held-out fifth chooses a family's options about as well as folds would. */
const ROWS_FOR_HOLDOUT = 5000;
const ROWS_FOR_FEWER_FOLDS = 100_000;

/** The rows to learn from and those set aside: the latest, whole groups, or each class in proportion. */
export function setAside(
  table: Table,
  classes: Column | undefined,
  { group, time, testShare, seed }: Roles & { readonly testShare: number; readonly seed: number },
): { train: Table; test: Table } {
  if (table.rowCount < LEAST_ROWS) {
    const sizes = `at least ${LEAST_ROWS} rows with a response, and there are ${counted(table.rowCount, "row")}`;
    throw new FoldwiseError(
      "too-little-data",
      `Setting rows aside to score a model needs ${sizes}. Fit one model on all rows instead.`,
    );
  }
  const trainCount = table.rowCount - Math.max(1, Math.round(testShare * table.rowCount));
  const isStratified = classes !== undefined && time === undefined;
  // No column of a table has an empty name, so the classes can travel under it.
  const keyed = isStratified ? fromColumns([...table.names, ""], [...table.columns, classes]) : table;
  const { rows } = split(keyed, { trainCount, group, time, seed, strata: isStratified ? "" : undefined });
  return { train: table.take(rows.train), test: table.take(rows.test) };
}

/** The plan that ranks the candidates, and the one by which each tunes itself inside every fold of that. */
export function plansFor(
  rowCount: number,
  { group, time }: Roles,
  folds?: number,
): { outer: Resampling; inner: Resampling } {
  const count = folds ?? (rowCount < ROWS_FOR_FEWER_FOLDS ? USUAL_FOLDS : 3);
  const folded = (k: number): Resampling =>
    time === undefined ? kFold(k, { group }) : rollingOrigin({ time, folds: k });
  return { outer: folded(count), inner: rowCount < ROWS_FOR_HOLDOUT ? folded(USUAL_FOLDS) : holdout({ group, time }) };
}

/** The table without the rows that lack a response, which can neither teach nor score. */
export function answeredRows(table: Table, response: Column): Table {
  const rows = allRows(table.rowCount).filter((row) => hasValue(response, row));
  return rows.length === table.rowCount ? table : table.take(rows);
}
