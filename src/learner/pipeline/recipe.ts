import * as v from "valibot";
import { columnName, type OptionSchemas, oneOf } from "../../common/index.ts";
import type { Encoding, Expression, FormulaInput, Layout } from "../../formula/index.ts";
import { type FittedStep, type Step, stepsOption } from "../../steps/index.ts";
import type { ColumnSchema, Label } from "../../table/index.ts";
import type { Target, Task } from "../family.ts";

/** The options that every learner has. */
export interface CommonOptions<T extends Task = Task> {
  /** Preprocessing, in order, learned anew from the training rows of every fit. */
  readonly steps?: readonly Step[];
  /** The column that holds the rows' weights. */
  readonly weights?: string;
  /** By default a numeric response means regression, and any other classification. */
  readonly task?: T;
  /** The class of interest. By default the last of two. */
  readonly positive?: Label;
  /** Whether predicting refuses a level that the training rows lacked, or only reports it (the default). */
  readonly unseen?: "error" | "note";
  /** The level of each named predictor that the others are compared with. By default the first. */
  readonly reference?: Readonly<Record<string, Label>>;
}

function isLabel(value: unknown): boolean {
  return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}

function isLevelByName(value: unknown): boolean {
  return Object.prototype.toString.call(value) === "[object Object]" && Object.values(value as object).every(isLabel);
}

export const commonOptions: OptionSchemas<CommonOptions> = {
  steps: stepsOption(),
  weights: columnName(),
  task: oneOf("regression", "classification"),
  positive: v.custom<Label>(isLabel, "one of the response's values"),
  unseen: oneOf("error", "note"),
  reference: v.custom<Record<string, Label>>(isLevelByName, 'a level for each column, such as { region: "west" }'),
};

/** What a learner asks of the route from table to family. */
export interface Recipe {
  /** The family's name, for messages. */
  readonly owner: string;
  readonly formula: FormulaInput;
  readonly options: CommonOptions;
  readonly tasks: readonly Task[];
  readonly missing: "route" | "drop";
  /** Group and time columns, which `.` leaves out. */
  readonly reserved: readonly string[];
  readonly seed: number;
}

/** All that was learned between a table and a family, as plain data: `inputs`, through `encoding`, through `steps`. */
export interface Pipeline {
  readonly inputs: readonly ColumnSchema[];
  readonly encoding: Encoding;
  readonly steps: readonly FittedStep[];
  /** Of the frame that the family sees. */
  readonly layout: Layout;
  readonly target: Target;
  /** Undoes the response's transformation, if it has one. Its column stands for the family's prediction. */
  readonly inverse?: Expression;
}
