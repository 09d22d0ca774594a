import { counted, formatCount, quote } from "../common/index.ts";
import type { Task } from "../learner/index.ts";
import { drawDistinct, fastRandom, variance } from "../math/index.ts";
import type { Column, Table } from "../table/index.ts";
import { classCounts } from "./problem.ts";

/** A reason to distrust a study's figures. */
export interface Caution {
  readonly kind: "leak" | "time" | "duplicates" | "unbalanced" | "weak" | "small-test";
  readonly message: string;
}

const MOST_ROWS_EXAMINED = 4000;
const LEAST_ROWS_EXAMINED = 30;
/** A predictor that leaves less than this share of the response's variation is suspect. */
const SUSPECT_SHARE = 0.03;
const MOST_LEAKS_NAMED = 5;
/** Above this R² on the test rows, the response is probably computed from the predictors. */
const SUSPECT_R2 = 0.995;
/** By how many standard errors neighbours in time must be more alike than other rows. */
const CLEAR_LIKENESS = 3;
/** Classes are unbalanced when the rarest has less than this share of the commonest's rows. */
const UNBALANCED_RATIO = 0.25;

function numbersOf(column: Column): Float64Array | Int32Array {
  return column.type === "category" ? column.codes : column.values;
}

/**
 * The mean squared difference between the responses of rows that are neighbours in a predictor (Rice 1984), which is
 * twice the variance that no function of it can explain. For classes, the share of neighbours that differ.
 */
function neighbourDifference(predictor: Column, response: ArrayLike<number>, rows: Int32Array, task: Task): number {
  const values = numbersOf(predictor);
  const keys = Float64Array.from(rows, (row) => (Number.isNaN(values[row]) ? Number.MAX_VALUE : values[row]));
  const order = Array.from(keys.keys()).sort((first, second) => keys[first] - keys[second] || 0);
  let [sum, pairs] = [0, 0];
  for (let at = 1; at < order.length; at++) {
    if (predictor.type === "category" && keys[order[at]] !== keys[order[at - 1]]) continue;
    const difference = response[rows[order[at]]] - response[rows[order[at - 1]]];
    sum += task === "regression" ? difference ** 2 : Number(difference !== 0);
    pairs++;
  }
  return pairs < rows.length / 2 ? Number.NaN : sum / pairs;
}

/** The same difference between any two rows. */
function chanceDifference(response: ArrayLike<number>, rows: Int32Array, task: Task): number {
  const values = Float64Array.from(rows, (row) => response[row]);
  if (task === "regression") return 2 * variance(values);
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const differing = [...counts.values()].reduce((sum, count) => sum + count * (rows.length - count), 0);
  return differing / rows.length ** 2;
}

/** In random order, so that rows with equal values are no more alike for being next to each other in the file. */
function examinedRows({ rowCount }: Table): Int32Array {
  return drawDistinct(fastRandom(1), rowCount, Math.min(rowCount, MOST_ROWS_EXAMINED));
}

/** Predictors that alone all but determine the response. */
export function leakCautions(train: Table, inputs: readonly string[], response: Column, task: Task): Caution[] {
  if (train.rowCount < LEAST_ROWS_EXAMINED) return [];
  const rows = examinedRows(train);
  const truth = numbersOf(response);
  const bound = SUSPECT_SHARE * chanceDifference(truth, rows, task);
  // Even a perfect numeric predictor has neighbours that differ, once where two classes meet.
  const allowance = task === "classification" && bound * rows.length > 0.25 ? 1 / (rows.length - 1) : 0;
  const suspects = inputs.filter(
    (name) => neighbourDifference(train.stored(name), truth, rows, task) < bound + allowance,
  );
  return suspects.slice(0, MOST_LEAKS_NAMED).map((name) => ({
    kind: "leak",
    message: `${quote(name)} alone all but determines the response. If it is not known until the response is, remove it from the formula.`,
  }));
}

