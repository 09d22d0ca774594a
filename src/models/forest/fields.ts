import { alignColumns, checkOptions, counted, FoldwiseError, formatNumber, oneOf } from "../../common/index.ts";
import type { ModelFit, Training } from "../../learner/index.ts";
import type { Label } from "../../table/index.ts";
import { type ColumnImportance, impurityImportance, largestAt, rankImportance, sourceColumns } from "../tree/index.ts";
import { type ForestOptions, mtryOf } from "./options.ts";
import { scoreOutOfBag } from "./out-of-bag.ts";
import { permuteOutOfBag } from "./permutation.ts";
import { type ForestState, type OutOfBagRecord, type PermutationRecord, treeCount } from "./state.ts";

/** How the forest does on the training rows, each predicted by the trees that did not draw it. */
export interface OutOfBag {
  /** The mean squared error, or the share misclassified. `null` if no row was ever left out. */
  readonly error: number | null;
  /** The error of the first tree, of the first two, and so on. */
  readonly errorByTrees: readonly (number | null)[];
  /** For each row fitted on, in order. `null` for a row that every tree drew. */
  readonly predictions: readonly (Label | null)[];
  /** In regression: one minus the error over the response's variance. */
  readonly varianceExplained?: number | null;
  /** For classes: each row's shares of the votes, in the order of the classes. */
  readonly probabilities?: readonly (readonly number[] | null)[];
  /** For classes: `confusion[actual][predicted]` counts rows, in the order of the classes. */
  readonly confusion?: readonly (readonly number[])[];
}

/** What a fitted forest tells about itself. */
export interface ForestFields {
  /** The number of trees. */
  readonly trees: number;
  /** The features drawn at each split. */
  readonly mtry: number;
  readonly outOfBag: OutOfBag;
  /** By default, the rise in out-of-bag error when a column is shuffled. Impurity favours columns with many values. */
  importance(options?: { readonly method?: "permutation" | "impurity" }): ColumnImportance[];
}

type ForestFit = ModelFit<ForestOptions, ForestState>;

/** What has been worked out for a state so far, shared by its fields, its summary and its file. */
const worked = new WeakMap<ForestState, { outOfBag?: OutOfBagRecord; permutation?: PermutationRecord }>();

function recordsOf({ state }: ForestFit): { outOfBag?: OutOfBagRecord; permutation?: PermutationRecord } {
  const records = worked.get(state) ?? { outOfBag: state.outOfBag, permutation: state.permutation };
  worked.set(state, records);
  return records;
}

function trainingOf({ training }: ForestFit): Training {
  if (training !== undefined) return training;
  throw new FoldwiseError("unsupported", "This forest has not kept its training rows. Fit it again.");
}

function outOfBagRecord(fit: ForestFit): OutOfBagRecord {
  const records = recordsOf(fit);
  records.outOfBag ??= scoreOutOfBag(fit.state, fit.options, trainingOf(fit), fit.toResponseScale);
  return records.outOfBag;
}

function permutationRecord(fit: ForestFit): PermutationRecord {
  const records = recordsOf(fit);
  records.permutation ??= permuteOutOfBag(fit.state, fit.options, trainingOf(fit));
  return records.permutation;
}

export function completeForest(fit: ForestFit): ForestState {
  return { ...fit.state, outOfBag: outOfBagRecord(fit), permutation: permutationRecord(fit) };
}

function orNull(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

function inRows(values: Float64Array | Int32Array, width: number): number[][] {
  return Array.from({ length: values.length / width }, (_row, row) => [
    ...values.subarray(row * width, (row + 1) * width),
  ]);
}

/** Adds a field with an entry for each row, which is made when first read and is not enumerable. */
function withRowField<Fields>(fields: Fields, name: keyof OutOfBag, make: () => unknown): Fields {
  let value: unknown;
  const get = (): unknown => {
    value ??= make();
    return value;
  };
  return Object.defineProperty(fields, name, { get });
}

function readOutOfBag(fit: ForestFit): OutOfBag {
  const { values, errors, variance, confusion } = outOfBagRecord(fit);
  const { classes } = fit.target;
  const error = errors[errors.length - 1];
  const common = { error: orNull(error), errorByTrees: Array.from(errors, orNull) } as Partial<OutOfBag> as OutOfBag;
  if (classes.length === 0) {
    const result = { ...common, varianceExplained: orNull(1 - error / variance) };
    return withRowField(result, "predictions", () => Array.from(fit.toResponseScale(values), orNull));
  }
  const shares = (): (number[] | null)[] =>
    inRows(values, classes.length).map((row) => (Number.isNaN(row[0]) ? null : row));
  const result = withRowField({ ...common, confusion: inRows(confusion, classes.length) }, "probabilities", shares);
  return withRowField(result, "predictions", () => shares().map((row) => row && classes[largestAt(row)]));
}

export function forestFields(fit: ForestFit): ForestFields {
  const { state, layout, options, target } = fit;
  let outOfBag: OutOfBag | undefined;
  return {
    trees: treeCount(state),
    mtry: mtryOf(options, target.task, layout.features.length),
    get outOfBag(): OutOfBag {
      outOfBag ??= readOutOfBag(fit);
      return outOfBag;
    },
    importance(given?: { readonly method?: "permutation" | "impurity" }): ColumnImportance[] {
      const { method } = checkOptions("importance", { method: oneOf("permutation", "impurity") }, given);
      if (method === "impurity") return impurityImportance(layout, state.gains);
      const { means, errors } = permutationRecord(fit);
      const columns = sourceColumns(layout);
      return rankImportance(columns.map((column, index) => ({ column, importance: means[index], se: errors[index] })));
    },
  };
}

function percent(share: number): string {
  return Number.isFinite(share) ? `${(100 * share).toFixed(2)}%` : "NA";
}

export function forestSummary(fit: ForestFit): string {
  const { trees, mtry } = forestFields(fit);
  const { errors, variance, confusion } = outOfBagRecord(fit);
  const error = errors[trees - 1];
  const size = `${counted(trees, "tree")}, trying ${mtry} of ${counted(fit.layout.features.length, "predictor")} at each split`;
  const classes = fit.target.classes.map(String);
  if (Number.isNaN(error)) return `${size}\nNo row was out of bag.`;
  if (classes.length === 0) {
    return `${size}\nOut-of-bag mean squared error: ${formatNumber(error, 7)}\nVariance explained: ${percent(1 - error / variance)}`;
  }
  const cells = inRows(confusion, classes.length).map((counts, actual) => {
    const missed = 1 - counts[actual] / counts.reduce((sum, count) => sum + count);
    return [classes[actual], ...counts.map(String), percent(missed)];
  });
  const matrix = alignColumns([["actual \\ predicted", ...classes, "error"], ...cells]);
  return `${size}\nOut-of-bag error rate: ${percent(error)}\n\n${matrix}`;
}
