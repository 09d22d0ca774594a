export { formulaColumns } from "./columns.ts";
export { hasColumn } from "./compile.ts";
export { type Design, type DesignColumn, type DesignOptions, designOf, featuresByVariable } from "./design.ts";
export { type Draft, describeSources, draftVariables, gapsOf } from "./draft.ts";
export { type EncodedVariable, type Encoding, encoderOf, operandColumn } from "./encoding.ts";
export {
  type Expression,
  evaluateExpression,
  type Instruction,
  isLearned,
  learnExpression,
  mapValues,
  plainColumn,
  sourcesOf,
} from "./expression.ts";
export { checkCells, designMatrix, fillDesign } from "./fill.ts";
export * from "./frame.ts";
export { type BinaryName, isUnary, type UnaryName } from "./functions.ts";
export { checkFormula, formulaText, parseFormula } from "./input.ts";
export { learnEncoding, referenceNames } from "./learn.ts";
export { codeColumn, findLevel, labelOf, levelCoder, levelTotals, presentLevels, recode } from "./levels.ts";
export { finiteValues, hasGaps, momentsOf, withoutInfinities } from "./numbers.ts";
export type { Polynomial, Recurrence } from "./polynomial.ts";
export { listNames, printName } from "./print.ts";
export { inverseOf, type ResponseVariable, responseOf } from "./response.ts";
export { rowsWithValues } from "./rows.ts";
export { SPLINE_ORDER, type Spline } from "./spline.ts";
export {
  areDistinct,
  columnTypeSchema,
  encodingSchema,
  expressionSchema,
  finiteNumberSchema,
  layoutSchema,
  levelCountOf,
  readsOnly,
} from "./stored.ts";
export { errorAt } from "./syntax.ts";
export { expandTerms, type Predictors } from "./terms.ts";
export type { Variable } from "./variable.ts";