/** Predictors that give the response away together, as parts do their total. */
export function jointLeakCautions(r2: number | undefined): Caution[] {
  if (r2 === undefined || !(r2 > SUSPECT_R2)) return [];
  const message =
    "The predictors together all but determine the response. If some are parts of it, or are computed from it, remove them from the formula.";
  return [{ kind: "leak", message }];
}

/** A date by which neighbours are alike. A random split then tests filling in gaps, which is easier than forecasting. */
export function timeCautions(train: Table, inputs: readonly string[], response: Column, task: Task): Caution[] {
  const truth = numbersOf(response);
  const name = inputs.find((input) => {
    const column = train.stored(input);
    if (column.type !== "date") return false;
    const rows = examinedRows(train).filter((row) => !Number.isNaN(column.values[row]));
    // Without any pattern, the ratio of the two differences is 1, with a standard error near 1/√n (von Neumann 1941).
    const bound = (1 - CLEAR_LIKENESS / Math.sqrt(rows.length)) * chanceDifference(truth, rows, task);
    return rows.length >= LEAST_ROWS_EXAMINED && neighbourDifference(column, truth, rows, task) < bound;
  });
  if (name === undefined) return [];
  const message = `Rows that are close in ${quote(name)} have similar responses, and the test rows lie among the training rows. To score predictions of later dates, name that column as the time (--time).`;
  return [{ kind: "time", message }];
}

/** A 52-bit hash of each row. */
function hashRows(table: Table, names: readonly string[]): Float64Array {
  const low = new Int32Array(table.rowCount);
  const high = new Int32Array(table.rowCount);
  const double = new Float64Array(1);
  const words = new Int32Array(double.buffer);
  for (const name of names) {
    const values = numbersOf(table.stored(name));
    for (let row = 0; row < values.length; row++) {
      double[0] = values[row];
      const first = Math.imul(low[row] ^ words[1], 0x9e3779b1);
      const second = Math.imul(high[row] ^ words[0] ^ (first >>> 15), 0x85ebca6b);
      low[row] = first ^ (second >>> 13);
      high[row] = second ^ (first << 7) ^ (second >>> 16);
    }
  }
  return Float64Array.from(low, (word, row) => (word >>> 0) * 2 ** 20 + (high[row] >>> 12));
}

/** Test rows that repeat a training row in all of the given columns. */
export function duplicateCautions(train: Table, test: Table, names: readonly string[]): Caution[] {
  const known = hashRows(train, names).sort();
  let [count, at] = [0, 0];
  for (const hash of hashRows(test, names).sort()) {
    while (known[at] < hash) at++;
    if (known[at] === hash) count++;
  }
  if (count === 0) return [];
  const message = `${formatCount(count)} of the ${counted(test.rowCount, "test row")} ${count === 1 ? "is" : "are"} identical to a training row. If they are copies of one case, the scores flatter the models: remove the copies, or name the case's column as the group.`;
  return [{ kind: "duplicates", message }];
}

export function balanceCautions(response: Column, metric: string): Caution[] {
  const { counts, levels } = classCounts(response);
  const present = [...counts.keys()].filter((level) => counts[level] > 0).sort((a, b) => counts[a] - counts[b]);
  const [rarest, commonest] = [present[0], present[present.length - 1]];
  if (counts[rarest] >= UNBALANCED_RATIO * counts[commonest]) return [];
  const sizes = `${quote(levels[commonest])} has ${counted(counts[commonest], "training row")} and ${quote(levels[rarest])} only ${formatCount(counts[rarest])}`;
  const advice =
    metric === "accuracy" || metric === "errorRate"
      ? "look at the confusion matrix, or rank by auc, brier or balancedAccuracy"
      : `look at the confusion matrix, and at ${metric}, which ranked the models`;
  const message = `The classes are unbalanced: ${sizes}. Accuracy hides mistakes on rare classes, so ${advice}.`;
  return [{ kind: "unbalanced", message }];
}
