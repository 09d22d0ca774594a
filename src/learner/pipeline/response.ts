import { FoldwiseError, quote } from "../../common/index.ts";
import {
  errorAt,
  type FormulaInput,
  formulaColumns,
  hasColumn,
  inverseOf,
  isLearned,
  operandColumn,
  parseFormula,
  type ResponseVariable,
  responseOf,
} from "../../formula/index.ts";
import { type Column, fromColumns, type Table } from "../../table/index.ts";
import type { Task } from "../family.ts";
import type { Recipe } from "./recipe.ts";

/** What predictions are scored against. */
export interface Observed {
  readonly name: string;
  readonly column: Column;
}

/** The column behind a response that can be undone, as `log(y)` can; otherwise the response's own values. */
export function observe(response: ResponseVariable, table: Table): Observed {
  const { name, operands, sources, type, request, span } = response;
  if (request.kind === "number" && inverseOf(operands[0]))
    return { name: sources[0], column: table.stored(sources[0]) };
  if (!isLearned(operands[0])) throw errorAt(span, "scale() can be in a response only where it can be undone.");
  return { name: operands[0].length === 1 ? sources[0] : name, column: operandColumn(operands[0], type, table) };
}

/** The table with the given columns also found in another letter case, where that is unambiguous. */
function withSpellings(table: Table, wanted: readonly string[]): Table {
  const added = wanted.flatMap((name) => {
    const alike = hasColumn(table, name)
      ? []
      : table.names.filter((known) => known.toLowerCase() === name.toLowerCase());
    return alike.length === 1 ? { name, column: table.stored(alike[0]) } : [];
  });
  if (added.length === 0) return table;
  return fromColumns(
    [...table.names, ...added.map(({ name }) => name)],
    [...table.columns, ...added.map(({ column }) => column)],
  );
}

/** What predictions are scored against: `y` for `log(y)`, and the values that are the classes for `factor(y)`. */
export function observedResponse(formula: FormulaInput, table: Table): Observed {
  const spelled = withSpellings(table, formulaColumns(formula).response);
  return observe(responseOf(parseFormula(formula), spelled), spelled);
}

export function taskFor({ owner, options, tasks }: Recipe, response: ResponseVariable): Task {
  if (options.task && !tasks.includes(options.task)) {
    throw new FoldwiseError("bad-option", `${owner} does ${tasks.join(" and ")} here, not ${options.task}.`);
  }
  const natural = response.request.kind === "levels" ? "classification" : "regression";
  const task = options.task ?? (tasks.includes(natural) ? natural : tasks[0]);
  if (task === "regression" && natural !== task && response.type !== "boolean") {
    const cause = `${quote(response.name)} ${response.type === "category" ? "is text" : "has classes"}`;
    throw errorAt(
      response.span,
      `${owner} needs a numeric response for regression, but ${cause}. Use a classifier.`,
      "bad-data",
    );
  }
  const [expression] = response.operands;
  if (task === "classification" && natural !== task && expression.length > 1 && inverseOf(expression)) {
    throw errorAt(response.span, `Transforming classes changes nothing. Write just ${quote(response.sources[0])}.`);
  }
  return task;
}

/** Whether a recipe means regression or classification on a table. */
export function taskOf(recipe: Recipe, table: Table): Task {
  return taskFor(recipe, responseOf(parseFormula(recipe.formula), table));
}
