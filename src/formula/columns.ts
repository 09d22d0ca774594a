import { truthOf } from "./arguments.ts";
import type { FormulaInput } from "./frame.ts";
import { parseFormula } from "./input.ts";
import type { Argument, Syntax } from "./syntax.ts";

/** The columns that a formula names. */
export interface FormulaColumns {
  readonly response: string[];
  readonly predictors: string[];
  /** Taken out with `-` and used by no term, so their values are never read. */
  readonly removed: string[];
  /** Whether `.` brings in the others. */
  readonly hasDot: boolean;
}

function leavesOf(syntax: Syntax): Syntax[] {
  if (syntax.kind === "group") return leavesOf(syntax.inner);
  if (syntax.kind === "prefix") return leavesOf(syntax.operand);
  if (syntax.kind === "chain") return [syntax.first, ...syntax.rest.map(({ operand }) => operand)].flatMap(leavesOf);
  if (syntax.kind !== "call") return [syntax];
  const isFlag = ({ name, value }: Argument): boolean => name !== undefined && truthOf(value) !== undefined;
  return syntax.arguments.flatMap((argument) => (isFlag(argument) ? [] : leavesOf(argument.value)));
}

function namesIn(leaves: readonly Syntax[]): string[] {
  return [...new Set(leaves.flatMap((leaf) => (leaf.kind === "name" ? leaf.name : [])))];
}

/** The names that a sum subtracts. None when a `.` could bring their columns in another way, as in `.^2 - x`. */
function removalsOf(syntax: Syntax): Syntax[] {
  if (syntax.kind !== "chain" || !"+-".includes(syntax.rest[0].operator)) return [];
  const hasDot = (part: Syntax): boolean => leavesOf(part).some(({ kind }) => kind === "dot");
  const others = [...(syntax.first.kind === "dot" ? [] : [syntax.first]), ...syntax.rest.map(({ operand }) => operand)];
  if (others.some(hasDot)) return [];
  const isSumOfNames = (part: Syntax): boolean =>
    part.kind === "chain"
      ? isSumOfNames(part.first) &&
        part.rest.every(({ operator, operand }) => operator === "+" && isSumOfNames(operand))
      : part.kind === "name" || (part.kind === "group" && isSumOfNames(part.inner));
  return syntax.rest.flatMap(({ operator, operand }) => (operator === "-" && isSumOfNames(operand) ? operand : []));
}

/** The columns that each side of a formula names, without a table. */
export function formulaColumns(input: FormulaInput): FormulaColumns {
  const formula = parseFormula(input);
  const leaves = leavesOf(formula.predictors);
  const subtracted = new Set(removalsOf(formula.predictors).flatMap(leavesOf));
  const response = namesIn(leavesOf(formula.response));
  const predictors = namesIn(leaves.filter((leaf) => !subtracted.has(leaf)));
  const needed = new Set([...response, ...predictors]);
  const removed = namesIn([...subtracted]).filter((name) => !needed.has(name));
  return { response, predictors, removed, hasDot: leaves.some(({ kind }) => kind === "dot") };
}
