import * as v from "valibot";
import {
  alignColumns,
  checkOptions,
  counted,
  FoldwiseError,
  formatNumber,
  type OptionSchemas,
  printable,
  quote,
  wholeNumber,
} from "../common/index.ts";
import { chosenClasses, type Model } from "../learner/index.ts";
import { seedSchema } from "../math/index.ts";
import { labelOption } from "../metrics/index.ts";
import type { Label, TableLike } from "../table/index.ts";
import { type ByColumn, exactContributions, hasExactContributions } from "./exact.ts";
import { explainedClass, type Inputs, inputsOf, predictInputs } from "./inputs.ts";
import { sampledContributions } from "./sampled.ts";

/** The options of `contributions`. */
export interface ContributionOptions {
  /** The class to explain. Default: the positive one, or without one, each row's predicted class. */
  readonly class?: Label;
  /** Default "exact" where the model allows it. "sampled" works for any model, on the scale of its predictions. */
  readonly method?: "exact" | "sampled";
  /** When sampling: typical rows, such as the training rows, to compare with. Default: the explained rows. */
  readonly background?: TableLike;
  /** When sampling: how many background rows to start from. Default 50. */
  readonly samples?: number;
  readonly seed?: number;
}

/** One row's prediction, taken apart. */
export interface RowContributions {
  /** The class that is explained. */
  readonly class?: Label;
  /** What the model gives a typical row. */
  readonly baseline: number;
  /** What each original column adds. */
  readonly values: Readonly<Record<string, number>>;
  /** The baseline and the values together: the prediction, on the result's `scale`. */
  readonly total: number;
}

/** The result of `contributions`. */
export interface ColumnContributions {
  readonly kind: "contributions";
  readonly method: "exact" | "sampled";
  /** Such as "response", "probability", "log-odds", or "log(y)" for that response. */
  readonly scale: string;
  readonly columns: readonly string[];
  /** One for each row, in order, with `null` where the model has no prediction. */
  readonly rows: readonly (RowContributions | null)[];
}

const OWNER = "contributions";
/** Fewer rows than this say too little of what is typical. */
const LEAST_OWN_BACKGROUND = 20;
const PRINTED_ROWS = 6;
const PRINTED_COLUMNS = 20;

function optionSchemas(): OptionSchemas<ContributionOptions> {
  return {
    class: labelOption(),
    method: v.picklist(["exact", "sampled"], '"exact" or "sampled"'),
    background: v.custom<TableLike>((value) => typeof value === "object" && value !== null, "a table"),
    samples: wholeNumber(1, 100_000),
    seed: seedSchema(),
  };
}

/** For each row, what each original column adds to the prediction. With the baseline, they add up to it. */
export function contributions(model: Model, data: TableLike, options?: ContributionOptions): ColumnContributions {
  const checked = checkOptions(OWNER, optionSchemas(), options);
  const inputs = inputsOf(OWNER, model, data);
  const chosen = explainedClass(model, checked.class);
  const method = methodFor(model, checked);
  const { samples = 50, seed = 1 } = checked;
  const split =
    method === "exact"
      ? exactContributions(model, inputs)
      : sampledContributions(model, inputs, backgroundOf(model, inputs, checked), { samples, seed });
  const columns = model.inputs.map(({ name }) => name);
  const rows = rowsOf(model, split, classOfEachRow(model, inputs, split, chosen));
  return printable({ kind: OWNER, method, scale: split.scale, columns, rows }, printContributions);
}

function methodFor(model: Model, { method, background }: ContributionOptions): ColumnContributions["method"] {
  const canBeExact = hasExactContributions(model);
  if (method === undefined) return canBeExact ? "exact" : "sampled";
  if (method === "sampled" || canBeExact) return method;
  const advice = `Use { method: "sampled"${background ? "" : ", background: trainingRows"} }.`;
  throw new FoldwiseError("unsupported", `This ${model.family} model has no exact contributions. ${advice}`);
}

function backgroundOf(model: Model, inputs: Inputs, { background }: ContributionOptions): Inputs {
  if (background !== undefined) return inputsOf(`The background of ${OWNER}`, model, background);
  if (inputs.rowCount >= LEAST_OWN_BACKGROUND) return inputs;
  const problem = `Contributions of ${model.family} come from comparing with typical rows, and ${counted(inputs.rowCount, "row")} cannot show what is typical.`;
  const advice = `Explain at least ${LEAST_OWN_BACKGROUND} rows, or pass the training rows as "background".`;
  throw new FoldwiseError("too-little-data", `${problem} ${advice}`);
}

function classOfEachRow(model: Model, inputs: Inputs, { baseline, scale }: ByColumn, chosen: number): Int32Array {
  const { classes, positive } = model.record.pipeline.target;
  if (classes.length === 2 && baseline.length === 1 && chosen !== positive) {
    const problem = `These contributions are to the ${scale} of the positive class, ${quote(classes[positive])}.`;
    throw new FoldwiseError("bad-option", `${problem} For the other, fit with it as "positive".`);
  }
  if (chosen >= 0 || classes.length === 0) return new Int32Array(inputs.rowCount).fill(chosen);
  return chosenClasses(predictInputs(model, inputs), classes.length);
}

function rowsOf(
  model: Model,
  { baseline, values, rows }: ByColumn,
  classOfRow: Int32Array,
): (RowContributions | null)[] {
  const names = model.inputs.map(({ name }) => name);
  // A copy of this owns every key, so that assigning to one named `__proto__` is harmless.
  const template: Record<string, number> = Object.fromEntries(names.map((name) => [name, NaN]));
  const all = new Array<RowContributions | null>(classOfRow.length).fill(null);
  for (const [entry, row] of rows.entries()) {
    const output = baseline.length === 1 ? 0 : classOfRow[row];
    const start = (entry * baseline.length + output) * names.length;
    const byName = { ...template };
    let total = baseline[output];
    for (let column = 0; column < names.length; column++) {
      byName[names[column]] = values[start + column];
      total += values[start + column];
    }
    const explained = { baseline: baseline[output], values: byName, total };
    all[row] = model.task === "regression" ? explained : { class: model.classes[classOfRow[row]], ...explained };
  }
  return all;
}

function printContributions({ method, scale, columns, rows }: ColumnContributions): string {
  const shown = rows.slice(0, PRINTED_ROWS);
  const size = (name: string): number => shown.reduce((sum, row) => sum + Math.abs(row?.values[name] ?? 0), 0);
  const ranked = columns.toSorted((first, second) => size(second) - size(first));
  const rest = ranked.splice(PRINTED_COLUMNS);
  const line = (label: string, valueIn: (row: RowContributions) => number): string[] => [
    label,
    ...shown.map((row) => formatNumber(row && valueIn(row))),
  ];
  const lines = [
    ["", ...shown.map((row, index) => `row ${index + 1}${row?.class === undefined ? "" : ` (${row.class})`}`)],
    line("(baseline)", (row) => row.baseline),
    ...ranked.map((name) => line(name, (row) => row.values[name])),
    ...(rest.length > 0
      ? [line(`(${rest.length} more)`, (row) => rest.reduce((sum, name) => sum + row.values[name], 0))]
      : []),
    line("(total)", (row) => row.total),
  ];
  const which = shown.length < rows.length ? `the first ${shown.length} of ` : "";
  const heading = `${method === "exact" ? "Exact" : "Sampled"} contributions on the ${scale} scale, for ${which}${counted(rows.length, "row")}`;
  return `${heading}\n\n${alignColumns(lines)}`;
}
