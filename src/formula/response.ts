import type { ColumnType, Table } from "../table/index.ts";
import { constantOf } from "./compile.ts";
import type { Expression, Instruction } from "./expression.ts";
import { isUnary } from "./functions.ts";
import { errorAt, type Formula, ungrouped } from "./syntax.ts";
import { type Variable, variableOf } from "./variable.ts";

/** The left side of a formula. */
export interface ResponseVariable extends Variable {
  readonly type: ColumnType;
}

export function responseOf({ response }: Formula, table: Table): ResponseVariable {
  const syntax = ungrouped(response);
  if (syntax.kind === "chain" && syntax.rest[0].operator === "+" && syntax.rest[0].operand.kind === "name") {
    throw errorAt(syntax.span, "A formula has one response. For a sum, write I(a + b).");
  }
  const variable = variableOf(syntax, table);
  if (!("type" in variable.request)) throw errorAt(syntax.span, "The response must be one column, not a basis.");
  return { ...variable, type: variable.request.type };
}

const constant = (value: number): Instruction => ({ op: "constant", value });

/** The instructions to put before and after a value in order to undo an operation. */
type Undoing = readonly [before: Expression, after: Expression];

function atLeastZero(): Expression {
  return [constant(0), { op: "pmax" }];
}

function undoUnary(instruction: Instruction): Undoing | undefined {
  switch (instruction.op) {
    case "negate":
      return [[], [instruction]];
    case "log":
      return [[], [{ op: "exp" }]];
    case "exp":
      return [[], [{ op: "log" }]];
    case "log1p":
      return [[], [{ op: "expm1" }]];
    case "expm1":
      return [[], [{ op: "log1p" }]];
    case "log2":
    case "log10":
      return [[constant(instruction.op === "log2" ? 2 : 10)], [{ op: "^" }]];
    case "sqrt":
      return [[], [...atLeastZero(), constant(2), { op: "^" }]];
    case "scale":
      return [[], [constant(instruction.scale), { op: "*" }, constant(instruction.center), { op: "+" }]];
    default:
      return undefined;
  }
}

/** Undoes `y op value`, or `value op y` when the number comes first. */
function undoBinary(op: Instruction["op"], value: number, isNumberFirst: boolean): Undoing | undefined {
  const number = constant(value);
  if (op === "+") return [[], [number, { op: "-" }]];
  if (op === "-") return isNumberFirst ? [[number], [{ op }]] : [[], [number, { op: "+" }]];
  if (value === 0) return undefined;
  if (op === "*") return [[], [number, { op: "/" }]];
  if (op === "/") return isNumberFirst ? [[number], [{ op }]] : [[], [number, { op: "*" }]];
  if (op !== "^") return undefined;
  if (isNumberFirst) return [[], [{ op: "log" }, constant(Math.log(value)), { op: "/" }]];
  return [[], [...(Math.abs(value) === 1 ? [] : atLeastZero()), constant(1 / value), { op }]];
}

/**
 * The expression that undoes a one-to-one transformation of one column, such as `log(y + 1)`; else nothing.
 * It reads the transformed values in place of that column.
 */
export function inverseOf(expression: Expression): Expression | undefined {
  const start = expression.findIndex(({ op }) => op !== "constant");
  if (expression[start].op !== "column") return undefined;
  const waiting = expression.slice(0, start);
  const undoings: Undoing[] = [];
  for (let at = start + 1; at < expression.length; at++) {
    const instruction = expression[at];
    let undoing: Undoing | undefined;
    if (instruction.op === "constant") undoing = undoBinary(expression[++at].op, instruction.value, false);
    else if (instruction.op === "scale" || isUnary(instruction.op)) undoing = undoUnary(instruction);
    else if (!("name" in instruction)) undoing = undoBinary(instruction.op, constantOf(waiting.splice(-1)) ?? 0, true);
    if (!undoing) return undefined;
    undoings.push(undoing);
  }
  const before = undoings.flatMap(([instructions]) => instructions);
  return [...before, expression[start], ...undoings.reverse().flatMap(([, instructions]) => instructions)];
}
