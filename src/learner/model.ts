import { allRows, checkOptions, counted, FoldwiseError, oneOf, withNotes } from "../common/index.ts";
import { formulaText } from "../formula/index.ts";
import type { ColumnSchema, Label, TableLike } from "../table/index.ts";
import type { ModelFit, Output, Predictor, Task, Training } from "./family.ts";
import { type Fitted, familyFit } from "./fit.ts";
import { predictableRows, predictorOf } from "./output.ts";
import { replay, toResponseScale, unseenLevels } from "./pipeline/index.ts";
import {
  type Predicted,
  refuseUnseen,
  toLabels,
  toProbabilities,
  type UnseenLevel,
  withUnseen,
} from "./predictions.ts";
import type { Provenance } from "./provenance.ts";
import { familyOf, type SpecOptions } from "./spec.ts";

/** A model as plain data: what its file holds. */
export interface ModelRecord extends Fitted {
  readonly trainedOn: Provenance;
  /** What resampling added to the fit, such as its tuning. */
  readonly additions?: object;
}

/** The options of `predict` and `probabilities`. */
export interface PredictOptions {
  /** Whether a level that the training rows lacked is refused, or only listed in the result's `unseen`. */
  readonly unseen?: "error" | "note";
}

/** A fitted, immutable model. `String(model)` is its summary. */
export interface Model<T extends Task = Task> {
  /** The name of its kind, such as "forest". */
  readonly family: string;
  readonly formula: string;
  readonly task: T;
  /** The response as the formula writes it. */
  readonly response: string;
  /** The classes that it can predict. Empty for regression. */
  readonly classes: readonly Label[];
  readonly positive: Label | undefined;
  /** The columns that it needs in order to predict. */
  readonly inputs: readonly ColumnSchema[];
  /** How many rows it was fitted on. */
  readonly rowCount: number;
  /** What was left out or decided while fitting. */
  readonly notes: readonly string[];
  /** The model as plain data. Its shape is internal. */
  readonly record: ModelRecord;
  /** One prediction for each row, in order. */
  predict(rows: TableLike, options?: PredictOptions): Predicted<T extends "regression" ? number : Label>;
  /** For each row, the probability of each class. */
  probabilities(rows: TableLike, options?: PredictOptions): Predicted<Record<string, number>>;
  /** Its summary. */
  toString(): string;
}

export interface ModelExtras {
  readonly training?: Training;
  /** The public fields and the closing part of the summary that the record's `additions` give. */
  readonly addition?: { readonly fields: object; readonly summary?: () => string };
}

/** What stands behind a model's public face. */
export interface ModelCore {
  readonly fit: ModelFit<SpecOptions, unknown>;
  /** On the user's scale, with NaN for rows that cannot be predicted. */
  readonly predictor: Predictor;
  output(rows: TableLike, options?: PredictOptions): { output: Output; unseen: readonly UnseenLevel[] };
}

const cores = new WeakMap<object, ModelCore>();
const predictOptions = { unseen: oneOf("error", "note") };

export function coreOf(model: Model): ModelCore {
  const core = cores.get(model);
  if (core !== undefined) return core;
  throw new FoldwiseError(
    "bad-option",
    "Expected a fitted model: the result of `await learner.fit(table)` or `await loadModel(file)`.",
  );
}

function createCore(record: ModelRecord, training: Training | undefined): ModelCore {
  const { spec, pipeline } = record;
  const kept = familyOf(spec).complete ? training : undefined;
  let prepared: Predictor | undefined;
  const predictor: Predictor = (frame, rows) => {
    prepared ??= predictorOf(record);
    return prepared(frame, rows);
  };
  const fit: ModelCore["fit"] = {
    ...familyFit(record),
    rowCount: record.rowCount,
    training: kept,
    encode: (data) => {
      const frame = replay(pipeline, data);
      return { frame, rows: predictableRows(spec, frame, allRows(frame.rowCount)) };
    },
    toResponseScale: (values) => toResponseScale(pipeline, values),
    withState: <Revised>(state: unknown, options: SpecOptions = spec.options): Revised =>
      createModel(
        { ...record, spec: { ...spec, options }, state, additions: undefined },
        { training: kept },
      ) as Revised,
  };
  const output: ModelCore["output"] = (data, options) => {
    const policy =
      (options && checkOptions<PredictOptions>("predict", predictOptions, options).unseen) ?? spec.options.unseen;
    const frame = replay(pipeline, data);
    const unseen = unseenLevels(pipeline, data, frame);
    if (policy === "error") refuseUnseen(unseen);
    return { output: predictor(frame, allRows(frame.rowCount)), unseen };
  };
  return { fit, predictor, output };
}

function heading({ family, formula, task, response, classes, positive, rowCount }: Model): string {
  const rows = counted(rowCount, "row");
  const job =
    task === "regression"
      ? `Regression of ${response} on ${rows}`
      : `Classification of ${response} into ${counted(classes.length, "class", "classes")} on ${rows}`;
  return `${family}: ${formula}\n${job}${positive === undefined ? "" : `; the positive class is ${positive}`}`;
}

export function createModel(record: ModelRecord, { training, addition }: ModelExtras = {}): Model {
  const family = familyOf(record.spec);
  const { target, inputs } = record.pipeline;
  const core = createCore(record, training);
  const model: Model = {
    family: family.name,
    formula: formulaText(record.spec.formula),
    task: target.task,
    response: target.name,
    classes: Object.freeze(target.classes),
    positive: target.classes[target.positive],
    inputs: Object.freeze(inputs),
    rowCount: record.rowCount,
    notes: Object.freeze(record.notes),
    record,
    predict: (rows, options) => {
      const { output, unseen } = core.output(rows, options);
      return withUnseen(toLabels(output, target), unseen);
    },
    probabilities: (rows, options) => {
      if (target.task === "regression") {
        const advice = 'To treat its values as classes, fit with task: "classification" (--task classification).';
        throw new FoldwiseError("unsupported", `A regression of ${target.name} has no probabilities. ${advice}`);
      }
      const { output, unseen } = core.output(rows, options);
      return withUnseen(toProbabilities(output, target), unseen);
    },
    toString: () => {
      return withNotes([heading(model), family.summary(core.fit), addition?.summary?.()], record.notes);
    },
  };
  for (const hidden of ["record", "predict", "probabilities", "toString"])
    Object.defineProperty(model, hidden, { enumerable: false });
  for (const fields of [family.fields(core.fit), addition?.fields ?? {}]) {
    Object.defineProperties(model, Object.getOwnPropertyDescriptors(fields));
  }
  cores.set(model, core);
  return Object.freeze(model);
}
