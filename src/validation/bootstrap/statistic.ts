import { allRows, counted, FoldwiseError, quote } from "../../common/index.ts";
import type { Context } from "../../execution/index.ts";
import type { Table } from "../../table/index.ts";
import { type Samples, sampleRows } from "./samples.ts";

/** One number, a list of them, or named ones. `null` and NaN stand for no value. */
export type StatisticValue = number | null | ArrayLike<number | null> | Readonly<Record<string, number | null>>;

/** A statistic of a table. `rows` are the positions of the sample's rows in the original table. */
export type Statistic<Value extends StatisticValue = StatisticValue> = (
  sample: Table,
  rows: Int32Array,
) => Value | Promise<Value>;

/** Some named numbers, worked out on the whole table and ready to be worked out on samples of it. */
export interface Estimator {
  readonly terms: readonly string[];
  readonly estimates: Float64Array;
  /** It gives one bare number. */
  readonly isSingle: boolean;
  readonly notes: readonly string[];
  /** For each term, its value in each sample. `stage` names the work in progress reports. */
  replicate(samples: Samples, stage: string): Promise<{ values: Float64Array[]; notes: string[] }>;
}

const SINGLE_TERM = "statistic";

function namedValues(value: unknown): Map<string, number> {
  const isMany = typeof value === "object" && value !== null;
  const entries: [string, unknown][] = isMany ? Object.entries(value) : [[SINGLE_TERM, value]];
  return new Map(
    entries.map(([term, entry]) => {
      if (typeof entry === "number" || entry === null) return [term, entry ?? NaN];
      const found = `${quote(entry)}${isMany ? ` for ${quote(term)}` : ""}`;
      const expected = "a number, an array of numbers or an object of numbers";
      throw new FoldwiseError("bad-option", `The statistic of bootstrap must return ${expected}, not ${found}.`);
    }),
  );
}

/** A function cannot cross to another thread, so this one does all the work. */
export async function statisticEstimator(statistic: Statistic, table: Table, context: Context): Promise<Estimator> {
  const first = await statistic(table, allRows(table.rowCount));
  const whole = namedValues(first);
  const terms = [...whole.keys()];
  const isList = Array.isArray(first) || ArrayBuffer.isView(first);
  const replicate: Estimator["replicate"] = async (samples, stage) => {
    const replicates = terms.map(() => new Float64Array(samples.count));
    for (let index = 0; index < samples.count; index++) {
      const rows = sampleRows(samples, index);
      const values = namedValues(await statistic(table.take(rows), rows));
      if (isList && values.size !== terms.length) throw changedLength(terms.length, values.size);
      for (const [position, term] of terms.entries()) replicates[position][index] = values.get(term) ?? NaN;
      if (!context.due() && index + 1 < samples.count) continue;
      context.onProgress?.({ stage, done: index + 1, total: samples.count });
      await context.pause();
    }
    return { values: replicates, notes: [] };
  };
  return {
    terms,
    estimates: Float64Array.from(whole.values()),
    isSingle: typeof first === "number",
    notes: [],
    replicate,
  };
}

function changedLength(expected: number, found: number): FoldwiseError {
  const problem = `The statistic gave ${counted(expected, "number")} for the table and ${found} for a resample.`;
  return new FoldwiseError("bad-data", `${problem} Return an object, so that they can be matched by name.`);
}
