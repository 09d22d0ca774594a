import { allRows, counted, FoldwiseError, formatCount, quote } from "../common/index.ts";
import { codeColumn, type FormulaInput } from "../formula/index.ts";
import { completeRows, type Learner, observedResponse, type Problem, prepareFit, type Task } from "../learner/index.ts";
import type { Column, Table } from "../table/index.ts";

/** When one class has more than this share of the rows, hardly any model is right more often than guessing it. */
const DOMINANT_SHARE = 0.8;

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

export function classCounts(response: Column): { counts: Int32Array; levels: readonly unknown[] } {
  const { codes, levels } = codeColumn(response);
  const counts = new Int32Array(levels.length);
  for (const code of codes) if (code >= 0) counts[code]++;
  return { counts, levels };
}

/** Where one class dominates, accuracy cannot tell models apart, and the error of their probabilities can. */
export function impliedMetric(classes: Column): "brier" | undefined {
  const { counts } = classCounts(classes);
  const total = counts.reduce((sum, count) => sum + count, 0);
  return counts.some((count) => count > DOMINANT_SHARE * total) ? "brier" : undefined;
}

/** What the choice of candidates depends on. */
export interface Survey extends Problem {
  /** The predictors' columns. */
  readonly inputs: readonly string[];
  /** Whether any row of the table, set aside or not, lacks a predictor. */
  readonly hasGaps: boolean;
  readonly hasOffset: boolean;
  /** What every learner will say of the formula and rows, such as the columns that `.` left out. */
  readonly notes: readonly string[];
}

export function survey(learner: Learner, table: Table, reserved: readonly string[]): Survey {
  const { pipeline, training, notes } = prepareFit(learner.spec, table, allRows(table.rowCount), { seed: 1, reserved });
  const { features, hasOffset } = pipeline.layout;
  return {
    task: pipeline.target.task,
    rowCount: training.rows.length,
    featureCount: features.length,
    width: features.reduce((sum, feature) => sum + (feature.kind === "numeric" ? 1 : feature.levels.length), 0),
    classCount: pipeline.target.classes.length,
    inputs: pipeline.inputs.map(({ name }) => name),
    hasGaps: completeRows(training.frame, training.rows).length < training.rows.length,
    hasOffset,
    notes,
  };
}

/** Refuses a problem on which a ranking of models would mean nothing. */
export function checkWorthStudying({ featureCount, classCount, rowCount, notes }: Survey, response: string): void {
  if (featureCount === 0) {
    const message = [`The formula leaves no column to predict ${quote(response)} from.`, ...notes].join(" ");
    throw new FoldwiseError("too-little-data", message);
  }
  if (2 * classCount > rowCount) {
    const sizes = `${quote(response)} has ${formatCount(classCount)} classes in ${counted(rowCount, "row")}`;
    const advice = "Predict another column, or merge its values into fewer classes.";
    throw new FoldwiseError("too-little-data", `${sizes}, too few rows of each to learn from and test on. ${advice}`);
  }
}
