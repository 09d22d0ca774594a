import { allocate, didYouMean, FoldwiseError, formatCount, gather, isRun, quote } from "../../common/index.ts";
import {
  codeColumn,
  describeSources,
  type Expression,
  errorAt,
  evaluateExpression,
  findLevel,
  hasGaps,
  inverseOf,
  learnExpression,
  levelTotals,
  presentLevels,
  type ResponseVariable,
} from "../../formula/index.ts";
import type { Column, Label, Table } from "../../table/index.ts";
import type { Target } from "../family.ts";
import type { Recipe } from "./recipe.ts";

/** The response of the training rows, as a family takes it. */
export interface LearnedTarget {
  readonly target: Target;
  /** It may be the table's own array, so never write to it. */
  readonly response: Float64Array;
  readonly inverse?: Expression;
}

const MOST_CLASSES = 1000;
/** More distinct fractions than this are measurements, not labels. */
const MOST_FRACTIONAL_CLASSES = 20;

/** Predictions on the formula's scale, brought to that of the response's column. */
export function undoTransformation(inverse: Expression, values: Float64Array): Float64Array {
  return evaluateExpression(inverse, { rowCount: values.length, stored: () => ({ type: "number", values }) });
}

function refuseRow(
  variable: ResponseVariable,
  table: Table,
  row: number | undefined,
  fault: string,
  remedy: string,
): void {
  if (row === undefined) return;
  const place = `in row ${row + 1}${describeSources(variable, table, row)}`;
  throw errorAt(variable.span, `The response ${quote(variable.name)} ${fault} ${place}. ${remedy}`, "bad-data");
}

export function regressionTarget(
  recipe: Recipe,
  variable: ResponseVariable,
  table: Table,
  rows: Int32Array,
): LearnedTarget {
  if (recipe.options.positive !== undefined) {
    const cause = `this is a regression of ${quote(variable.name)}. For classes, add task: "classification"`;
    throw new FoldwiseError("bad-option", `The "positive" option of ${recipe.owner} names a class, but ${cause}.`);
  }
  const expression = learnExpression(variable.operands[0], table, rows);
  const values = evaluateExpression(expression, table);
  if (hasGaps(values)) {
    const remedy = /^log\(/.test(variable.name)
      ? "log() needs values above 0; log1p() allows 0."
      : "Correct the value or make it missing.";
    refuseRow(
      variable,
      table,
      rows.find((row) => !Number.isFinite(values[row])),
      "is not finite",
      remedy,
    );
  }
  const inverse = expression.length > 1 ? inverseOf(expression) : undefined;
  const power = expression.findIndex(({ op }) => op === "^");
  if (inverse && power >= 0) {
    const original = evaluateExpression([{ op: "column", name: variable.sources[0] }], table);
    const restored = undoTransformation(inverse, values);
    const lost = rows.find((row) => !(Math.abs(restored[row] - original[row]) <= 1e-6 * (1 + Math.abs(original[row]))));
    refuseRow(variable, table, lost, "cannot be undone", "To predict the power itself, make it a column of the table.");
  }
  const target = { task: "regression", name: variable.name, classes: [], positive: -1 } as const;
  const response = rows.length === values.length && isRun(rows) ? values : gather(values, rows);
  return { target, response, ...(inverse && { inverse }) };
}

function checkClasses({ name, span, request }: ResponseVariable, classes: readonly Label[]): void {
  const count = `${quote(name)} has ${formatCount(classes.length)} distinct values`;
  if (classes.length > MOST_CLASSES) {
    throw errorAt(span, `${count}, and the limit is ${formatCount(MOST_CLASSES)} classes.`, "limit-exceeded");
  }
  if (
    request.kind === "number" &&
    classes.length > MOST_FRACTIONAL_CLASSES &&
    classes.some((label) => Number(label) % 1)
  ) {
    throw errorAt(
      span,
      `${count}, some fractional, so they are hardly classes. Use regression, or factor().`,
      "bad-data",
    );
  }
}

/** −1 when the chosen class is in the table but not in these rows, as may happen in a fold. */
function positivePosition({ options }: Recipe, name: string, classes: readonly Label[], all: readonly Label[]): number {
  const { positive } = options;
  if (positive === undefined) return classes.length === 2 ? 1 : -1;
  if (findLevel(all, positive) >= 0) return findLevel(classes, positive);
  const hint = didYouMean(String(positive), all.map(String)) || ` It has ${all.slice(0, 10).map(quote).join(", ")}.`;
  throw new FoldwiseError(
    "bad-option",
    `${quote(name)} has no class ${quote(positive)} to be the positive one.${hint}`,
  );
}

export function classTarget(
  recipe: Recipe,
  variable: ResponseVariable,
  observed: Column,
  rows: Int32Array,
): LearnedTarget {
  const { name } = variable;
  const { codes, levels } = codeColumn(observed);
  const { levels: classes, mapping } = presentLevels(levels, levelTotals(codes, levels.length, rows));
  checkClasses(variable, classes);
  const response = allocate<Float64Array>(Float64Array, rows.length);
  for (let index = 0; index < rows.length; index++) response[index] = mapping[codes[rows[index]]];
  const positive = positivePosition(recipe, name, classes, levels);
  return { target: { task: "classification", name, classes, positive }, response };
}
