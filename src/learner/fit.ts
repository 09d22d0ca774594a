import type { Context } from "../execution/index.ts";
import type { Table } from "../table/index.ts";
import type { Fit, FitContext, Training } from "./family.ts";
import { type Pipeline, prepare, type Recipe } from "./pipeline/index.ts";
import { familyOf, type LearnerSpec, type SpecOptions } from "./spec.ts";

/** Training rows after the steps and the encoding, ready for a family. */
export interface Prepared {
  readonly pipeline: Pipeline;
  readonly training: Training;
  readonly notes: readonly string[];
  /** Nothing but levels was learned from the rows, so folds may share the frame. */
  readonly isDataFree: boolean;
}

/** All that a learner learned, as plain data. */
export interface Fitted {
  readonly spec: LearnerSpec;
  readonly pipeline: Pipeline;
  readonly state: unknown;
  readonly rowCount: number;
  readonly notes: readonly string[];
}

/** `reserved` names the columns that have a role in the resampling, which `.` leaves out. */
export function recipeOf(spec: LearnerSpec, seed: number, reserved: readonly string[] = []): Recipe {
  const { name, tasks, missing, taskFor } = familyOf(spec);
  const implied = taskFor?.(spec.options);
  return {
    owner: name,
    formula: spec.formula,
    options: spec.options,
    tasks: implied ? [implied] : tasks,
    missing,
    reserved,
    seed,
  };
}

export function prepareFit(
  spec: LearnerSpec,
  table: Table,
  rows: Int32Array,
  { seed, reserved }: { readonly seed: number; readonly reserved?: readonly string[] },
): Prepared {
  return prepare(recipeOf(spec, seed, reserved), table, rows);
}

/** The context of a fit whose predictions are all that matters. */
export function briefContext(context: Context): FitContext {
  return { ...context, brief: true, note: () => {} };
}

export async function fitPrepared(
  spec: LearnerSpec,
  { pipeline, training, notes: earlierNotes }: Prepared,
  context: Context,
  { brief = false }: { readonly brief?: boolean } = {},
): Promise<Fitted> {
  const notes = [...earlierNotes];
  const note = (text: string): void => void notes.push(text);
  const state = await familyOf(spec).fit(training, spec.options, { ...context, brief, note });
  return { spec, pipeline, state, rowCount: training.rows.length, notes };
}

/** The part of a fitted learner that its family reads. */
export function familyFit({ spec, pipeline, state }: Fitted): Fit<SpecOptions, unknown> {
  return { options: spec.options, state, layout: pipeline.layout, target: pipeline.target };
}
