import * as v from "valibot";
import { checkOptions, columnName, FoldwiseError, formatCount, quote } from "../common/index.ts";
import type { FormulaInput } from "./frame.ts";
import { LONGEST_FORMULA } from "./limits.ts";
import { parse } from "./parse.ts";
import { printName } from "./print.ts";
import type { Formula } from "./syntax.ts";

type FormulaParts = Exclude<FormulaInput, string>;

const MOST_CACHED = 64;
const parsed = new Map<string, Formula>();
let cachedLength = 0;

/** A formula as text, however it was given. */
export function formulaText(input: FormulaInput): string {
  if (typeof input === "string") return input;
  return `${printName(input.response)} ~ ${input.predictors ? input.predictors.map(printName).join(" + ") || "1" : "."}`;
}

/** The syntax of a formula. Recent ones are remembered, since every fold asks again. */
export function parseFormula(input: FormulaInput): Formula {
  const text = formulaText(input);
  const known = parsed.get(text);
  if (known) return known;
  if (text.length > LONGEST_FORMULA) {
    const sizes = `${formatCount(text.length)} characters, and the limit is ${formatCount(LONGEST_FORMULA)}`;
    throw new FoldwiseError("limit-exceeded", `The formula has ${sizes}. Write "." for all other columns.`);
  }
  const formula = parse(text);
  if (parsed.size === MOST_CACHED || cachedLength > LONGEST_FORMULA) {
    parsed.clear();
    cachedLength = 0;
  }
  parsed.set(text, formula);
  cachedLength += text.length;
  return formula;
}

function checkParts(input: unknown): FormulaParts {
  if (typeof input !== "object" || input === null || Array.isArray(input)) {
    const expected = 'text such as "y ~ x", or { response, predictors }';
    throw new FoldwiseError("bad-formula", `A formula must be ${expected}, not ${quote(input)}.`);
  }
  const schemas = { response: columnName(), predictors: v.array(columnName(), "a list of column names") };
  return checkOptions<FormulaParts>("a formula", schemas, input, ["response"]);
}

/** A checked copy of a formula. Its columns are checked later, when it meets a table. */
export function checkFormula(input: unknown): FormulaInput {
  const checked = typeof input === "string" ? input : checkParts(input);
  parseFormula(checked);
  return checked;
}
