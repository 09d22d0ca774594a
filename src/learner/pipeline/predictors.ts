import { didYouMean, FoldwiseError, quote } from "../../common/index.ts";
import {
  errorAt,
  expandTerms,
  hasColumn,
  type Predictors,
  parseFormula,
  type ResponseVariable,
  referenceNames,
  type Variable,
} from "../../formula/index.ts";
import type { Table } from "../../table/index.ts";
import { type Dot, dotNotes, resolveDot } from "./dot.ts";
import type { Recipe } from "./recipe.ts";

/** With all of the response's columns among its inputs, a model would be handed the answer. */
function refuseResponse(used: readonly Variable[], response: ResponseVariable): void {
  const unread = new Set(response.sources);
  for (const { sources, span } of used) {
    for (const source of sources) unread.delete(source);
    if (unread.size > 0) continue;
    throw errorAt(span, `The response ${quote(response.name)} cannot also be a predictor. Remove this term.`);
  }
}

/** A column that `.` or `-` left out may keep its reference level, since a fold may leave out what the fit does not. */
function checkReferences({ options, owner }: Recipe, { variables }: Predictors, table: Table): void {
  if (!options.reference) return;
  const categorical = variables.flatMap(referenceNames);
  for (const name of Object.keys(options.reference)) {
    if (categorical.includes(name)) continue;
    const isNumeric = variables.some((variable) => variable.name === name);
    if (!isNumeric && hasColumn(table, name)) continue;
    const hint = isNumeric ? " Wrap it in factor() to give it levels." : didYouMean(name, categorical);
    throw new FoldwiseError(
      "bad-option",
      `The "reference" option of ${owner} names ${quote(name)}, which is no categorical predictor.${hint}`,
    );
  }
}

/** The formula's right side on this table, with `.` judged by `rows`. */
export function choosePredictors(
  recipe: Recipe,
  response: ResponseVariable,
  table: Table,
  rows: Int32Array,
): Predictors {
  const { weights } = recipe.options;
  const roles = weights === undefined ? recipe.reserved : [...recipe.reserved, weights];
  let dot: Dot | undefined;
  const predictors = expandTerms(parseFormula(recipe.formula).predictors, table, () => {
    dot ??= resolveDot(table, rows, response.sources, roles);
    return dot.names;
  });
  refuseResponse([...predictors.variables, ...predictors.offsets], response);
  checkReferences(recipe, predictors, table);
  return dot ? { ...predictors, notes: [...dotNotes(dot, predictors.named), ...predictors.notes] } : predictors;
}
