import { FoldwiseError, gather, quote } from "../../common/index.ts";
import {
  codeColumn,
  type Draft,
  draftVariables,
  gapsOf,
  isLearned,
  learnEncoding,
  listNames,
  parseFormula,
  responseOf,
  rowsWithValues,
  type Variable,
} from "../../formula/index.ts";
import { fitSteps } from "../../steps/index.ts";
import { type ColumnSchema, schemaOf, type Table } from "../../table/index.ts";
import type { Task, Training } from "../family.ts";
import { choosePredictors } from "./predictors.ts";
import type { Pipeline, Recipe } from "./recipe.ts";
import { type Observed, observe, taskFor } from "./response.ts";
import { checkedWeights, leftOutNote, rowsWithResponse, rowsWithWeight } from "./rows.ts";
import { classTarget, regressionTarget } from "./target.ts";

interface Preparation {
  readonly pipeline: Pipeline;
  readonly training: Training;
  readonly notes: string[];
  /** There are no steps and no learned basis or centre, so folds may share the frame. */
  readonly isDataFree: boolean;
}

function needRows(rows: Int32Array, owner: string, cause: string): void {
  if (rows.length === 0) throw new FoldwiseError("too-little-data", `${owner} has no rows to learn from: ${cause}.`);
}

/** Those of `given` that have a response and a weight above zero, with notes on the others. */
function usableRows(
  { owner, options }: Recipe,
  table: Table,
  given: Int32Array,
  { name, column }: Observed,
  task: Task,
): { usable: Int32Array; allWeights?: Float64Array; leftOut: string[] } {
  const isCoded = task === "classification" || column.type === "category";
  const answered = rowsWithResponse(isCoded ? codeColumn(column).codes : column.values, given);
  needRows(answered, owner, `the response ${quote(name)} is missing in all of them`);
  const allWeights = options.weights === undefined ? undefined : checkedWeights(table, options.weights, answered);
  const usable = rowsWithWeight(allWeights, answered);
  needRows(usable, owner, "every weight is 0");
  const leftOut = [
    ...leftOutNote(given, answered, `a missing response ${quote(name)}`),
    ...leftOutNote(answered, usable, "a weight of 0"),
  ];
  return { usable, allWeights, leftOut };
}

/** The rows that have a value for every draft. */
function dropIncomplete(drafts: readonly Draft[], rows: Int32Array, owner: string, notes: string[]): Int32Array {
  const gapped = drafts.filter((draft) => rowsWithValues(gapsOf(draft), rows) !== rows);
  if (gapped.length === 0) return rows;
  const complete = rowsWithValues(gapped.flatMap(gapsOf), rows);
  const cause = `a missing value in ${listNames(gapped.map(({ variable }) => variable.name))}`;
  needRows(complete, owner, `every row has ${cause}. Remove such a column, or add steps: [impute()]`);
  notes.push(...leftOutNote(rows, complete, cause));
  return complete;
}

function learnsFromRows({ operands, request }: Variable): boolean {
  return request.kind === "spline" || (request.kind === "polynomial" && !request.isRaw) || !operands.every(isLearned);
}

function inputsOf(drafts: readonly Draft[], table: Table): ColumnSchema[] {
  const names = new Set<string>();
  for (const { variable } of drafts) for (const source of variable.sources) names.add(source);
  return [...names].map((name) => schemaOf(name, table.stored(name)));
}

/** The one route from a table to a family. Everything is learned from `given` alone, yet the frame covers every row. */
export function prepare(recipe: Recipe, table: Table, given: Int32Array): Preparation {
  const { owner, options } = recipe;
  const steps = options.steps ?? [];
  needRows(given, owner, "the table is empty");
  const variable = responseOf(parseFormula(recipe.formula), table);
  const task = taskFor(recipe, variable);
  const observed = observe(variable, table);
  const { usable, allWeights, leftOut } = usableRows(recipe, table, given, observed, task);
  const predictors = choosePredictors(recipe, variable, table, usable);
  const notes = [...predictors.notes, ...leftOut];
  const drafting = { table, learningRows: rowsWithWeight(allWeights, given), rows: usable, notes };
  const drafts = draftVariables(predictors.variables, drafting);
  const offsets = draftVariables(predictors.offsets, drafting);
  const keepsGaps = recipe.missing === "route" || steps.some(({ step }) => step === "impute");
  const rows = dropIncomplete(keepsGaps ? offsets : [...drafts, ...offsets], usable, owner, notes);

  const weights = allWeights && gather(allWeights, rows);
  const reference = new Map(Object.entries(options.reference ?? {}));
  const { encoding, frame } = learnEncoding(predictors, drafts, offsets, {
    rowCount: table.rowCount,
    rows,
    weights,
    reference,
  });
  const { response, ...outcome } =
    task === "regression"
      ? regressionTarget(recipe, variable, table, rows)
      : classTarget(recipe, variable, observed.column, rows);
  const { fitted, training } = fitSteps(
    steps,
    { frame, rows, response, weights, target: outcome.target },
    { seed: recipe.seed, notes },
  );
  const inputs = inputsOf([...drafts, ...offsets], table);
  return {
    pipeline: { inputs, encoding, steps: fitted, layout: training.frame.layout, ...outcome },
    training,
    notes,
    isDataFree: steps.length === 0 && ![variable, ...predictors.variables, ...predictors.offsets].some(learnsFromRows),
  };
}
