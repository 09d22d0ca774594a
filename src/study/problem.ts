import { allRows } from "../common/index.ts";
import type { FormulaInput } from "../formula/index.ts";
import { completeRows, type Learner, observedResponse, type Problem, prepareFit, type Task } from "../learner/index.ts";

import type { Column, Table } from "../table/index.ts";

/** A bare column name stands for `name ~ .`. */
export function fullFormula(formula: FormulaInput): FormulaInput {
  if (typeof formula !== "string" || formula.includes("~")) return formula;
  return { response: formula.trim().replace(/^`(.*)`$/, "$1") };
}

function hasTwoValues(column: Column): boolean {
  if (column.type === "category") return false;
  const seen = new Set<number>();
  for (const value of column.values) if (!Number.isNaN(value) && seen.add(value).size > 2) return false;
  return seen.size === 2;
}

/** Classification for a plain response with two distinct numbers, which a learner alone would take for regression. */
export function impliedTask(formula: FormulaInput, table: Table): Task | undefined {
  const { name, column } = observedResponse(formula, table);
  const written = typeof formula === "string" ? formula.split("~")[0].trim().replaceAll("`", "") : name;
  return written === name && hasTwoValues(column) ? "classification" : undefined;
}

/** What the choice of candidates depends on. */
export interface Survey extends Problem {
  /** The predictors' columns. */
  readonly inputs: readonly string[];
  /** Whether any row of the table, set aside or not, lacks a predictor. */
  readonly hasGaps: boolean;
  /** What every learner will say of the formula and rows, such as the columns that `.` left out. */
  readonly notes: readonly string[];
}

export function survey(learner: Learner, table: Table, reserved: readonly string[]): Survey {
  const { pipeline, training, notes } = prepareFit(learner.spec, table, allRows(table.rowCount), { seed: 1, reserved });
  const { features } = pipeline.layout;
  return {
    task: pipeline.target.task,
    rowCount: training.rows.length,
    featureCount: features.length,
    width: features.reduce((sum, feature) => sum + (feature.kind === "numeric" ? 1 : feature.levels.length), 0),
    classCount: pipeline.target.classes.length,
    inputs: pipeline.inputs.map(({ name }) => name),
    hasGaps: completeRows(training.frame, training.rows).length < training.rows.length,
    notes,
  };
}
