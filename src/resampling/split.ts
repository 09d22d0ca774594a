import { allRows, checkOptions, counted, printable, wholeNumber } from "../common/index.ts";
import { random } from "../math/index.ts";
import { asTable, type Table, type TableLike } from "../table/index.ts";
import { countOfShare, divide } from "./divide.ts";
import { checkDivision, type DivideOptions, divideSchemas, refuseTogether, shareSchema } from "./plan.ts";
import { strataByColumn, unitsOf } from "./units.ts";

/** The options of `split`. */
export interface SplitOptions extends DivideOptions {
  /** The share of rows for a third part, between training and test. */
  readonly validation?: number;
  /** The number of rows for that part, in place of `validation`. */
  readonly validationCount?: number;
}

/** The parts of a table, and in `rows` their indices in it. */
export type Split<Part extends string = "train" | "test"> = Readonly<Record<Part, Table>> & {
  readonly rows: Readonly<Record<Part, number[]>>;
};

type ThreeWayOptions = SplitOptions & ({ readonly validation: number } | { readonly validationCount: number });

/** Divides a table into training and test rows, the same that R's `sample(n, size)` would pick. */
export function split(data: TableLike, options: ThreeWayOptions): Split<"train" | "validation" | "test">;
export function split(data: TableLike, options?: SplitOptions): Split;
export function split(data: TableLike, options?: SplitOptions): Split {
  const schemas = { ...divideSchemas(), validation: shareSchema("validationCount"), validationCount: wholeNumber(1) };
  const checked = checkOptions<SplitOptions>("split", schemas, options);
  checkDivision("split", checked);
  refuseTogether("split", checked, ["validation", "validationCount"]);
  const table = asTable(data);
  const rows = allRows(table.rowCount);
  const strata = typeof checked.strata === "string" ? strataByColumn(table.stored(checked.strata), rows) : undefined;
  const stream = checked.time === undefined ? random(checked.seed, { sampler: checked.sampler }) : undefined;
  const parts = divide({ rows, units: unitsOf(table, rows, checked), strata }, sizesOf(checked, rows.length), stream);
  const names = parts.length === 2 ? ["train", "test"] : ["train", "validation", "test"];
  const byName = <Value>(make: (part: Int32Array) => Value): Record<string, Value> =>
    Object.fromEntries(names.map((name, index) => [name, make(parts[index])]));
  const result = { ...byName((part) => table.take(part)), rows: byName((part) => Array.from(part)) } as Split;
  return printable(result, () =>
    names.map((name, index) => `${name}: ${counted(parts[index].length, "row")}`).join(", "),
  );
}

/** The sizes of all parts but the test, which by default gets a fifth. */
function sizesOf({ train, trainCount, validation, validationCount }: SplitOptions, rowCount: number): number[] {
  const middle = validationCount ?? (validation === undefined ? undefined : countOfShare(validation, rowCount));
  const usual = Math.max(0, countOfShare(0.8, rowCount) - (middle ?? 0));
  const first = trainCount ?? (train === undefined ? usual : countOfShare(train, rowCount));
  return middle === undefined ? [first] : [first, middle];
}
